"""What the host may do to the table. Use it only on the table's thread."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from device.activities import Context, ToMenu
from device.activities.cards import Naming
from device.activities.decks import Busy, Identify
from device.activities.play import CarryOn, Pause, resume
from device.cards.transfer import letters_note
from device.core.activity import Activity
from device.core.health import Health
from device.core.idle import Idle
from device.core.table import Table
from device.storage.backup import restore_unpacked
from device.storage.database import FULL
from device.system.config import Preferences
from device.system.errors import InputError
from device.system.faults import Faults
from firmware.api.packs import Card
from firmware.api.text import Quote, Text, msg

NOT_SAVED = f"That is in use now, but it is not saved: {FULL}. It will be saved once there is room."


class HostFront:
    def __init__(self, table: Table, context: Context, health: Health, faults: Faults, idle: Idle) -> None:
        self._table = table
        self._context = context
        self._store = context.store
        self._health = health
        self._faults = faults
        self._idle = idle

    @contextmanager
    def _change(self) -> Iterator[None]:
        yield
        self._idle.touch()
        self._table.refresh()

    def _must_be_saved(self) -> None:
        self._store.catch_up()
        if not self._store.saving:
            raise InputError(NOT_SAVED)

    def catch_up(self) -> None:
        """For work that reads the disk, and would miss what is not on it."""
        self._store.catch_up()

    def mend(self) -> None:
        self._store.database.mend()
        self._store.catch_up()
        self._table.refresh()

    def between_games(self) -> None:
        """Cards learnt in a game, or a change of pack under it, could give it away."""
        if self._table.in_play:
            raise InputError("A game is in play. Do this when it is over.")

    def pause(self, paused: bool) -> None:
        if not self._table.in_play:
            raise InputError("That cannot be done just now.")
        with self._change():
            self._table.activity.take(Pause() if paused else CarryOn())

    def reset(self) -> None:
        """End any game, and free every seat."""
        table = self._table
        with self._change():
            table.go(table.activity.take(ToMenu()) if table.session else self._context.menu())
            table.part()

    @property
    def preferences(self) -> Preferences:
        return self._store.settings.preferences

    def prefer(self, changes: Mapping[str, Any]) -> None:
        with self._change():
            self._store.settings.prefer(**changes)
        self._must_be_saved()

    def name_seats(self, names: Mapping[int, str]) -> None:
        with self._change():
            self._context.roster.rename(names)
        self._must_be_saved()

    def recent_names(self) -> tuple[str, ...]:
        return self._context.roster.recent

    def forget_recent_names(self) -> None:
        with self._change():
            self._context.roster.forget_recent()
        self._must_be_saved()

    def decks(self) -> list[tuple[str, str, Text]]:
        """Each game's packs, with a title."""
        return [
            (game.name, name, msg("{game}: {pack}", game=game.entry.title, pack=Quote(pack.title)))
            for game in self._store.catalogue.with_cards.values()
            for name, pack in self._store.library.shelf.packs(game.name).items()
        ]

    def casts(self) -> list[tuple[str, Text, list[Card]]]:
        """For each shop-bought copy, the cards that come with only a number and have no tag to name them by."""
        library = self._store.library
        return [
            (f"{game}/{name}", title, cards)
            for game, name, title in self.decks()
            if (kinds := self._store.catalogue.with_cards[game].cards.named_kinds)
            and (pack := library.pack(game, name)).learns
            and (cards := [card for card in pack.cards if card.kind in kinds])
        ]

    def name_cast(self, game: str, pack: str, names: Mapping[str, str]) -> str:
        """Returns a warning, if there is one."""
        self.between_games()
        with self._change():
            return letters_note(self._store.library.rename_all(game, pack, names))

    def start_naming(self, game: str, pack: str) -> None:
        self.between_games()
        with self._change():
            self._table.go(Naming(self._context, game, pack))

    def tapped(self) -> Card | None:
        """The card that was last identified, outside a game."""
        activity = self._table.activity
        return self._store.library.card(activity.last) if isinstance(activity, Identify) and activity.last else None

    def name_card(self, card: str, name: str) -> str:
        """Returns a warning, if there is one."""
        activity = self._table.activity
        if not isinstance(activity, Identify) or activity.last is None or activity.last.card != card:
            raise InputError("Tap the card on the box first.")
        with self._change():
            renamed = self._store.library.rename(activity.last, name)
        self._must_be_saved()
        return letters_note([renamed])

    def hold(self) -> Activity:
        """Keep games from starting. Returns what the box was doing, for `release`."""
        self.between_games()
        self.catch_up()
        before = self._table.activity
        with self._change():
            self._table.go(Busy(self._context))
        return before

    def release(self, back_to: Activity | None) -> None:
        if isinstance(self._table.activity, Busy):
            with self._change():
                self._table.go(back_to or self._context.menu())

    def restore(self, unpacked: Path) -> str:
        self.between_games()
        with self._change():
            done = restore_unpacked(self._store, unpacked)
            self._context.roster.reload()
            self._table.go(resume(self._context, self._health, self._faults))
            self._table.part()
        return done
