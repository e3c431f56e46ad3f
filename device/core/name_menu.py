"""Names on the box: a recent one for a seat, and who is who at the start of a game."""

from collections.abc import Sequence
from functools import lru_cache

from device.core.activity import Addon
from device.core.players import ALL_SEATS, Roster, with_a_spare
from device.core.presenter import Presenter
from device.core.table import Table
from device.locale.words import Names
from device.panels.menus import MenuItem
from device.panels.offer import Intent, Offer
from firmware.api.moves import TABLE
from firmware.api.prompts import Action, Choice, ChooseOne, Prompt
from firmware.api.text import Numbered, Verbatim, listed, msg, who


class NameSeat(Action, frozen=True):
    seat: int = 0
    name: str = ""


class ClearNames(Action, frozen=True):
    pass


@lru_cache(maxsize=1)
def _prompt(seats: range, names: Names, recent: tuple[str, ...]) -> Prompt:
    named = dict(names)
    free = [name for name in recent if name not in named.values()]
    choices = []
    for seat in seats:
        picks = [Choice(f"name {name}", Verbatim(name), "user", action=NameSeat(seat, name)) for name in free]
        picks.append(Choice("none", msg("No name"), "xmark", action=NameSeat(seat)))
        then = ChooseOne(NameSeat(), msg("Who has seat {number}?", number=seat), choices=tuple(picks))
        label = Numbered(seat, Verbatim(named[seat])) if seat in named else msg("Seat {number}", number=seat)
        choices.append(Choice(str(seat), label, "user", then=then))
    if named:
        choices.append(Choice("clear", msg("Clear all names"), "trash", action=ClearNames()))
    unnamed = next((str(seat) for seat in seats if seat not in named), "")
    return ChooseOne(NameSeat(), msg("Which seat?"), msg("Names"), choices=tuple(choices), start=unnamed)


class NameMenu(Addon):
    def __init__(self, roster: Roster, table: Table, presenter: Presenter) -> None:
        self._roster = roster
        self._table = table
        self._presenter = presenter

    def entries(self, viewer: int) -> Sequence[MenuItem]:
        roster = self._roster
        if viewer != TABLE or not (roster.recent or roster.names):
            return ()
        seats = with_a_spare(self._table.activity.seats, roster.names) if self._table.in_play else ALL_SEATS
        return (Offer(TABLE, _prompt(seats, roster.names, roster.recent), self._take),)

    def _take(self, intent: Intent) -> None:
        if isinstance(intent, NameSeat):
            self._roster.rename({intent.seat: intent.name})
        else:
            self._roster.clear()

    def game_started(self) -> None:
        """Names outlast a game, so say them: they may be the last group's. Phones announce their own."""
        table = self._table
        seats = [seat for seat, _ in self._roster.names if seat in table.activity.seats and seat not in table.phones]
        if seats:
            self._presenter.announce(msg("Players"), listed(Numbered(seat, who(seat)) for seat in seats))

    def players_left(self) -> None:
        self._roster.clear()
