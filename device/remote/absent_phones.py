"""When a seat whose phone is away goes to the box instead."""

from collections.abc import Callable, Collection
from typing import NamedTuple

from device.core.table import Table
from device.panels.offer import key_of
from firmware.api.moves import TABLE
from firmware.api.text import Text

GRACE = 45.0


class _OpenQuestion(NamedTuple):
    """What the table can see of a question that it is waiting for."""

    key: str
    phase: Text
    secret: bool
    moves: int  # that the seat has made


class AbsentPhones:
    """A locked phone costs nothing. Each question waits for it afresh, until its owner has turned to the box."""

    def __init__(self, table: Table, now: Callable[[], float]) -> None:
        self.on_the_box: set[int] = set()  # until the phone is back
        self._table = table
        self._now = now
        self._heard: dict[int, float] = {}
        self._waiting: dict[int, tuple[_OpenQuestion, float]] = {}

    def is_alive(self, seat: int) -> bool:
        return self._now() - self._heard.get(seat, self._now()) < GRACE

    def _moves_by(self, seat: int) -> int:
        return self._table.session.moves_by[seat] if self._table.session else 0

    def _question(self, seat: int) -> _OpenQuestion | None:
        view = self._table.offers.view
        ask = view(seat).ask
        if ask is None or ask.optional:
            return None
        return _OpenQuestion(key_of(ask), view(TABLE).title, ask.secret, self._moves_by(seat))

    def seats_on_phones(self, seats: Collection[int], here: Collection[int]) -> set[int]:
        """Of the seats that have a phone, those whose questions stay with it."""
        now, away = self._now(), [seat for seat in seats if seat not in here]
        self._heard = {seat: self._heard.get(seat, now) if seat in away else now for seat in seats}
        self.on_the_box.intersection_update(away)
        before, self._waiting = self._waiting, {}
        for seat in away:
            last, since = before.get(seat, (None, now))
            if last and last.secret and now - since >= GRACE and self._moves_by(seat) > last.moves:
                self.on_the_box.add(seat)  # its owner has answered on the box
            if question := self._question(seat):
                self._waiting[seat] = question, since if question == last else now
        overdue = {seat for seat, (_, since) in self._waiting.items() if now - since >= GRACE}
        return set(seats) - overdue - self.on_the_box
