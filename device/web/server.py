"""What both web servers share: a thread of their own, the guards, and the way to the table's thread."""

import asyncio
import errno
import ipaddress
import logging
import os
import re
import socket
import threading
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Collection, Iterable, Mapping
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from typing import Any, Protocol, TypeVar

from aiohttp import web
from aiohttp.http import HttpProcessingError

from device.panels.icons import FALLBACK, svg_path
from device.system.errors import InputError

STATIC = Path(__file__).parent / "static"
BOARD_FILES = ("base.css", "dom.js", "board.js", "album.js", "zoom.js")
MOST_CONNECTIONS = 200
MOST_PER_ADDRESS = 60
IDLE_CONNECTION = 180.0  # long enough for a small Pi to make a PDF
REQUESTS_A_SECOND, REQUEST_BURST = 30, 300
_POLICY = "default-src 'self'; img-src 'self' blob: data:; base-uri 'none'; form-action 'self'"
_HEADERS = {
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}
Result = TypeVar("Result")
Handler = Callable[[web.Request], Awaitable[web.StreamResponse]]

logging.getLogger("aiohttp").setLevel(logging.CRITICAL)  # its reports can quote what a phone sent


class Bucket:
    """Allows a burst, and then a steady rate."""

    def __init__(self, rate: float, burst: float) -> None:
        self._rate, self._burst = rate, burst
        self._level, self._at = burst, time.monotonic()

    def take(self) -> bool:
        now = time.monotonic()
        self._level, self._at = min(self._burst, self._level + (now - self._at) * self._rate), now
        if self._level < 1:
            return False
        self._level -= 1
        return True


class Caller(Protocol):
    def call(self, work: Callable[[], Result]) -> "Future[Result]": ...


async def on_table(front: Caller, work: Callable[[], Result]) -> Result:
    """Run something on the thread that owns the state, and wait for its result."""
    return await asyncio.wrap_future(front.call(work))


async def read_form(request: web.Request, most_bytes: int) -> Mapping[str, Any]:
    try:
        return await request.clone(client_max_size=most_bytes).post()
    except (ValueError, LookupError, AssertionError, RuntimeError, HttpProcessingError, web.RequestPayloadError):
        raise InputError("That form could not be read. Go back, and send it again.") from None


def most_crowded(addresses: Iterable[str]) -> str:
    return Counter(addresses).most_common(1)[0][0]


class Outbox:
    """Holds only the latest message for one socket, so a stalled reader costs nothing and delays nobody."""

    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._ready = asyncio.Event()
        self.latest = ""

    def post(self, message: str) -> None:
        """From any thread."""
        if message != self.latest:
            self.latest = message
            with suppress(RuntimeError):  # the server has stopped
                self._loop.call_soon_threadsafe(self._ready.set)

    async def deliver(self, to: web.WebSocketResponse) -> None:
        with suppress(ConnectionError):
            while True:
                await self._ready.wait()
                self._ready.clear()
                await to.send_str(self.latest)


def closing_after(response: web.StreamResponse) -> web.StreamResponse:
    """For a page's files. A phone that is back on the Wi-Fi would try each idle connection, dead as it is, first."""
    response.force_close()
    return response


def _is_address(host: str) -> bool:
    try:
        ipaddress.ip_address(host)
    except ValueError:
        return False
    return True


