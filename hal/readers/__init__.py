"""Every kind of card reader, behind one port. The RC522's is `hal.pi.reader`."""

from collections.abc import Callable
from typing import Protocol

from hal.runner import Worker


class CardReader(Protocol):
    """A worker that emits one event for each tap, and a `PartChanged` when it goes or comes back."""

    def attend(self, eager: bool) -> None:
        """Whether a card is due."""

    def step(self) -> float: ...
    def close(self) -> None: ...


OpenReader = Callable[[Worker], CardReader]


class NoReader:
    def __init__(self, worker: Worker) -> None:
        pass

    def attend(self, eager: bool) -> None:
        pass

    def step(self) -> float:
        return 1.0

    def close(self) -> None:
        pass
