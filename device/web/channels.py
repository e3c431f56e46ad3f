"""Two ways to carry a page's messages: a WebSocket, or plain requests for a browser that will not open one.

Safari on iOS refuses a WebSocket to a box whose certificate its owner has only clicked through. Over plain requests,
the table's messages are one long response of server-sent events, and each of the page's is a POST to /link.
"""

import asyncio
from contextlib import suppress
from typing import Protocol

from aiohttp import WSCloseCode, WSMsgType, web

from device.web.connections import keep_open

LONGEST_MESSAGE = 2048
_SILENT = 4.0  # seconds. Then a WebSocket is pinged, and has half as long again to reply
_MOST_WAITING = 8  # messages

_Key = tuple[str, str | None, bool]  # the page's random name for it, its address, and whether it has TLS


class Misbehaved(Exception):
    pass


class Channel(Protocol):
    response: web.StreamResponse

    async def open(self) -> None: ...
    async def send(self, message: str) -> None: ...
    async def receive(self) -> str | None:
        """None once the page has gone."""

    async def close(self, *, in_disgrace: bool) -> None: ...


class _WebSocket:
    def __init__(self, request: web.Request) -> None:
        self._request = request
        self._socket = web.WebSocketResponse(heartbeat=_SILENT, max_msg_size=LONGEST_MESSAGE, compress=False)
        self.response: web.StreamResponse = self._socket

    async def open(self) -> None:
        await self._socket.prepare(self._request)

    async def send(self, message: str) -> None:
        await self._socket.send_str(message)

    async def receive(self) -> str | None:
        message = await self._socket.receive()
        if message.type in (WSMsgType.CLOSE, WSMsgType.CLOSING, WSMsgType.CLOSED):
            return None
        if message.type is not WSMsgType.TEXT:
            raise Misbehaved
        return str(message.data)

    async def close(self, *, in_disgrace: bool) -> None:
        if in_disgrace:
            await self._socket.close(code=WSCloseCode.POLICY_VIOLATION)


_INBOXES = web.AppKey("inboxes", dict[_Key, asyncio.Queue[str]])


def _key_of(request: web.Request) -> _Key:
    return request.query.get("link", ""), request.remote, request.secure


class _PlainRequests:
    def __init__(self, request: web.Request) -> None:
        self._request = request
        self._inbox = asyncio.Queue[str](_MOST_WAITING)
        self.response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})

    async def open(self) -> None:
        if self._request.app[_INBOXES].setdefault(_key_of(self._request), self._inbox) is not self._inbox:
            raise web.HTTPConflict
        await self.response.prepare(self._request)
        await self.response.write(b": open\n\n")

    async def send(self, message: str) -> None:
        await self.response.write(f"data: {message}\n\n".encode())

    async def receive(self) -> str | None:
        """A page pings twice a second, so one that is silent for long has gone."""
        keep_open(self._request)
        for _ in range(int(1.5 * _SILENT / 0.25)):
            if self._request.transport is None:
                break
            with suppress(TimeoutError):
                async with asyncio.timeout(0.25):
                    return await self._inbox.get()
        return None

    async def close(self, *, in_disgrace: bool) -> None:
        inboxes, key = self._request.app[_INBOXES], _key_of(self._request)
        if inboxes.get(key) is self._inbox:
            del inboxes[key]


def channel_for(request: web.Request) -> Channel:
    return _PlainRequests(request) if "link" in request.query else _WebSocket(request)


async def _take_message(request: web.Request) -> web.Response:
    message = await request.clone(client_max_size=LONGEST_MESSAGE).read()
    inbox = request.app[_INBOXES].get(_key_of(request))
    if inbox is None or inbox.full():
        raise web.HTTPGone
    inbox.put_nowait(message.decode(errors="replace"))
    return web.Response(status=204)


def take_plain_requests(app: web.Application) -> None:
    app[_INBOXES] = {}
    app.router.add_post("/link", _take_message)
