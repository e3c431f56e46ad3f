"""`/screen`: what lies open, for the whole table to see."""

import io

import segno
from aiohttp import web

from device.gateway.sockets import SocketGateway
from device.gateway.table import TableGateway
from device.protocol.from_pages import Ping, ScreenHello
from device.web.limits import most_crowded
from device.web.page_language import table_page
from device.web.sockets import PageSocket

MOST_SCREENS = 8


class ScreenRoutes:
    def __init__(self, table: TableGateway, screen: SocketGateway[ScreenHello, Ping]) -> None:
        self._table = table
        self._screen = screen
        self._open: list[PageSocket] = []  # oldest first

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/screen", table_page(self._table, "screen/screen.html")),
            web.get("/screen/socket", self._serve),
            web.get("/code.svg", self._code),
        ]

    async def _code(self, request: web.Request) -> web.Response:
        picture = io.BytesIO()
        segno.make_qr(await self._table.address()).save(picture, "svg", border=3, light="white", omitsize=True)
        return web.Response(body=picture.getvalue(), content_type="image/svg+xml")

    def _take_in(self, socket: PageSocket) -> None:
        """When all places are taken, whoever has most loses their oldest."""
        if len(self._open) >= MOST_SCREENS:
            crowded = most_crowded(other.connection.address for other in self._open)
            oldest = next(other for other in self._open if other.connection.address == crowded)
            self._open.remove(oldest)
            oldest.cut_off()
        self._open.append(socket)

    async def _serve(self, request: web.Request) -> web.StreamResponse:
        socket = PageSocket(request, self._screen, ScreenHello, Ping)
        try:
            return await socket.serve(greeted=lambda: self._take_in(socket))
        finally:
            if socket in self._open:
                self._open.remove(socket)
