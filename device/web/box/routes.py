"""`/box`: open to the computer that runs the table, and to others with the PIN."""

import ipaddress
from functools import partial
from typing import Annotated

from aiohttp import web
from msgspec import Meta

from device.front.box import BoxFront
from device.front.seats import Front
from device.web.box.panel import BoxPanel, Window
from device.web.host.site import Site
from device.web.messages import Conversation, Id, Message, Reply
from device.web.server import Handler, on_table
from device.web.sounds import sound_handler
from device.web.wording import table_page
from hal.ports import MOST_PODS

BOX_FILES = ("box.css", "box.js", "speaker.js")
_BY_PROXY = ("Forwarded", "X-Forwarded-For", "X-Real-IP")


class Hello(Message, tag="hello"):
    page: Id
    take: bool


class Peek(Message, tag="peek"):
    turn: int


class Typed(Message, tag="typed"):
    id: Id
    line: str


class Name(Message, tag="name"):
    id: Id
    seat: Annotated[int, Meta(ge=1, le=MOST_PODS)]
    name: str


def from_this_computer(request: web.Request) -> bool:
    """A proxy on this computer speaks for others."""
    ours = request.get_extra_info("sockname")
    if not (ours and request.remote) or any(header in request.headers for header in _BY_PROXY):
        return False
    return ipaddress.ip_address(request.remote) == ipaddress.ip_address(ours[0])


class BoxRoutes:
    def __init__(self, front: Front, box: BoxFront, panel: BoxPanel, host: Site) -> None:
        self._front = front
        self._box = box
        self._panel = panel
        self._host = host

    def routes(self) -> list[web.RouteDef]:
        handlers: dict[str, Handler] = {
            "": table_page(self._front, "box.html", leads=True),
            "/socket": self._socket,
            r"/sound/{number:\d{1,9}}.wav": sound_handler(self._box.playlist),
        }
        return [web.get(f"/box{path}", self._guarded(handler)) for path, handler in handlers.items()]

    def _may(self, request: web.Request) -> bool:
        return from_this_computer(request) or self._host.is_signed_in(request)

    def _guarded(self, handler: Handler) -> Handler:
        async def guarded(request: web.Request) -> web.StreamResponse:
            return await handler(request) if self._may(request) else self._host.sign_in_page(request, then="/box")

        return guarded

    async def _socket(self, request: web.Request) -> web.WebSocketResponse:
        talk, panel, on = Conversation(), self._panel, partial(on_table, self._front)
        async with talk.open(request):
            hello = await talk.first(Hello)
            window = Window(talk.outbox.post, hello.page)
            try:
                await on(partial(panel.open, window, hello.take))
                async for message in talk.rest(Reply | Peek | Typed | Name):
                    match message:
                        case _ if not self._may(request):
                            break
                        case Reply():
                            await on(partial(panel.answer, window, message))
                        case Peek(turn):
                            await on(partial(panel.peek, window, turn))
                        case Typed(id, line):
                            await on(partial(panel.typed, window, id, line))
                        case Name(id, seat, name):
                            await on(partial(panel.name, window, id, seat, name))
            finally:
                self._front.call(partial(panel.close, window))
        return talk.socket
