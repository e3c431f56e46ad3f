"""Past games: their list, their charts and their recaps."""

from datetime import date
from functools import partial
from typing import Any

from aiohttp import web

from device.core.history import summary, when
from device.front.archive import Archive
from device.front.seats import Front
from device.system.clock import CLOCK
from device.web.host.charts import charts
from device.web.host.files import HostFiles
from device.web.host.site import Site
from device.web.wording import words_of
from firmware.api.prompts import spots

ON_A_PAGE = 20


class PastPages:
    def __init__(self, site: Site, front: Front, archive: Archive, files: HostFiles) -> None:
        self._site = site
        self._front = front
        self._archive = archive
        self._files = files

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/host/past", self._site.behind_pin(self._page)),
            web.get(r"/recap/{game:\d{1,12}}-{key:[0-9a-f]+}", self._site.politely(self._recap)),
        ]

    async def listed(self, request: web.Request) -> dict[str, Any]:
        """The newest, with the charts. Or those `before` a game's number, or from a `day` back."""
        archive, words = self._archive, words_of(self._front, request)
        given, day = request.query.get("before", ""), request.query.get("day", "")
        before = int(given) if given.isdecimal() and len(given) < 13 else 0

        def title(game: str) -> str:
            return words(archive.title_of(game))

        def read() -> dict[str, Any]:
            last = before or (
                day and 1 + max((p.id for p in archive.finished() if when(p.started)[:10] <= day), default=0)
            )
            games, more = archive.latest(ON_A_PAGE, last or 0)
            return {
                "past": [
                    (summary(game), title(game.record["game"]), f"/recap/{game.id}-{game.link}") for game in games
                ],
                "older": more,
                "newest": not last,
                "charts": {} if last else charts(archive.finished(), title, date.fromtimestamp(CLOCK.now()), words),
            }

        return await self._files.slowly(read)

    async def _page(self, request: web.Request) -> web.Response:
        return self._site.page(request, "past.html", **await self.listed(request))

    async def _recap(self, request: web.Request) -> web.Response:
        game, key = int(request.match_info["game"]), request.match_info["key"]
        recap = await self._files.slowly(partial(self._archive.recap, game, key))
        if recap is None:
            raise web.HTTPNotFound
        words, photographed = words_of(self._front, request, recap.names), spots(recap.photos)

        def picture_of(own: str, spot: str) -> str:
            return key if self._archive.pictures.has(key := photographed.get(spot, own)) else ""

        shown: dict[str, Any] = {"title": recap.title, "started": when(recap.started), "pages": recap.pages}
        return self._site.page(request, "recap.html", words=words, picture_of=picture_of, **shown)
