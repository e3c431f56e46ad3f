"""What the host may do to the table."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from device.activities import Context, ToMenu
from device.activities.mailbox import Mailbox
from device.activities.play import CarryOn, Pause, resume
from device.activities.tagging import Busy
from device.core.activity import Activity
from device.core.health import Health
from device.core.idle import Idle
from device.core.table import Table
from device.locale.words import refusing
from device.storage.backup import restore_unpacked
from device.storage.earlier_lists import packs_with_a_past
from device.system.backends import pi_model
from device.system.clock import CLOCK
from device.system.faults import Faults
from firmware.api.text import Quote, Text, msg

NOT_SAVED = msg(
    "That is in use now, but it is not saved: the disk is full or read-only. It will be saved once there is room."
)


class HostActions:
    def __init__(self, table: Table, context: Context, health: Health, faults: Faults, idle: Idle) -> None:
        self._table = table
        self._context = context
        self._store = context.store
        self._health = health
        self._faults = faults
        self._idle = idle

    @contextmanager
    def change(self) -> Iterator[None]:
        yield
        self._idle.touch()
        self._table.refresh()

    def _must_be_saved(self) -> None:
        self._store.catch_up()
        if not self._store.saving:
            raise refusing(NOT_SAVED)

    def catch_up(self) -> None:
        """For work that reads the disk, and would miss what is not on it."""
        self._store.catch_up()

    def tell_the_time(self, now: float) -> None:
        """Only a Pi listens: any other computer has a clock."""
        if pi_model() and (behind := CLOCK.tell(now)):
            self._store.journal.redate(behind)

    def mend(self) -> None:
        self._store.database.mend()
        self._store.catch_up()
        self._table.refresh()

    def between_games(self) -> None:
        """Cards learnt in a game, or a change of pack under it, could give it away."""
        if self._table.in_play:
            raise refusing(msg("A game is in play. Do this when it is over."))

    def pause(self, paused: bool) -> None:
        if not self._table.in_play:
            raise refusing(msg("That cannot be done just now."))
        with self.change():
            self._table.activity.take(Pause() if paused else CarryOn())
            self._announce(msg("Pause") if paused else msg("Carry on"))

    def _announce(self, what: Text) -> None:
        self._table.announce(msg("{who}: {what}", who=msg("The host"), what=what))

    def reset(self) -> None:
        """End any game, and free every seat."""
        table = self._table
        with self.change():
            if table.in_play:
                self._announce(msg("Abandon the game"))
            table.go(table.activity.take(ToMenu()) if table.session else self._context.menu())
            table.free_seats()

    def prefer(self, changes: Mapping[str, Any]) -> None:
        with self.change():
            self._store.settings.prefer(**changes)
        self._must_be_saved()

    def set_other_tables(self, addresses: list[str]) -> None:
        self._store.settings.set("other tables", addresses)
        self._must_be_saved()

    def name_seats(self, names: Mapping[int, str]) -> None:
        with self.change():
            self._context.roster.rename(names)
        self._must_be_saved()

    def forget_recent_names(self) -> None:
        with self.change():
            self._context.roster.forget_recent()
        self._must_be_saved()

    def packs(self) -> list[tuple[str, str, Text]]:
        """Each game's packs, with a title. Those that are deleted or broken come after the others."""
        found: list[tuple[str, str, Text]] = []
        for game in self._store.catalogue.with_cards.values():
            packs = self._store.library.pack_files.packs(game.name)
            titles: dict[str, Text] = {name: Quote(pack.title) for name, pack in packs.items()}
            for name in sorted(packs_with_a_past(self._store.library, game.name) - packs.keys()):
                titles[name] = msg("{pack} (not in use)", pack=Quote(name))
            found += [
                (game.name, name, msg("{game}: {pack}", game=game.entry.title, pack=title))
                for name, title in titles.items()
            ]
        return found

    def hold(self) -> Activity:
        """Keep games from starting. Returns what the box was doing, for `release`."""
        self.between_games()
        self.catch_up()
        before = self._table.activity
        with self.change():
            self._table.go(Busy(self._context, before if isinstance(before, Mailbox) else None))
        return before

    def release(self, back_to: Activity | None) -> None:
        if isinstance(busy := self._table.activity, Busy):
            with self.change():
                self._table.go(busy.mailbox or back_to or self._context.menu())

    def restore(self, unpacked: Path) -> str:
        self.between_games()
        with self.change():
            done = restore_unpacked(self._store, unpacked)
            self._context.roster.reload()
            self._table.go(resume(self._context, self._health, self._faults))
            self._table.free_seats()
        return done
