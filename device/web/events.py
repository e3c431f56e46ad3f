"""`/events`: cards as they are read, for other programs. The table tells it of none during a game."""

import asyncio
import logging
import secrets
from contextlib import suppress
from pathlib import Path

from aiohttp import web

from device.gateway.table import TableGateway
from device.web.connections import keep_open

TOKEN_FILE = "events.token"
MOST_STREAMS, MOST_BEHIND = 8, 1000
KEEP_ALIVE = 15.0
_SHORTEST_TOKEN = 16

log = logging.getLogger(__name__)


def events_token(data: Path | None) -> str:
    """The one in the data folder, which is made if need be. If that cannot be done, one that nobody knows."""
    token = secrets.token_urlsafe(32)
    if data:
        path = data / TOKEN_FILE
        try:
            path.touch(mode=0o600)
            if len(kept := path.read_text("utf-8-sig", "replace").strip()) >= _SHORTEST_TOKEN:
                return kept
            path.write_text(f"{token}\n", "utf-8")
        except OSError as error:
            log.warning("/events is closed: %s cannot be written: %s.", path, error.strerror)
    return token


class Events:
    def __init__(self, table: TableGateway, token: str) -> None:
        self._table = table
        self._token = token.encode()
        self._streams = 0

    def route(self) -> web.RouteDef:
        return web.get("/events", self._stream, allow_head=False)

    async def _stream(self, request: web.Request) -> web.StreamResponse:
        given = request.query.get("token") or request.headers.get("Authorization", "").partition(" ")[2]
        if not secrets.compare_digest(given.strip().encode(errors="replace"), self._token):
            fix = f"This needs the token in {TOKEN_FILE}, in the data folder. Send: Authorization: Bearer TOKEN"
            raise web.HTTPUnauthorized(text=fix, headers={"WWW-Authenticate": "Bearer"})
        if self._streams >= MOST_STREAMS:
            raise web.HTTPServiceUnavailable(text=f"{MOST_STREAMS} programs are listening already, which is the limit.")
        waiting: asyncio.Queue[str] = asyncio.Queue()
        loop = asyncio.get_running_loop()

        def post(line: str) -> None:
            with suppress(RuntimeError):  # the server has stopped
                loop.call_soon_threadsafe(waiting.put_nowait, line)

        response = web.StreamResponse(headers={"Content-Type": "text/event-stream; charset=utf-8"})
        self._streams += 1
        try:
            await self._table.listen_for_cards(post)
            with suppress(ConnectionError):
                await response.prepare(request)
                await response.write(b": listening\n\n")
                await self._pass_on(request, response, waiting)
        finally:
            self._streams -= 1
            self._table.stop_listening(post)
        return response

    async def _pass_on(self, request: web.Request, response: web.StreamResponse, waiting: asyncio.Queue[str]) -> None:
        quiet = 0.0
        while request.transport and waiting.qsize() < MOST_BEHIND:
            keep_open(request)
            try:
                await response.write(f"data: {await asyncio.wait_for(waiting.get(), 0.5)}\n\n".encode())
            except TimeoutError:
                quiet += 0.5
                if quiet >= KEEP_ALIVE:
                    quiet = 0
                    await response.write(b":\n\n")
