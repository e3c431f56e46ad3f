"""How much one address may ask of the box, so that no guest can shut out the rest."""

import asyncio
import time
from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any

from aiohttp import web

MOST_CONNECTIONS = 200
MOST_PER_ADDRESS = 60
IDLE_CONNECTION = 180.0  # long enough for a small Pi to make a PDF
REQUESTS_A_SECOND, REQUEST_BURST = 30, 300
_MOST_ADDRESSES = 1000


class RateLimit:
    """Allows a burst, and then a steady rate."""

    def __init__(self, rate: float, burst: float) -> None:
        self._rate, self._burst = rate, burst
        self._level, self._at = burst, time.monotonic()

    def allows(self) -> bool:
        now = time.monotonic()
        self._level, self._at = min(self._burst, self._level + (now - self._at) * self._rate), now
        if self._level < 1:
            return False
        self._level -= 1
        return True


class RequestLimits:
    def __init__(self) -> None:
        self._by_address: dict[str | None, RateLimit] = {}

    def allows(self, address: str | None) -> bool:
        if len(self._by_address) > _MOST_ADDRESSES:
            self._by_address.clear()
        return self._by_address.setdefault(address, RateLimit(REQUESTS_A_SECOND, REQUEST_BURST)).allows()


def most_crowded(addresses: Iterable[str]) -> str:
    return Counter(addresses).most_common(1)[0][0]


class CountedConnection(asyncio.Protocol):
    """Limits each address. When all connections are taken, whoever has most makes room."""

    def __init__(self, inner: Callable[[], Any], open_now: dict["CountedConnection", str]) -> None:
        self._make_inner = inner
        self._open = open_now
        self._inner: Any = None
        self.transport: Any = None
        self.heard = time.monotonic()

    @property
    def is_idle(self) -> bool:
        return time.monotonic() - self.heard > IDLE_CONNECTION

    def connection_made(self, transport: Any) -> None:
        address = (transport.get_extra_info("peername") or ("",))[0]
        if list(self._open.values()).count(address) >= MOST_PER_ADDRESS:
            transport.abort()
            return
        if len(self._open) >= MOST_CONNECTIONS:
            crowded = most_crowded(self._open.values())
            min((one for one, its in self._open.items() if its == crowded), key=lambda one: one.heard).transport.abort()
        self._open[self] = address
        self.transport = transport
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
        if self._open.pop(self, None) is not None:
            self._inner.connection_lost(error)


def keep_open(request: web.Request) -> None:
    """For a stream, whose listener rightly says nothing."""
    if request.transport and isinstance(counted := request.transport.get_protocol(), CountedConnection):
        counted.heard = time.monotonic()
