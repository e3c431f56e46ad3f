"""`/screen`: what lies open, for the whole table to see. It is given the public view and nothing else."""

import asyncio
import io
from collections.abc import Callable
from functools import partial

import msgspec
import segno
from aiohttp import web

from device.core.activity import Addon
from device.front.seats import Front
from device.web.messages import Conversation, Message, Ping
from device.web.phone.calls import Calls
from device.web.pictures import album_data
from device.web.present import Data, scene_data, view_data
from device.web.server import Outbox, most_crowded, on_table
from device.web.wording import table_page
from firmware.api.moves import TABLE
from firmware.api.text import BLANK, Text

SCREEN_FILES = ("screen.css", "screen.js")
MOST_SCREENS = 8


class Hello(Message, tag="hello"):
    pass


def screen_data(front: Front, address: str) -> Data:
    status, words = front.status(), front.words()
    view = front.view(TABLE)
    if status.dark and status.in_play and not view.lesson:
        return {"box": status.box, "dark": True}
    if not status.game:
        games = [{"title": words(game.title), "icon": game.icon, "pitch": words(game.pitch)} for game in front.games()]
        return {"box": status.box, "address": address, "games": games, "names": [name for _, name in status.names]}
    return {
        "box": status.box,
        "game": words(status.title),
        "sitting": status.sitting,
        "timer": words(front.timer),
        "view": view_data(view, TABLE, words),
        "show": [scene_data(scene, words) for scene in view.show],
        "over": not status.in_play,
        "teach": status.teach,
        "dim": status.dark and status.in_play,
        "album": album_data(front),
    }


class Screens(Addon):
    def __init__(self, front: Front, address: Callable[[], str], calls: Calls) -> None:
        self._front = front
        self._calls = calls
        self._address = address
        self._open: dict[Outbox, tuple[str, asyncio.BaseTransport | None]] = {}  # oldest first
        self._ticking: tuple[Text, str] = BLANK, ""
        front.join(self, self._push)

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/screen", table_page(self._front, "screen.html")),
            web.get("/screen/socket", self._socket),
            web.get("/code.svg", self._code),
        ]

    def tick(self, now: float) -> None:
        if self._open and (ticking := (self._front.timer, self._address())) != self._ticking:
            self._ticking = ticking
            self._push()

    def _push(self, *outboxes: Outbox) -> None:
        if listening := outboxes or list(self._open):
            words = self._front.words()
            data = screen_data(self._front, self._address()) | {"lang": words.language.code}
            message = msgspec.json.encode(data if "dark" in data else data | {"host": words(self._calls.line)}).decode()
            for outbox in listening:
                outbox.post(message)

    async def _code(self, request: web.Request) -> web.Response:
        picture = io.BytesIO()
        segno.make_qr(self._address()).save(picture, "svg", border=3, light="white", omitsize=True)
        return web.Response(body=picture.getvalue(), content_type="image/svg+xml")

    def _make_room(self) -> None:
        """Whoever has most loses their oldest."""
        if len(self._open) >= MOST_SCREENS:
            crowded = most_crowded(address for address, _ in self._open.values())
            _, transport = self._open.pop(next(one for one, (address, _) in self._open.items() if address == crowded))
            if transport:
                transport.close()

    async def _socket(self, request: web.Request) -> web.WebSocketResponse:
        talk = Conversation()
        async with talk.open(request):
            await talk.first(Hello)
            self._make_room()
            self._open[talk.outbox] = request.remote or "", request.transport
            try:
                await on_table(self._front, partial(self._push, talk.outbox))
                async for _ in talk.rest(Ping):
                    pass
            finally:
                self._open.pop(talk.outbox, None)
        return talk.socket
