"""`/photo`: a photo is set upright, cut, looked at and kept. For the host, and in a game for any seated phone."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

from aiohttp import web

from device.cards.photo import LARGEST_PHOTO
from device.cards.photo_grid import PhotoGrid
from device.cards.photo_worker import process_photo
from device.front.archive import Archive
from device.front.desk import DeskFront
from device.front.seats import Front
from device.locale.words import refusing, text_of
from device.storage.pictures import key_of
from device.system.errors import InputError
from device.web.phone.door import Door, token_digest
from device.web.pictures import as_set, set_id
from device.web.present import PHRASES
from device.web.server import Handler, on_table
from device.web.wording import not_taken, words_of
from firmware.api.moves import TABLE, Refusal
from firmware.api.text import msg

_STALLED = 15.0  # seconds without a byte


class PhotoRoutes:
    def __init__(
        self, front: Front, desk: DeskFront, archive: Archive, door: Door, is_host: Callable[[web.Request], bool]
    ) -> None:
        self._front = front
        self._desk = desk
        self._archive = archive
        self._door = door
        self._is_host = is_host
        self._cuts: dict[
            int, tuple[str, list[bytes]]
        ] = {}  # by seat, with 0 for the host. Nothing is stored until it is kept
        self._sending: dict[int, asyncio.Task[object] | None] = {}
        self._darkroom = asyncio.Lock()

    def routes(self) -> list[web.RouteDef]:
        handlers = {"": self._upright, "/cut": self._cut, "/keep": self._keep}
        return [web.post(f"/photo{path}", self._guarded(handler)) for path, handler in handlers.items()]

    def _seat(self, token: str) -> int:
        seat = self._door.seat_of(token_digest(token))
        if not (seat and self._front.status().in_play):
            raise Refusal(msg("The game is over.") if seat else msg("Take a seat first."))
        return seat

    def _guarded(self, handler: Callable[[web.Request, int], Awaitable[web.Response]]) -> Handler:
        async def guarded(request: web.Request) -> web.StreamResponse:
            words, token = (
                words_of(self._front, request),
                request.headers.get("Authorization", "").removeprefix("Bearer "),
            )
            if not (token or self._is_host(request)):
                return web.Response(text=words(msg("Sign in again, on the host page.")), status=401)
            try:
                seat = await on_table(self._front, partial(self._seat, token)) if token else 0
                if earlier := self._sending.get(seat):  # a seat sends one photo at a time
                    earlier.cancel()
                self._sending[seat] = asyncio.current_task()
                try:
                    return await handler(request, seat)
                finally:
                    if self._sending.get(seat) is asyncio.current_task():
                        del self._sending[seat]
            except InputError as error:
                return web.Response(text=words(text_of(error)), status=400)
            except Refusal as refusal:
                return web.Response(text=words(refusal.reason), status=403)
            except OSError as error:
                return web.Response(text=words(not_taken(error)), status=507)

        return guarded

    async def _developed(self, request: web.Request, layout: PhotoGrid | None) -> list[bytes]:
        with self._archive.scratch_file() as file:
            size = request.content_length or 0
            with suppress(TimeoutError, web.RequestPayloadError, ConnectionError):
                while size <= LARGEST_PHOTO and (chunk := await asyncio.wait_for(request.content.readany(), _STALLED)):
                    await asyncio.to_thread(file.write, chunk)
                    size = max(size, file.tell())
            if size > LARGEST_PHOTO or not request.content.at_eof():
                raise refusing(PHRASES["too-large"] if size > LARGEST_PHOTO else msg("The photo did not all arrive."))
            async with self._darkroom:
                work = asyncio.ensure_future(asyncio.to_thread(process_photo, file, layout))
                try:
                    return await asyncio.shield(work)
                finally:
                    await asyncio.wait([work])  # even for a page that has given up, there is one process at a time

    async def _upright(self, request: web.Request, seat: int) -> web.Response:
        (photo,) = await self._developed(request, None)
        return web.Response(body=photo, content_type="image/jpeg")

    async def _cut(self, request: web.Request, seat: int) -> web.Response:
        rows, columns = (request.query.get(name, "") for name in ("rows", "columns"))
        if not all(number.isdecimal() and len(number) < 4 for number in (rows, columns)):
            raise refusing(msg("Give the numbers of rows and columns."))
        pictures = await self._developed(
            request, PhotoGrid.parse(int(rows), int(columns), request.query.get("corners", ""))
        )
        keys = list(map(key_of, pictures))
        self._cuts[seat] = set_id(keys), pictures
        return web.Response(body=as_set(zip(keys, pictures, strict=True)), headers={"X-Cut": set_id(keys)})

    async def _keep(self, request: web.Request, seat: int) -> web.Response:
        query, (cut, pictures) = request.query, self._cuts.get(seat, (None, []))
        if cut != query.get("cut", ""):
            raise Refusal(msg("The box no longer has those pictures. Go back, and cut them again."))
        if seat:
            photo, wanted = query.get("photo", ""), await on_table(self._front, partial(self._front.view, TABLE))
            count = next((len(one.cards) for one in wanted.to_photograph if one.key == photo), 0)
            keys = await asyncio.to_thread(self._archive.pictures.keep, pictures[:count], for_a_pack=False)
            await on_table(self._front, partial(self._front.add_photo, photo, keys))
        else:
            game, _, pack = query.get("deck", "").partition("/")
            deck = self._desk.deck(*self._archive.deck(game, pack))
            keys = await asyncio.to_thread(self._archive.pictures.keep, pictures, for_a_pack=True)
            await on_table(self._front, partial(self._desk.give_pictures, deck, keys, query.get("card", "")))
        return web.Response(status=204)
