"""Which prompt goes to which panel: a seat's own if it has one, or else the box, passed round."""

from collections.abc import Callable, Sequence
from typing import Protocol

from device.activities import Activity
from device.panels.menus import SECRETS, Entry, Group
from device.panels.walk import Offer
from firmware.prompts import Page, Read, View
from firmware.protocol import TABLE, Answer


class Extra(Protocol):
    """A part of the box that adds to the menus, whatever is being played."""

    def entries(self, viewer: int) -> Sequence[Entry]: ...

    def interruption(self) -> Offer | None:
        """A question that takes over the box."""

    def tick(self, now: float) -> None: ...


def nothing(answer: Answer) -> None:
    """The taker of a prompt that is only read."""


class Offers:
    """What is on offer at one moment."""

    def __init__(
        self,
        activity: Activity,
        take: Callable[[Answer], None],
        with_panels: set[int],
        extras: Sequence[Extra],
    ) -> None:
        self._activity = activity
        self._take = take
        self._extras = extras
        self._views: dict[int, View] = {}
        self.passed = [seat for seat in activity.seats if seat not in with_panels]

    def view(self, viewer: int) -> View:
        if viewer not in self._views:
            seats = self._activity.seats
            out = seats and viewer > seats[-1]
            self._views[viewer] = View(f"Seat {viewer}", ("Not in this game.",)) if out else self._activity.view(viewer)
        return self._views[viewer]

    def own(self, viewer: int) -> Offer | None:
        ask = self.view(viewer).ask
        return Offer(viewer, ask, self._take) if ask else None

    def on_the_box(self, holder: Offer | None, *, in_use: bool) -> Offer | None:
        """Whoever has the box keeps it until they have answered."""
        for extra in self._extras if not in_use else ():
            if offer := extra.interruption():
                return offer
        table = self.own(TABLE)
        for seat in sorted(self.passed, key=lambda seat: holder is None or seat != holder.seat):
            offer = self.own(seat)
            if offer and not offer.prompt.optional:
                return offer
        return table

    def actions(self, viewer: int) -> list[Offer]:
        return [Offer(viewer, action, self._take) for action in self.view(viewer).actions]

    def menu(self, viewer: int) -> list[Entry]:
        view = self.view(viewer)
        entries: list[Entry] = []
        entries += self.actions(viewer)
        if view.pages:
            entries.append(Offer(viewer, Read("", "", "Look at the table", pages=view.pages), nothing))
        if viewer == TABLE:
            entries += self._for_passed_seats()
        help = view.help or "Move with prev and next, and choose with ok."
        entries.append(Offer(viewer, Read("", "", "Help", pages=(Page("Help", (help,)),)), nothing))
        for extra in self._extras:
            entries += extra.entries(viewer)
        return entries

    def _for_passed_seats(self) -> list[Entry]:
        shared = {action.id for action in self.view(TABLE).actions if action.id.startswith("@")}
        secrets, seats = [], []
        for seat in self.passed:
            view = self.view(seat)
            if view.secrets:
                secrets.append(
                    Offer(seat, Read("", "Secrets.", f"Seat {seat}", secret=True, pages=view.secrets), nothing)
                )
            own = [o for o in self.actions(seat) if o.prompt.id not in shared and o.prompt.label != "Undo"]
            if (ask := self.own(seat)) and ask.prompt.optional and not ask.prompt.id.startswith("@"):
                own.insert(0, ask)
            if own:
                seats.append(Group(f"Seat {seat}", tuple(own)))
        groups = (Group(SECRETS, tuple(secrets)), Group("For one seat", tuple(seats)))
        return [group for group in groups if group.entries]
