"""What every page's socket has in common."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import msgspec
from aiohttp import WSCloseCode, WSMsgType, web

from device.gateway.sockets import SocketGateway
from device.protocol import Connection
from device.protocol.from_pages import Ping
from device.system.errors import InputError
from device.web.limits import RateLimit

LONGEST_MESSAGE = 2048
MESSAGES_A_SECOND, MESSAGE_BURST = 20, 60
_SILENT = 4.0  # seconds. Then it is pinged, and has half as long again to reply
_TO_SAY_HELLO = 10.0


class _Misbehaved(Exception):
    pass


class Outbox:
    """Holds only the latest message for one socket, so a stalled reader costs nothing and delays nobody."""

    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._ready = asyncio.Event()
        self._latest = ""

    def post(self, message: str) -> None:
        """From any thread."""
        if message != self._latest:
            self._latest = message
            with suppress(RuntimeError):  # the server has stopped
                self._loop.call_soon_threadsafe(self._ready.set)

    async def deliver(self, to: web.WebSocketResponse) -> None:
        with suppress(ConnectionError):
            while True:
                await self._ready.wait()
                self._ready.clear()
                await to.send_str(self._latest)


class PageSocket:
    """Passes one page's messages to the table, and the table's to the page."""

    def __init__(self, request: web.Request, gateway: SocketGateway[Any, Any], hello: Any, requests: Any) -> None:
        """`hello` is the type of its first message, and `requests` that of the rest."""
        self._request = request
        self._gateway = gateway
        self._hello = msgspec.json.Decoder(hello)
        self._requests = msgspec.json.Decoder(requests | Ping)
        self._socket = web.WebSocketResponse(heartbeat=_SILENT, max_msg_size=LONGEST_MESSAGE, compress=False)
        self._outbox = Outbox()
        self.connection = Connection(self._outbox.post, request.remote or "")

    def cut_off(self) -> None:
        if self._request.transport:
            self._request.transport.close()

    async def serve(
        self, *, greeted: Callable[[], None] = lambda: None, may_go_on: Callable[[], bool] = lambda: True
    ) -> web.WebSocketResponse:
        """Until either end closes it. A page that talks nonsense, or too much, is cut off."""
        await self._socket.prepare(self._request)
        sending = asyncio.create_task(self._outbox.deliver(self._socket))
        try:
            first = await self._socket.receive(timeout=_TO_SAY_HELLO)
            if first.type is not WSMsgType.TEXT:
                raise _Misbehaved
            await self._gateway.open(self.connection, self._hello.decode(first.data))
            greeted()
            await self._pass_on(may_go_on)
        except ConnectionError:
            pass
        except (_Misbehaved, msgspec.DecodeError, InputError, TimeoutError):
            await self._socket.close(code=WSCloseCode.POLICY_VIOLATION)
        finally:
            sending.cancel()
            self._gateway.close(self.connection)
        return self._socket

    async def _pass_on(self, may_go_on: Callable[[], bool]) -> None:
        """One at a time, so that a flood waits here and not in front of the buttons."""
        limit = RateLimit(MESSAGES_A_SECOND, MESSAGE_BURST)
        async for message in self._socket:
            if message.type is not WSMsgType.TEXT or not limit.allows():
                raise _Misbehaved
            request = self._requests.decode(message.data)
            if not may_go_on():
                return
            if isinstance(request, Ping):
                await self._socket.send_str("{}")
            else:
                await self._gateway.receive(self.connection, request)
