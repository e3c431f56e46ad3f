"""`letterbox sim`: the virtual table. It shows every pod, so it listens on this computer only."""

import time
from collections.abc import Callable
from contextlib import ExitStack, closing
from pathlib import Path

from device.app.network import GuestPages, TableOnline
from device.app.wiring import App
from device.catalogue import Catalogue
from device.sim.routes import SimGateway, sim_app
from device.sim.virtual_table import VirtualTable
from device.sound.voice import Voice
from device.storage.store import Store
from device.system.backends import open_virtual_hardware
from device.system.config import Config, Network
from device.system.service import serve
from device.web.server import Server, listen
from firmware.api.text import BLANK
from hal.ports import MOST_PODS

LOOPBACK = "127.0.0.1"
_TURN = 0.015


def run_sim(
    config: Config,
    data: Path,
    catalogue: Catalogue,
    hal: str,
    port: int,
    opened: Callable[[str], None],
    *,
    phones: bool,
) -> None:
    with ExitStack() as stack:
        store = stack.enter_context(Store(data, catalogue, config.table, owner=True, pretend=True))
        hardware = stack.enter_context(closing(open_virtual_hardware(hal, range(1, MOST_PODS + 1), config)))
        app = App(hardware, store, voice=Voice(config.sound, data))
        if phones:
            network = Network(True, LOOPBACK, port + 1 if port else 0)
            pages: GuestPages = stack.enter_context(closing(TableOnline(app, network)))
        else:  # only the page's own phone can have a seat
            pages = GuestPages(app, lambda: "")
            pages.guests.phones.requests.free(list(app.roster.phones), BLANK)
        virtual_table = VirtualTable(app, hardware, pages.guests.phones)
        listener = listen(LOOPBACK, port)
        address = f"http://{LOOPBACK}:{listener.getsockname()[1]}/"
        routes = sim_app(SimGateway(app.table.thread, virtual_table), pages.gateways)
        stack.enter_context(closing(Server(routes, listener)))
        print(f"The virtual table is at {address} (Ctrl-C stops it).", flush=True)
        if for_phones := pages.guests.address():
            print(f"Phones join at {for_phones}/ and the host page is at {for_phones}/host", flush=True)
        opened(address)
        last = time.monotonic()

        def turn() -> None:
            nonlocal last
            time.sleep(max(0.001, last + _TURN - time.monotonic()))
            before, last = last, time.monotonic()
            virtual_table.turn(min(last - before, 0.25))
            snapshot = virtual_table.snapshot()
            for connection in virtual_table.connections:
                connection.send(snapshot)

        serve(hardware, turn)
