"""The virtual table's routes. They run on the web's thread."""

import asyncio

import msgspec
from aiohttp import WSMsgType, web

from device.core.table_thread import TableThread
from device.gateway.bundles import ForGuests
from device.gateway.sounds import SoundGateway
from device.gateway.threads import on_table_thread
from device.protocol import Connection
from device.protocol.sim import SimError, SimGame, SimRequest
from device.sim.virtual_table import VirtualTable
from device.sim.words import SIM_PHRASES
from device.web.channels import LONGEST_MESSAGE
from device.web.guest_routes import guest_routes
from device.web.page_language import own_page, table_page
from device.web.phrases import PHRASES
from device.web.server import new_app
from device.web.sockets import Outbox
from device.web.sounds import sound_handler
from device.web.static_files import static_route


class SimGateway:
    def __init__(self, thread: TableThread, virtual_table: VirtualTable) -> None:
        self.sounds = SoundGateway(thread, virtual_table.playlist)
        self._thread = thread
        self._virtual_table = virtual_table

    @on_table_thread
    def games(self) -> list[SimGame]:
        return self._virtual_table.games()

    @on_table_thread
    def open(self, connection: Connection) -> None:
        self._virtual_table.connections.add(connection)

    @on_table_thread
    def request(self, request: SimRequest) -> str:
        return self._virtual_table.request(request)

    def close(self, connection: Connection) -> None:
        self._thread.submit(lambda: self._virtual_table.connections.discard(connection))


def sim_app(sim: SimGateway, guests: ForGuests) -> web.Application:
    async def games(request: web.Request) -> web.Response:
        return web.Response(body=msgspec.json.encode(await sim.games()), content_type="application/json")

    async def socket(request: web.Request) -> web.WebSocketResponse:
        page = web.WebSocketResponse(heartbeat=20, max_msg_size=LONGEST_MESSAGE)
        await page.prepare(request)
        outbox = Outbox()
        connection, sending = Connection(outbox.post), asyncio.create_task(outbox.deliver(page.send_str))
        try:
            await sim.open(connection)
            async for message in page:
                if message.type is not WSMsgType.TEXT:
                    break
                try:
                    wrong = await sim.request(msgspec.json.decode(message.data, type=SimRequest))
                except msgspec.DecodeError as error:
                    wrong = f"The page sent something odd: {error}"
                if wrong:
                    await page.send_str(msgspec.json.encode(SimError(wrong)).decode())
        finally:
            sending.cancel()
            sim.close(connection)
        return page

    app = new_app((), framed=True)
    app.add_routes(
        [
            web.get("/", table_page(guests.table, "sim/sim.html", PHRASES | SIM_PHRASES, leads=True)),
            web.get("/phone", own_page(guests.table, "phone/phone.html")),
            *guest_routes(guests, lambda request: False),
            static_route("sim"),
            web.get("/sim/games", games),
            web.get("/sim/socket", socket),
            web.get(r"/sound/{number:\d{1,9}}.wav", sound_handler(sim.sounds)),
        ]
    )
    return app
