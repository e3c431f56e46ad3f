"""The one place where the parts are wired together."""

from collections.abc import Callable
from random import Random, SystemRandom
from typing import TYPE_CHECKING

from device.activities import Context
from device.activities.lobby import Lobby
from device.activities.play import resume
from device.core.buttons import Buttons
from device.core.clockwork import Clockwork
from device.core.controls import Controls
from device.core.displays import Displays
from device.core.health import Health
from device.core.idle import Idle
from device.core.loop import Loop
from device.core.presenter import Presenter
from device.core.roster import Roster
from device.core.seating import Seating
from device.core.table import Table
from device.locale.words import Surface
from device.sound.herald import Herald
from device.sound.narrator import Narrator
from device.sound.voice import Voice
from device.storage.store import Store
from device.system.config import Network, SoundConfig
from device.system.errors import InputError
from device.system.faults import Faults
from firmware.api.text import Quote, msg
from hal.ports import Hardware

if TYPE_CHECKING:
    from device.front.seats import Front
    from device.web.cafe import Cafe


class App:
    def __init__(
        self,
        hardware: Hardware,
        store: Store,
        *,
        rng: Random | None = None,
        voice: Voice | None = None,
        roster: Roster | None = None,
        power_off: Callable[[], None] | None = None,
    ) -> None:
        settings = store.settings
        self.hardware, self.store = hardware, store
        self.roster = roster = roster or Roster(settings)
        self.faults, self.health, self.idle = faults, health, idle = Faults(), Health(store), Idle(hardware.now)
        narrator = Narrator(
            hardware.speaker,
            voice or Voice(SoundConfig(), None),
            lambda text: roster.words(Surface.SPOKEN)(text),
            lambda: settings.preferences.volume,
        )
        presenter = Presenter(Displays(hardware, faults), Herald(narrator, hardware), settings, health, roster, idle)
        self.presenter, self.table = presenter, (table := Table(presenter, idle))
        table.extras += [Seating(roster, table, presenter), Controls(presenter, settings, health, power_off)]
        self.context = Context(
            store,
            roster,
            rng or SystemRandom(),
            hardware.now,
            menu=lambda: Lobby(self.context),
            posters=lambda: [page for extra in table.extras if (page := extra.poster())],
        )
        buttons = Buttons(table, presenter, settings, idle)
        loop = Loop(hardware, table, buttons, presenter, health, faults, Clockwork(table, store, idle))
        self.run_for = loop.run_for
        table.go(resume(self.context, health, faults))
        loop.take_stock()
        table.refresh()

    def front(self) -> "Front":
        from device.front.seats import Front

        return Front(
            self.hardware.events, self.table, self.presenter, self.context, self.health, self.faults, self.idle
        )

    def cafe(self, network: Network) -> "Cafe":
        """Serve phones and the host page. The web's libraries are loaded only now."""
        from device.front.archive import Archive
        from device.front.host import HostFront
        from device.web.cafe import Cafe

        front = self.front()
        host = HostFront(self.table, self.context, self.health, self.faults, self.idle)
        return Cafe(front, host, Archive(front, host, self.store.database.folder, self.store.catalogue), network)

    def cafe_if_possible(self, network: Network) -> "Cafe | None":
        """If the network cannot be had, the box says so and plays on without it."""
        try:
            return self.cafe(network)
        except InputError as error:
            self.health.tell(msg("No phones. {reason}", reason=Quote(str(error))))
            self.table.refresh()
            return None
