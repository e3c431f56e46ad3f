"""Pictures for pages. Every page fetches all of a game's, in the same sets, so that no request tells a secret."""

import asyncio
import hashlib
import json
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

from aiohttp import web

from device.front.seats import Front
from device.storage.pictures import Pictures
from device.web.server import closing_after, on_table
from firmware.api.packs import PICTURE_KEY
from firmware.api.prompts import Photos

_IN_A_SET = 16
_FOR_GOOD = {"Cache-Control": "private, max-age=31536000, immutable"}  # an address always has the same picture


def as_set(pictures: Iterable[tuple[str, bytes]]) -> bytes:
    """A line of JSON with each one's key and size, and then the files."""
    keys, files = zip(*pictures, strict=True)
    return b"".join((json.dumps(list(zip(keys, map(len, files), strict=True))).encode(), b"\n", *files))


def set_id(keys: Sequence[str]) -> str:
    return hashlib.sha256("".join(keys).encode()).hexdigest()[:24]


@lru_cache(maxsize=1)
def _album(pack: tuple[str, ...], photos: Photos) -> tuple[dict[str, Any], dict[str, tuple[str, ...]]]:
    sets = [*(pack[at : at + _IN_A_SET] for at in range(0, len(pack), _IN_A_SET)), *(keys for _, keys in photos)]
    told = {"sets": list(map(set_id, sets)), "photos": {photo: set_id(keys) for photo, keys in photos}}
    return told, dict(zip(map(set_id, sets), sets, strict=True))


def album_data(front: Front) -> dict[str, Any]:
    """On the table's thread. It is the same for every page."""
    return _album(*front.pictures())[0]


class PictureRoutes:
    def __init__(self, front: Front, pictures: Pictures) -> None:
        self._front = front
        self._pictures = pictures

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get(f"/pictures/{{key:{PICTURE_KEY}}}.jpg", self._one),
            web.get(f"/pictures/{{key:{PICTURE_KEY}}}.set", self._set),
        ]

    async def _one(self, request: web.Request) -> web.StreamResponse:
        if picture := await asyncio.to_thread(self._pictures.read, request.match_info["key"]):
            return web.Response(body=picture, content_type="image/jpeg", headers=_FOR_GOOD)
        raise web.HTTPNotFound

    async def _set(self, request: web.Request) -> web.StreamResponse:
        keys = _album(*await on_table(self._front, self._front.pictures))[1].get(request.match_info["key"])
        if keys is None:
            raise web.HTTPNotFound
        files = await asyncio.to_thread(lambda: list(map(self._pictures.read, keys)))
        body, headers = as_set(zip(keys, files, strict=True)), _FOR_GOOD if all(files) else {}
        return closing_after(web.Response(body=body, content_type="application/octet-stream", headers=headers))
