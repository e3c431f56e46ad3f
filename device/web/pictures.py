"""`/pictures`: one card's picture, or a set of a game's."""

from aiohttp import web

from device.gateway.pictures import PictureGateway
from device.web.static_files import closing_after
from firmware.api.packs import PICTURE_KEY

_FOR_GOOD = {"Cache-Control": "private, max-age=31536000, immutable"}  # an address always has the same picture


class PictureRoutes:
    def __init__(self, pictures: PictureGateway) -> None:
        self._pictures = pictures

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get(f"/pictures/{{key:{PICTURE_KEY}}}.jpg", self._one),
            web.get(f"/pictures/{{key:{PICTURE_KEY}}}.set", self._set),
        ]

    async def _one(self, request: web.Request) -> web.StreamResponse:
        picture = await self._pictures.read(request.match_info["key"])
        if not picture:
            raise web.HTTPNotFound
        return web.Response(body=picture, content_type="image/jpeg", headers=_FOR_GOOD)

    async def _set(self, request: web.Request) -> web.StreamResponse:
        pictures = await self._pictures.read_set(request.match_info["key"])
        if pictures is None:
            raise web.HTTPNotFound
        headers = _FOR_GOOD if all(pictures.files) else {}
        return closing_after(
            web.Response(body=pictures.packed(), content_type="application/octet-stream", headers=headers)
        )
