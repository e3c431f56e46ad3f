"""Readers that pose as a keyboard. They give lines of text, and the device works out which card is meant."""

import io
import sys
import threading
from collections.abc import Callable
from contextlib import ExitStack

from hal.ports import Event, InputEnded, TagTyped
from hal.readers import NoReader
from hal.runner import Worker

REPEATS_WITHIN = 1.5  # seconds; some readers type a resting card again and again
LONGEST_LINE = 80


class TypedLines:
    def __init__(self, emit: Callable[[Event], None], now: Callable[[], float]) -> None:
        self._emit = emit
        self._now = now
        self._last, self._until = "", 0.0

    def feed(self, line: str) -> None:
        if line := line.strip()[:LONGEST_LINE]:
            if line != self._last or self._now() > self._until:
                self._emit(TagTyped(line))
            self._last, self._until = line, self._now() + REPEATS_WITHIN


class StandardInput(NoReader):
    """It has a file object of its own, since Python cannot end while a thread is waiting in `sys.stdin`."""

    def __init__(self, worker: Worker, descriptor: int = 0) -> None:
        self._undo = ExitStack()
        file = io.TextIOWrapper(io.FileIO(descriptor, closefd=False), "utf-8-sig", "replace")
        if sys.platform != "win32" and file.isatty():  # an echo would list the letters in the order of posting
            import termios

            mode = termios.tcgetattr(descriptor)
            self._undo.callback(termios.tcsetattr, descriptor, termios.TCSANOW, list(mode))
            mode[3] &= ~termios.ECHO
            termios.tcsetattr(descriptor, termios.TCSANOW, mode)
        threading.Thread(target=self._read, args=(file, worker), name="input", daemon=True).start()

    def _read(self, file: io.TextIOWrapper, worker: Worker) -> None:
        lines = TypedLines(worker.emit, worker.now)
        try:
            for line in file:
                lines.feed(line)
        finally:
            worker.emit(InputEnded())

    def close(self) -> None:
        self._undo.close()
