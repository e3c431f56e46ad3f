"""Calls for the host. They outlast a restart. Runs on the table's thread."""

from collections.abc import Mapping

from device.front.seats import Front
from device.system.clock import CLOCK
from firmware.api.moves import TABLE
from firmware.api.text import BLANK, Text, msg

ON_THE_WAY = 120.0  # how long pages say so
_HOST, _CALLED, _COMING = msg("The host"), msg("The host has been called."), msg("The host is on the way.")


class Calls:
    def __init__(self, front: Front) -> None:
        self._front = front
        kept = front.recall("calls", dict[int, float], {})  # by the date, which a Pi may have lost meanwhile
        self._since = {seat: front.now() - max(0, CLOCK.now() - at) for seat, at in kept.items()}
        self._coming_until: float | None = None

    def __len__(self) -> int:
        return len(self._since)

    def _keep(self, since: dict[int, float]) -> None:
        if since != self._since:
            self._since = since
            self._front.remember("calls", {seat: CLOCK.now() - waited for seat, waited in self.waiting()})

    def waiting(self) -> list[tuple[int, float]]:
        """Who has called, and how many seconds ago. The oldest is first."""
        return sorted(((seat, self._front.now() - at) for seat, at in self._since.items()), key=lambda call: -call[1])

    @property
    def line(self) -> Text:
        return _CALLED if self._since else BLANK if self._coming_until is None else _COMING

    def add(self, seat: int) -> None:
        self._keep({seat: self._front.now()} | self._since)
        self._front.announce(_HOST, _CALLED)

    def answer(self) -> None:
        if self._since:
            self._front.announce_to({TABLE, *self._since}, _HOST, _COMING)
            self._coming_until = self._front.now() + ON_THE_WAY
            self._keep({})
            self._front.refresh()

    def move(self, seats: Mapping[int, int]) -> None:
        self._keep({seats.get(seat, TABLE): self._since[seat] for seat, _ in reversed(self.waiting())})

    def clear(self) -> None:
        self._coming_until = None
        self._keep({})

    def lapse(self, now: float) -> bool:
        """Whether the line has just changed."""
        over = self._coming_until is not None and now >= self._coming_until
        self._coming_until = None if over else self._coming_until
        return over
