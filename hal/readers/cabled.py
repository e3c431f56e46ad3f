"""Readers on a cable, which may be pulled out and put back at any time."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Protocol

from hal.ports import SAME_TAP, HardwareError, PartChanged, TagSeen
from hal.readers.typed import TypedLines
from hal.runner import Worker

_EAGER, _LAZY, _UNPLUGGED = 0.02, 0.1, 0.5
_TRIES = 3  # before anyone is told
_FINDS_A_CARD = 1.5  # seconds that a reader may need, once it is back, for a card that never left


class ReaderLink(Protocol):
    """`open` and `poll` raise a HardwareError that gives the fix."""

    def open(self) -> str:
        """Returns what was found."""

    def poll(self) -> Iterable[bytes | str]:
        """The UIDs that are in the field now, or the lines typed since the last poll."""

    def close(self) -> None: ...


class CabledReader:
    def __init__(self, link: ReaderLink, worker: Worker) -> None:
        self._link = link
        self._worker = worker
        self._lines = TypedLines(worker.emit, worker.now)
        self._resting: dict[bytes, float] = {}  # and when each counts as gone
        self._open = self._eager = False
        self._failures = 0

    def attend(self, eager: bool) -> None:
        self._eager = eager

    def step(self) -> float:
        try:
            if not self._open:
                self._link.open()
                self._open = True
                self._resting = dict.fromkeys(self._resting, self._worker.now() + _FINDS_A_CARD)
            found = list(self._link.poll())
        except HardwareError as error:
            self.close()
            self._failures += 1
            if self._failures == _TRIES:
                self._worker.emit(PartChanged("reader", str(error)))
            return _EAGER if self._failures < _TRIES else _UNPLUGGED
        if self._failures >= _TRIES:
            self._worker.emit(PartChanged("reader", ""))
        self._failures = 0
        self._count(found)
        return _EAGER if self._eager or self._resting else _LAZY

    def _count(self, found: list[bytes | str]) -> None:
        now = self._worker.now()
        for card in found:
            if isinstance(card, str):
                self._lines.feed(card)
                continue
            if card not in self._resting:
                self._worker.emit(TagSeen(card))
            self._resting[card] = now + SAME_TAP
        self._resting = {uid: until for uid, until in self._resting.items() if until > now}

    def close(self) -> None:
        self._open = False
        with suppress(HardwareError):
            self._link.close()
