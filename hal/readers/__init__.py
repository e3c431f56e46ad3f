"""Every kind of card reader, behind one port. The RC522's is `hal.pi.reader`."""

from collections.abc import Callable
from typing import Protocol

from hal.runner import Worker

# They are here so that they can be translated on a computer that lacks pyscard.
NO_PCSC_SERVICE = "No PC/SC service answers. Plug the reader in. On Linux, install pcscd and start it."
NO_PCSC_READER = "No PC/SC reader is found. Plug it in."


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
