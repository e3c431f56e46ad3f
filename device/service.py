"""Running a table until it is told to stop, as systemd expects of a service."""

import os
import signal
import socket
import sys
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from device import backends
from device.config import Config
from device.panels.draw import draw
from device.panels.screens import Frame, Text
from device.storage.database import Database
from hal.ports import BOX, Light

if TYPE_CHECKING:
    from device.table import Table

POWER_OFF_REQUEST = "power-off"


def notify(message: str) -> None:
    if address := os.environ.get("NOTIFY_SOCKET"):
        with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as manager:
            manager.setblocking(False)
            manager.sendto(message.encode(), "\0" + address[1:] if address[0] == "@" else address)


def power_off_request() -> Callable[[], None] | None:
    """The service has no right to shut down. It leaves a file, which letterbox-poweroff.path is watching."""
    folder = os.environ.get("RUNTIME_DIRECTORY")
    return (Path(folder) / POWER_OFF_REQUEST).touch if folder else None


def serve(table: "Table", turn: Callable[[], None]) -> None:
    """The watchdog is fed from here, so it starves if this loop or a bus worker hangs."""
    stop: list[int] = []
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda number, _: stop.append(number))
    sys.setswitchinterval(0.001)  # so that a busy web thread cannot keep the buses waiting
    every = int(os.environ.get("WATCHDOG_USEC", "0")) / 4e6
    fed = float("-inf")
    notify("READY=1")
    while not stop:
        turn()
        if every and table.hardware.now() - fed >= every and table.hardware.alive():
            fed = table.hardware.now()
            notify("WATCHDOG=1")
    notify("STOPPING=1")


def run_table(config: Config, data: Path) -> None:
    backends.need_pi()
    with ExitStack() as stack:
        database = stack.enter_context(
            closing(Database(data, owner=True))
        )  # first, so that only one process has the buses
        hardware = stack.enter_context(closing(backends.open_real(config)))
        hardware.show(BOX, draw(Text(Frame("Letterbox"), ("Starting…",))).frame)
        hardware.light(BOX, Light.ON)
        from device.sound.voice import Voice
        from device.storage.store import Store
        from device.table import Table

        store = Store(database, config.table)
        table = Table(hardware, store, voice=Voice(config.sound, data), power_off=power_off_request())
        if config.network.enabled:
            from device.web.cafe import open_cafe

            if server := open_cafe(table, config.network):
                stack.enter_context(closing(server))
        serve(table, lambda: table.run_for(0.2))
