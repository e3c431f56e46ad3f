"""Running a table until it is told to stop, as systemd expects of a service."""

import gc
import os
import signal
import socket
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from hal.ports import Hardware

POWER_OFF_REQUEST = "power-off"


def notify(message: str) -> None:
    if address := os.environ.get("NOTIFY_SOCKET"):
        with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as manager:
            manager.setblocking(False)
            manager.sendto(message.encode(), "\0" + address[1:] if address[0] == "@" else address)


def runtime_file(name: str) -> Path | None:
    """In the service's private folder, which is in memory and lasts until it stops. None if this is no service."""
    folder = os.environ.get("RUNTIME_DIRECTORY")
    return Path(folder) / name if folder else None


def power_off_request() -> Callable[[], None] | None:
    """The service has no right to shut down. It leaves a file, which letterbox-poweroff.path is watching."""
    request = runtime_file(POWER_OFF_REQUEST)
    return request.touch if request else None


def serve(hardware: Hardware, turn: Callable[[], None]) -> None:
    """The watchdog is fed from here, so it starves if this loop or a bus worker hangs."""
    stop: list[int] = []
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda number, _: stop.append(number))
    sys.setswitchinterval(0.001)  # so that a busy web thread cannot keep the buses waiting
    gc.freeze()  # or each full collection walks all that was imported, and a move waits for it
    gc.enable()
    every = int(os.environ.get("WATCHDOG_USEC", "0")) / 4e6
    fed = float("-inf")
    notify("READY=1")
    while not stop:
        turn()
        if every and hardware.now() - fed >= every and hardware.alive():
            fed = hardware.now()
            notify("WATCHDOG=1")
    notify("STOPPING=1")
