"""The RC522's worker, in a process of its own. spidev gives up the GIL four times in each transfer, and a card takes
47, so beside any busy thread a falling card would be gone before it was read.

It is sent a byte, 1 or 0, whenever a card is due or no longer. It sends lines: `card UID`, `trouble WORDS`, and
an empty one each second to show that it is alive. It ends with its input."""

import os
import select
import signal
import sys
import time

from hal.pi.rc522 import Rc522, open_connection
from hal.pi.reader import Reader
from hal.ports import Event, HardwareError, PartChanged, TagSeen

HEARTBEAT = 1.0


class _Pipes:
    now, sleep = staticmethod(time.monotonic), staticmethod(time.sleep)

    def start(self, step: object) -> None:
        """`work` steps it."""

    def wake(self) -> None:
        """Only `work` could, and it is awake."""

    def emit(self, event: Event) -> None:
        line = f"card {event.uid.hex()}" if isinstance(event, TagSeen) else f"trouble {getattr(event, 'trouble', '')}"
        os.write(1, f"{line}\n".encode())


def work(gain: int, *wires: int) -> None:
    pipes, beat = _Pipes(), 0.0
    try:
        reader = Reader(Rc522(open_connection(*wires), gain, pipes), pipes)
    except HardwareError as error:
        return pipes.emit(PartChanged("reader", str(error)))
    try:
        while True:
            if select.select([0], [], [], reader.step())[0]:
                if not (due := os.read(0, 64)):
                    return None
                reader.attend(due.endswith(b"1"))
            if pipes.now() - beat > HEARTBEAT:
                beat = pipes.now()
                os.write(1, b"\n")
    finally:
        reader.close()


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the table, which then closes our input
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    work(*map(int, sys.argv[1:]))
