"""`letterbox sim`: the virtual table. It shows every pod, so it listens on this computer only."""

import asyncio
import time
from collections.abc import Callable
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path

import msgspec
from aiohttp import WSMsgType, web

from device.app import App
from device.catalogue import Catalogue
from device.sim.virtual_table import Request, VirtualTable
from device.sim.words import SIM_PHRASES
from device.sound.voice import Voice
from device.storage.store import Store
from device.system.backends import open_virtual_hardware
from device.system.config import Config, Network
from device.system.service import serve
from device.web.guests import GUEST_FILES, Guests
from device.web.present import PHRASES
from device.web.server import Outbox, Server, add_files, new_app, on_table
from device.web.sounds import sound_handler
from device.web.wording import own_page, table_page
from hal.ports import MOST_PODS

LOOPBACK = "127.0.0.1"
_TURN = 0.015
_FILES = ("sim.css", "sim.js", "sim-keys.js", "sim-panel.js", "sim-setup.js", "speaker.js")


def sim_app(virtual_table: VirtualTable, guests: Guests, pages: set[Outbox]) -> web.Application:
    async def games(request: web.Request) -> web.Response:
        return web.json_response(await on_table(virtual_table, virtual_table.games))

    async def socket(request: web.Request) -> web.WebSocketResponse:
        page = web.WebSocketResponse(heartbeat=20, max_msg_size=2048)
        await page.prepare(request)
        outbox = Outbox()
        sending = asyncio.create_task(outbox.deliver(page))
        await on_table(virtual_table, lambda: pages.add(outbox))
        try:
            async for message in page:
                if message.type is not WSMsgType.TEXT:
                    break
                try:
                    wish = msgspec.json.decode(message.data, type=Request)
                except msgspec.DecodeError as error:
                    await page.send_json({"error": f"The page sent something odd: {error}"})
                    continue
                if wrong := await on_table(virtual_table, partial(virtual_table.request, wish)):
                    await page.send_json({"error": wrong})
        finally:
            sending.cancel()
            pages.discard(outbox)
        return page

    app = new_app((), framed=True)
    add_files(app, table_page(guests.front, "sim.html", PHRASES | SIM_PHRASES, leads=True), *GUEST_FILES, *_FILES)
    app.add_routes(
        [
            *guests.routes(lambda request: False),
            web.get("/phone", own_page(guests.front, "phone.html")),
            web.get("/sim/games", games),
            web.get("/sim/socket", socket),
            web.get(r"/sound/{number:\d{1,9}}.wav", sound_handler(virtual_table.playlist)),
        ]
    )
    return app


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
        network = Network(True, LOOPBACK, port and port + 1)
        cafe = stack.enter_context(closing(app.cafe(network))) if phones else None
        guests = cafe.guests if cafe else app.guests()
        virtual_table = VirtualTable(app, hardware, guests.phones)
        pages: set[Outbox] = set()
        server = stack.enter_context(closing(Server(sim_app(virtual_table, guests, pages), LOOPBACK, port)))
        address = f"http://{LOOPBACK}:{server.port}/"
        print(f"The virtual table is at {address} (Ctrl-C stops it).", flush=True)
        if cafe:
            print(f"Phones join at {cafe.address()}/ and the host page is at {cafe.address()}/host", flush=True)
        opened(address)
        last = time.monotonic()

        def turn() -> None:
            nonlocal last
            time.sleep(max(0.001, last + _TURN - time.monotonic()))
            before, last = last, time.monotonic()
            virtual_table.turn(min(last - before, 0.25))
            picture = msgspec.json.encode(virtual_table.picture()).decode()
            for page in tuple(pages):
                page.post(picture)

        serve(hardware, turn)
