"""The phones' sockets, and their limits."""

import asyncio
import json
from collections import defaultdict
from functools import partial

import msgspec
from aiohttp import WSCloseCode, WSMsgType, web
from msgspec import Struct

from device.front.seats import Front
from device.web.phone.phones import Line, Phones
from device.web.phone.present import PHRASES
from device.web.server import Bucket, Mailbox, most_crowded, on_table

LONGEST_MESSAGE = 2048
MESSAGES_A_SECOND, MESSAGE_BURST = 10, 40
MOST_UNSEATED, MOST_PER_SEAT = 24, 4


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
        self._open: dict[Line, asyncio.BaseTransport | None] = {}  # oldest first
        self._greeted: set[Line] = set()

    def routes(self) -> list[web.RouteDef]:
        return [web.get("/socket", self._socket), web.get("/static/phone-words.js", self._words)]

    async def _words(self, request: web.Request) -> web.Response:
        words = await on_table(self._front, self._front.words)
        phrases = json.dumps({name: words(text) for name, text in PHRASES.items()})
        return web.Response(text=f"export default {phrases};\n", content_type="text/javascript")

    def _make_room(self) -> None:
        """A newcomer is always heard, since it may hold a seat. Whoever has most sockets without one loses theirs:
        those that have had their say first, and one that is asking for a seat last."""
        by_seat: defaultdict[int, list[Line]] = defaultdict(list)
        for line in self._open:
            by_seat[line.seat].append(line)
        unseated = by_seat.pop(0, [])
        spare = [line for lines in by_seat.values() for line in lines[:-MOST_PER_SEAT]]
        if len(unseated) > MOST_UNSEATED:
            crowded = most_crowded(line.address for line in unseated)
            theirs = (line for line in unseated[:-1] if line.address == crowded)
            spare.append(min(theirs, key=lambda line: (self._phones.is_knocking(line), line not in self._greeted)))
        for line in spare:
            if transport := self._open.pop(line):
                transport.close()

    async def _socket(self, request: web.Request) -> web.WebSocketResponse:
        phone = web.WebSocketResponse(heartbeat=10, max_msg_size=LONGEST_MESSAGE, compress=False)
        mailbox = Mailbox()
        line = Line(mailbox.post, request.remote or "")
        sending = asyncio.create_task(mailbox.deliver(phone))
        self._open[line] = request.transport
        self._make_room()
        try:
            await phone.prepare(request)
            await self._converse(phone, line)
        except ConnectionError:
            pass
        except (msgspec.DecodeError, TimeoutError):
            await phone.close(code=WSCloseCode.POLICY_VIOLATION)
        finally:
            self._open.pop(line, None)
            self._greeted.discard(line)
            sending.cancel()
            self._front.call(partial(self._phones.close, line))
        return phone

    async def _converse(self, phone: web.WebSocketResponse, line: Line) -> None:
        """One message at a time goes to the table, so a flood waits here and not in front of the buttons."""
        first = await phone.receive(timeout=10)
        hello = msgspec.json.decode(first.data if first.type is WSMsgType.TEXT else "", type=Hello)
        await on_table(self._front, partial(self._phones.open, line, hello.token))
        self._greeted.add(line)
        self._make_room()
        bucket = Bucket(MESSAGES_A_SECOND, MESSAGE_BURST)
        async for message in phone:
            if message.type is not WSMsgType.TEXT or not bucket.take():
                raise TimeoutError
            match msgspec.json.decode(message.data, type=Join | Reply):
                case Join(seat, name):
                    await on_table(self._front, partial(self._phones.knock, line, seat, name))
                case Reply(turn, ask, values):
                    await on_table(self._front, partial(self._phones.answer, line, turn, ask, values))
