"""The one place where the parts are wired together."""

from collections.abc import Callable
from random import Random, SystemRandom
from typing import TYPE_CHECKING

from device.activities import Context
from device.activities.main_menu import MainMenu
from device.activities.play import resume
from device.core.buttons import Buttons
from device.core.displays import Displays
from device.core.equipment import THE_BOX, Equipment
from device.core.health import Health
from device.core.idle import Idle
from device.core.language_menu import LanguageMenu
from device.core.loop import Loop
from device.core.name_menu import NameMenu
from device.core.players import Roster
from device.core.presenter import Presenter
from device.core.settings_menu import SettingsMenu
from device.core.table import Table
from device.core.timers import Timers
from device.locale.words import Surface
from device.sound.feedback import Feedback
from device.sound.narrator import Narrator
from device.sound.voice import Voice
from device.storage.store import Store
from device.system.config import Network, SoundConfig
from device.system.errors import InputError
from device.system.faults import Faults
from firmware.api.moves import Refusal
from firmware.api.text import BLANK, Quote, msg
from hal.ports import BOX, Hardware

if TYPE_CHECKING:
    from device.front.archive import Archive
    from device.front.desk import DeskFront
    from device.front.host import HostFront
    from device.front.seats import Front
    from device.web.cafe import Cafe
    from device.web.guests import Guests


class App:
    def __init__(
        self,
        hardware: Hardware,
        store: Store,
        *,
        kit: Equipment = THE_BOX,
        rng: Random | None = None,
        voice: Voice | None = None,
        roster: Roster | None = None,
        asks_language: bool = False,
        power_off: Callable[[], None] | None = None,
    ) -> None:
        settings = store.settings
        self.hardware, self.store = hardware, store
        self.roster = roster = roster or Roster(settings, store.languages)
        self.faults, self.health, self.idle = faults, health, idle = Faults(), Health(store), Idle(hardware.now)
        narrator = Narrator(
            hardware.speaker,
            voice or Voice(SoundConfig(), None),
            lambda text: roster.words(Surface.SPOKEN if kit.screen else Surface.READ_OUT)(text),
            lambda: roster.language.code,
            lambda: settings.preferences.volume,
        )
        displays, feedback = (
            Displays(hardware, faults, exist=kit.screen),
            Feedback(narrator, hardware, buttons=kit.screen),
        )
        presenter = Presenter(displays, feedback, settings, health, roster, idle, store.library.pictures)
        self.presenter, self.table = presenter, (table := Table(presenter, idle))
        language_menu = LanguageMenu(roster, asks=asks_language)
        controls = SettingsMenu(presenter, settings, health, language_menu.offer, power_off)
        table.addons += [NameMenu(roster, table, presenter), language_menu, controls]
        self.context = Context(
            store,
            roster,
            kit,
            rng or SystemRandom(),
            hardware.now,
            menu=lambda: MainMenu(self.context),
            posters=lambda: [page for addon in table.addons if kit.screen and (page := addon.poster())],
            screens=lambda: (presenter.panels.keys() - {BOX}) | table.phones,
            demo_seats=lambda: table.demo_seats,
        )
        buttons = Buttons(table, presenter, settings, idle)
        timers = Timers(table, store, idle, narrator.time_to_say)
        loop = Loop(hardware, table, buttons, presenter, health, faults, timers, self.read_line)
        self.run_for = loop.run_for
        table.go(resume(self.context, health, faults))
        loop.take_stock()
        table.refresh()

    def read_line(self, line: str) -> bytes:
        """The card that a reader has typed. A known one in the wrong format must not pass for a new one."""
        from device.cards.uids import UidParser

        given = self.context.kit.uid_format
        uid, told = UidParser(self.store, given).read(line)
        if told and given:
            raise Refusal(told)
        if told:
            self.health.tell(told)
        return uid

    def front(self) -> "Front":
        from device.front.seats import Front

        return Front(
            self.hardware.events, self.table, self.presenter, self.context, self.health, self.faults, self.idle
        )

    def _fronts(self) -> "tuple[Front, HostFront, Archive, DeskFront]":
        from device.front.archive import Archive
        from device.front.desk import DeskFront
        from device.front.host import HostFront

        front, host = self.front(), HostFront(self.table, self.context, self.health, self.faults, self.idle)
        archive = Archive(front, host, self.store.database.folder, self.store.catalogue)
        return front, host, archive, DeskFront(self.table, self.context, host)

    def guests(self) -> "Guests":
        """For the virtual table's own phone and shared screen, where nobody else can join."""
        from device.web.guests import Guests

        front, _, archive, desk = self._fronts()
        guests = Guests(front, desk, archive, lambda: "")
        guests.phones.door.free(list(guests.phones.door.seats), BLANK)
        guests.phones.attach()
        return guests

    def cafe(self, network: Network) -> "Cafe":
        """Serve phones and the host page. The web's libraries are loaded only now."""
        from device.front.box import BoxFront
        from device.web.cafe import Cafe
        from hal.computer import Playlist
        from hal.readers.typed import TypedLines

        speaker, box = self.hardware.speaker, None
        if isinstance(speaker, Playlist):
            types = self.context.kit.reader == "keyboard"
            lines = TypedLines(self.hardware.events.put, self.hardware.now) if types else None
            box = BoxFront(self.table, self.presenter, speaker, lines)
        return Cafe(*self._fronts(), box, network, self.store.database.folder)

    def cafe_if_possible(self, network: Network) -> "Cafe | None":
        """If the network cannot be had, the box says so and plays on without it."""
        try:
            return self.cafe(network)
        except InputError as error:
            self.health.tell(msg("No phones. {reason}", reason=Quote(str(error))))
            self.table.refresh()
            return None
