"""What every page's socket has in common."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

import msgspec
from aiohttp import web

from device.gateway.sockets import SocketGateway
from device.protocol import Connection
from device.protocol.from_pages import Ping
from device.system.errors import InputError
from device.web.channels import Misbehaved, channel_for
from device.web.limits import RateLimit

MESSAGES_A_SECOND, MESSAGE_BURST = 20, 60
_TO_SAY_HELLO = 10.0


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

    async def deliver(self, send: Callable[[str], Awaitable[None]]) -> None:
        with suppress(ConnectionError):
            while True:
                await self._ready.wait()
                self._ready.clear()
                await send(self._latest)


class PageSocket:
    """Passes one page's messages to the table, and the table's to the page."""

    def __init__(self, request: web.Request, gateway: SocketGateway[Any, Any], hello: Any, requests: Any) -> None:
        """`hello` is the type of its first message, and `requests` that of the rest."""
        self._request = request
        self._gateway = gateway
        self._hello = msgspec.json.Decoder(hello)
        self._requests = msgspec.json.Decoder(requests | Ping)
        self._channel = channel_for(request)
        self._outbox = Outbox()
        self.connection = Connection(self._outbox.post, request.remote or "")

    def cut_off(self) -> None:
        if self._request.transport:
            self._request.transport.close()

    async def serve(
        self, *, greeted: Callable[[], None] = lambda: None, may_go_on: Callable[[], bool] = lambda: True
    ) -> web.StreamResponse:
        """Until either end closes it. A page that talks nonsense, or too much, is cut off."""
        sending, in_disgrace = None, False
        try:
            await self._channel.open()
            sending = asyncio.create_task(self._outbox.deliver(self._channel.send))
            async with asyncio.timeout(_TO_SAY_HELLO):
                hello = await self._channel.receive()
            await self._gateway.open(self.connection, self._hello.decode(hello or ""))
            greeted()
            await self._pass_on(may_go_on)
        except ConnectionError:
            pass
        except (Misbehaved, msgspec.DecodeError, InputError, TimeoutError):
            in_disgrace = True
        finally:
            if sending:
                sending.cancel()
            self._gateway.close(self.connection)
            await self._channel.close(in_disgrace=in_disgrace)
        return self._channel.response

    async def _pass_on(self, may_go_on: Callable[[], bool]) -> None:
        """One at a time, so that a flood waits here and not in front of the buttons."""
        limit = RateLimit(MESSAGES_A_SECOND, MESSAGE_BURST)
        while (message := await self._channel.receive()) is not None:
            if not limit.allows():
                raise Misbehaved
            request = self._requests.decode(message)
            if not may_go_on():
                return
            if isinstance(request, Ping):
                await self._channel.send("{}")
            else:
                await self._gateway.receive(self.connection, request)
