"""The phones' sockets, and their limits."""

import asyncio
from collections import defaultdict
from functools import partial

from aiohttp import web

from device.front.seats import Front
from device.web.messages import Conversation, Id, Message, Reply
from device.web.phone.phones import Line, Phones
from device.web.server import most_crowded, on_table

MOST_UNSEATED, MOST_PER_SEAT = 24, 4


class Hello(Message, tag="hello"):
    token: str = ""
    lang: str = ""


class Join(Message, tag="join"):
    id: Id
    seat: int
    name: str


class Withdraw(Message, tag="withdraw"):
    id: Id


class Sockets:
    def __init__(self, front: Front, phones: Phones) -> None:
        self._front = front
        self._phones = phones
        self._open: dict[Line, asyncio.BaseTransport | None] = {}  # oldest first

    def routes(self) -> list[web.RouteDef]:
        return [web.get("/socket", self._socket)]

    def _make_room(self) -> None:
        """A newcomer is always heard, since it may hold a seat. Whoever has most sockets without one loses theirs:
        those that have had their say first, and one that is asking for a seat last."""
        door = self._phones.door
        seats, knocking = set(door.seats.copy().values()), {knock.key for knock in door.knocks.copy()}
        by_key: defaultdict[str, list[Line]] = defaultdict(list)
        for line in self._open:
            by_key[line.key if line.key in seats else ""].append(line)
        unseated = by_key.pop("", [])
        spare = [line for lines in by_key.values() for line in lines[:-MOST_PER_SEAT]]
        if len(unseated) > MOST_UNSEATED:
            crowded = most_crowded(line.address for line in unseated)
            theirs = (line for line in unseated[:-1] if line.address == crowded)
            spare.append(min(theirs, key=lambda line: (line.key in knocking, not line.key)))
        for line in spare:
            if transport := self._open.pop(line):
                transport.close()

    async def _socket(self, request: web.Request) -> web.WebSocketResponse:
        talk, phones = Conversation(), self._phones
        line = Line(talk.outbox.post, request.remote or "")
        self._open[line] = request.transport
        self._make_room()
        try:
            async with talk.open(request):
                hello = await talk.first(Hello)
                line.language = hello.lang
                await on_table(self._front, partial(phones.open, line, hello.token))
                self._make_room()
                async for message in talk.rest(Join | Withdraw | Reply):
                    match message:
                        case Join(id, seat, name):
                            await on_table(self._front, partial(phones.knock, line, id, seat, name))
                        case Withdraw(id):
                            await on_table(self._front, partial(phones.withdraw, line, id))
                        case Reply():
                            await on_table(self._front, partial(phones.answer, line, message))
        finally:
            self._open.pop(line, None)
            self._front.call(partial(phones.close, line))
        return talk.socket