def new_app(names: Collection[str], most_bytes: int = 4096, *, framed: bool = False) -> web.Application:
    """A strange Host means DNS rebinding, and a strange Origin means another site's page."""
    buckets: dict[str | None, Bucket] = {}
    known = {name.casefold() for name in (*names, "localhost")}

    @web.middleware
    async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
        if len(buckets) > 1000:
            buckets.clear()
        if not buckets.setdefault(request.remote, Bucket(REQUESTS_A_SECOND, REQUEST_BURST)).take():
            await asyncio.sleep(1)
            raise web.HTTPTooManyRequests(text="Too many requests. Wait a moment.")
        host = request.headers.get("Host", "")
        name = (host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]).casefold()
        if not (name in known or _is_address(name)):
            raise web.HTTPForbidden(
                text="The box does not go by that name. Use its address, or add the name to network.names."
            )
        acts = request.method not in ("GET", "HEAD") or "Upgrade" in request.headers
        origin = request.headers.get("Origin")
        if (acts or origin) and origin != f"http://{host}":
            raise web.HTTPForbidden(text="That request came from another site.")
        return await handler(request)

    async def add_headers(request: web.Request, response: web.StreamResponse) -> None:
        host = request.headers.get("Host", "")
        sockets = f"; connect-src 'self' ws://{host}"  # older Safari does not count ws: as 'self'
        response.headers.update(_HEADERS)
        policy = _POLICY + ("; frame-ancestors 'self'" if framed else "; frame-ancestors 'none'")
        response.headers["Content-Security-Policy"] = policy + sockets * bool(re.fullmatch(r"[\w.-]+(:\d+)?", host))
        response.headers.setdefault("Cache-Control", "no-cache" if request.path.startswith("/static/") else "no-store")

    async def icon(request: web.Request) -> web.StreamResponse:
        path = svg_path(request.match_info["name"]) or svg_path(FALLBACK)
        assert path is not None
        headers = {"Content-Type": "image/svg+xml", "Cache-Control": "max-age=86400"}
        return closing_after(web.Response(body=path.read_bytes(), headers=headers))

    app = web.Application(middlewares=[guard], client_max_size=most_bytes)
    app.on_response_prepare.append(add_headers)
    app.router.add_get("/icon/{name}.svg", icon)
    return app


def _serving(name: str) -> Handler:
    """The type is stated, since Windows may have been told that a script is plain text."""

    async def handler(request: web.Request) -> web.StreamResponse:
        kind = {".js": "javascript", ".css": "css"}[Path(name).suffix]
        return closing_after(web.FileResponse(STATIC / name, headers={"Content-Type": f"text/{kind}; charset=utf-8"}))

    return handler


def add_files(app: web.Application, home: Handler, *files: str) -> None:
    """By name, so that a real table never serves any part of the virtual one."""
    app.router.add_get("/", home)
    for name in files:
        app.router.add_get(f"/static/{name}", _serving(name))


class _Counted(asyncio.Protocol):
    """Limits each address. When all are taken, whoever has most makes room. Drops a connection that falls silent."""

    def __init__(self, inner: Callable[[], Any], open_now: dict["_Counted", str]) -> None:
        self._make_inner = inner
        self._open = open_now
        self._inner: Any = None
        self.transport: Any = None
        self.heard = time.monotonic()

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
    if request.transport and isinstance(counted := request.transport.get_protocol(), _Counted):
        counted.heard = time.monotonic()


class Server:
    def __init__(self, app: web.Application, host: str, port: int) -> None:
        try:
            listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
        except (OSError, TypeError) as error:
            if getattr(error, "errno", None) not in (errno.EADDRINUSE, errno.EACCES):
                raise InputError(
                    f"{host} is not an address of this computer. 0.0.0.0 stands for all of them."
                ) from None
            cause = os.strerror(getattr(error, "errno", 0))
            raise InputError(f"Port {port} on {host} cannot be used: {cause}. Choose another port.") from None
        self.port: int = listener.getsockname()[1]
        self._stop = threading.Event()
        self._thread = threading.Thread(target=lambda: asyncio.run(self._serve(app, listener)), name="web", daemon=True)
        self._thread.start()

    async def _serve(self, app: web.Application, listener: socket.socket) -> None:
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.2)
        await runner.setup()
        assert runner.server is not None
        open_now: dict[_Counted, str] = {}
        inner = runner.server
        server = await asyncio.get_running_loop().create_server(lambda: _Counted(inner, open_now), sock=listener)
        while not self._stop.is_set():
            await asyncio.sleep(0.25)
            for connection in list(open_now):
                if self._stop.is_set() or time.monotonic() - connection.heard > IDLE_CONNECTION:
                    connection.transport.abort()
        server.close()
        await runner.cleanup()

    def close(self) -> None:
        self._stop.set()
        self._thread.join(timeout=5)
