"""Connections to the box's one port. Each is counted, and speaks TLS or plain HTTP, as its first byte tells."""

import asyncio
import socket
import ssl
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from aiohttp import web

from device.web import limits
from device.web.limits import most_crowded

_TLS_HANDSHAKE = b"\x16"  # no HTTP request begins so


class _Connection(asyncio.Protocol):
    """It passes everything on to aiohttp's own protocol."""

    def __init__(self, address: str, make_inner: Callable[[], Any], closed: Callable[["_Connection"], None]) -> None:
        self.address = address
        self.heard = time.monotonic()
        self._make_inner = make_inner
        self._closed = closed
        self._inner: Any = None
        self._transport: Any = None

    def begin(self, accepted: socket.socket, tls: ssl.SSLContext | None) -> None:
        def clean_up(_: object) -> None:
            if self._transport is None:
                accepted.close()
                self._closed(self)

        self._beginning = asyncio.create_task(self._begin(accepted, tls))
        self._beginning.add_done_callback(clean_up)

    async def _begin(self, accepted: socket.socket, tls: ssl.SSLContext | None) -> None:
        loop, has_spoken = asyncio.get_running_loop(), asyncio.Event()
        loop.add_reader(accepted, has_spoken.set)
        try:
            await has_spoken.wait()
        finally:
            loop.remove_reader(accepted)
        with suppress(OSError):  # such as a browser that will not have the certificate
            is_tls = accepted.recv(1, socket.MSG_PEEK) == _TLS_HANDSHAKE
            await loop.connect_accepted_socket(lambda: self, accepted, ssl=tls if is_tls else None)

    def abort(self) -> None:
        self._closed(self)
        if self._transport:
            self._transport.abort()
        else:
            self._beginning.cancel()

    def connection_made(self, transport: Any) -> None:
        self._transport = transport
        self._inner = self._make_inner()
        self._inner.connection_made(transport)

    def data_received(self, data: bytes) -> None:
        self.heard = time.monotonic()
        self._inner.data_received(data)

    def pause_writing(self) -> None:
        self._inner.pause_writing()

    def resume_writing(self) -> None:
        self.heard = time.monotonic()
        self._inner.resume_writing()

    def connection_lost(self, error: Exception | None) -> None:
        self._closed(self)
        if self._inner:
            self._inner.connection_lost(error)


class Connections:
    """Limits each address. When all connections are taken, whoever has most makes room."""

    def __init__(self, make_inner: Callable[[], Any], tls: ssl.SSLContext | None) -> None:
        self._make_inner = make_inner
        self._tls = tls
        self._open: set[_Connection] = set()

    async def accept_from(self, listener: socket.socket) -> None:
        listener.setblocking(False)
        while True:
            try:
                accepted, (address, *_) = await asyncio.get_running_loop().sock_accept(listener)
            except OSError:  # it gave up before it was accepted, or there are no files left to open
                await asyncio.sleep(0.05)
            else:
                self._admit(accepted, address)
                await asyncio.sleep(0)  # or a flood of connections would leave no time for anything else

    def _admit(self, accepted: socket.socket, address: str) -> None:
        if sum(one.address == address for one in self._open) >= limits.MOST_PER_ADDRESS:
            accepted.close()
            return
        if len(self._open) >= limits.MOST_CONNECTIONS:
            crowded = most_crowded(one.address for one in self._open)
            min((one for one in self._open if one.address == crowded), key=lambda one: one.heard).abort()
        connection = _Connection(address, self._make_inner, self._open.discard)
        self._open.add(connection)
        connection.begin(accepted, self._tls)

    def close(self, *, only_the_idle: bool) -> None:
        for connection in list(self._open):
            if not only_the_idle or time.monotonic() - connection.heard > limits.IDLE_CONNECTION:
                connection.abort()


def keep_open(request: web.Request) -> None:
    """For a stream, whose listener rightly says nothing."""
    if request.transport and isinstance(connection := request.transport.get_protocol(), _Connection):
        connection.heard = time.monotonic()
