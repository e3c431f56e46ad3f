"""The phones' sockets, and their limits."""

import asyncio
import json
from functools import partial

import msgspec
from aiohttp import WSCloseCode, WSMsgType, web
from msgspec import Struct

from device.front.seats import Front
from device.web.phone.phones import Line, Phones
from device.web.phone.present import PHRASES
from device.web.server import Bucket, Mailbox, on_table

LONGEST_MESSAGE = 2048
MESSAGES_A_SECOND, MESSAGE_BURST = 10, 40
MOST_SOCKETS = 48


class Hello(Struct, tag="hello", forbid_unknown_fields=True):
    token: str = ""


class Join(Struct, tag="join", forbid_unknown_fields=True):
    seat: int
    name: str


class Reply(Struct, tag="answer", forbid_unknown_fields=True):
    turn: int
    ask: str
    values: tuple[str, ...] = ()


class Sockets:
    def __init__(self, front: Front, phones: Phones) -> None:
        self._front = front
        self._phones = phones
        self._open = 0

    def routes(self) -> list[web.RouteDef]:
        return [web.get("/socket", self._socket), web.get("/static/phone-words.js", self._words)]

    async def _words(self, request: web.Request) -> web.Response:
        words = await on_table(self._front, self._front.words)
        phrases = json.dumps({name: words(text) for name, text in PHRASES.items()})
        return web.Response(text=f"export default {phrases};\n", content_type="text/javascript")

    async def _socket(self, request: web.Request) -> web.WebSocketResponse:
        if self._open >= MOST_SOCKETS:
            raise web.HTTPServiceUnavailable(text="Too many phones are connected.")
        phone = web.WebSocketResponse(heartbeat=10, max_msg_size=LONGEST_MESSAGE, compress=False)
        mailbox = Mailbox()
        line = Line(mailbox.post, request.remote or "")
        sending = asyncio.create_task(mailbox.deliver(phone))
        self._open += 1
        try:
            await phone.prepare(request)
            await self._converse(phone, line)
        except (msgspec.DecodeError, TimeoutError):
            await phone.close(code=WSCloseCode.POLICY_VIOLATION)
        finally:
            self._open -= 1
            sending.cancel()
            self._front.call(partial(self._phones.close, line))
        return phone

    async def _converse(self, phone: web.WebSocketResponse, line: Line) -> None:
        """One message at a time goes to the table, so a flood waits here and not in front of the buttons."""
        first = await phone.receive(timeout=10)
        hello = msgspec.json.decode(first.data if first.type is WSMsgType.TEXT else "", type=Hello)
        await on_table(self._front, partial(self._phones.open, line, hello.token))
        bucket = Bucket(MESSAGES_A_SECOND, MESSAGE_BURST)
        async for message in phone:
            if message.type is not WSMsgType.TEXT or not bucket.take():
                raise TimeoutError
            match msgspec.json.decode(message.data, type=Join | Reply):
                case Join(seat, name):
                    await on_table(self._front, partial(self._phones.knock, line, seat, name))
                case Reply(turn, ask, values):
                    await on_table(self._front, partial(self._phones.answer, line, turn, ask, values))
