"""What both web servers share: a thread of their own, and the guards on every request."""

import asyncio
import errno
import ipaddress
import logging
import os
import re
import socket
import ssl
import threading
from collections.abc import Awaitable, Callable, Collection, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from aiohttp import web
from aiohttp.http import HttpProcessingError

from device.system.errors import InputError
from device.web.channels import take_plain_requests
from device.web.connections import Connections
from device.web.limits import RequestLimits

_POLICY = "default-src 'self'; img-src 'self' blob: data:; base-uri 'none'; form-action 'self'"
_HEADERS = {"X-Content-Type-Options": "nosniff", "Referrer-Policy": "same-origin"}

_MOST_WORKERS = 128  # they are started only as they are needed

Handler = Callable[[web.Request], Awaitable[web.StreamResponse]]

logging.getLogger("aiohttp").setLevel(logging.CRITICAL)  # its reports can quote what a phone sent


async def read_form(request: web.Request, most_bytes: int) -> Mapping[str, Any]:
    try:
        return await request.clone(client_max_size=most_bytes).post()
    except (ValueError, LookupError, AssertionError, RuntimeError, HttpProcessingError, web.RequestPayloadError):
        raise InputError("That form could not be read. Go back, and send it again.") from None


def _is_address(host: str) -> bool:
    try:
        ipaddress.ip_address(host)
    except ValueError:
        return False
    return True


def new_app(names: Collection[str], *, framed: bool = False) -> web.Application:
    """A strange Host means DNS rebinding, and a strange Origin means another site's page."""
    limits = RequestLimits()
    known = {name.casefold() for name in (*names, "localhost")}

    @web.middleware
    async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
        if not limits.allows(request.remote):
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
        if (acts or origin) and origin != f"{request.scheme}://{host}":
            raise web.HTTPForbidden(text="That request came from another site.")
        return await handler(request)

    async def add_headers(request: web.Request, response: web.StreamResponse) -> None:
        host = request.headers.get("Host", "")
        policy = [_POLICY, "frame-ancestors 'self'" if framed else "frame-ancestors 'none'"]
        if re.fullmatch(r"[\w.-]+(:\d+)?", host):
            sockets = "wss" if request.secure else "ws"
            policy.append(f"connect-src 'self' {sockets}://{host}")  # older Safari does not count those as 'self'
        response.headers.update(_HEADERS)
        response.headers["Content-Security-Policy"] = "; ".join(policy)
        response.headers.setdefault("Cache-Control", "no-cache" if request.path.startswith("/static/") else "no-store")

    app = web.Application(middlewares=[guard])
    app.on_response_prepare.append(add_headers)
    take_plain_requests(app)
    return app


def listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        if error.errno in (errno.EADDRINUSE, errno.EACCES):
            cause = os.strerror(error.errno)
            raise InputError(f"Port {port} on {host} cannot be used: {cause}. Choose another port.") from None
    except TypeError:  # a name that cannot even be looked up
        pass
    raise InputError(f"{host} is not an address of this computer. 0.0.0.0 stands for all of them.")


class Server:
    def __init__(self, app: web.Application, listener: socket.socket, tls: ssl.SSLContext | None = None) -> None:
        self.app = app
        self._tls = tls
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._run, args=(listener,), name="web", daemon=True)
        self._thread.start()

    def _run(self, listener: socket.socket) -> None:
        """Windows' own loop cannot watch a socket without reading from it."""
        with listener, asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
            runner.run(self._serve(listener))

    async def _serve(self, listener: socket.socket) -> None:
        # A name that is being looked up holds a thread, and the host may have added 40 boxes that are all off.
        asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(_MOST_WORKERS, "worker"))
        runner = web.AppRunner(self.app, access_log=None, shutdown_timeout=0.2)
        await runner.setup()
        assert runner.server is not None
        connections = Connections(runner.server, self._tls)
        accepting = asyncio.create_task(connections.accept_from(listener))
        while not self._stop.is_set():
            await asyncio.sleep(0.25)
            connections.close(only_the_idle=True)
        accepting.cancel()
        await asyncio.wait([accepting])
        listener.close()
        connections.close(only_the_idle=False)
        await runner.cleanup()

    def close(self) -> None:
        self._stop.set()
        self._thread.join(timeout=5)
