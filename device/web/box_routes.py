"""`/box`: open to the computer that runs the table, and to others with the PIN."""

from aiohttp import web

from device.gateway.bundles import ForTheBoxPage
from device.gateway.table import TableGateway
from device.protocol.from_pages import BoxHello, BoxRequest
from device.web.host.site import Site
from device.web.page_language import table_page
from device.web.secure import from_this_computer
from device.web.server import Handler
from device.web.sockets import PageSocket
from device.web.sounds import sound_handler
from device.web.static_files import static_route


class BoxRoutes:
    def __init__(self, table: TableGateway, box: ForTheBoxPage, site: Site) -> None:
        self._table = table
        self._box = box
        self._site = site

    def routes(self) -> list[web.RouteDef]:
        return [
            static_route("box"),
            web.get("/box", self._guarded(table_page(self._table, "box/box.html", leads=True))),
            web.get("/box/socket", self._guarded(self._serve)),
            web.get(r"/box/sound/{number:\d{1,9}}.wav", self._guarded(sound_handler(self._box.sounds))),
        ]

    def _may(self, request: web.Request) -> bool:
        return from_this_computer(request) or self._site.is_signed_in(request)

    def _guarded(self, handler: Handler) -> Handler:
        async def guarded(request: web.Request) -> web.StreamResponse:
            if self._may(request):
                return await handler(request)
            return await self._site.sign_in_page(request, then="/box")

        return guarded

    async def _serve(self, request: web.Request) -> web.StreamResponse:
        socket = PageSocket(request, self._box.socket, BoxHello, BoxRequest)
        return await socket.serve(may_go_on=lambda: self._may(request))
