"""What any browser at the table may have: the phone's page, the shared screen, and their pictures."""

import json
from collections.abc import Callable, Mapping
from functools import partial

from aiohttp import web

from device.front.archive import Archive
from device.front.desk import DeskFront
from device.front.seats import Front
from device.web.phone.phones import Phones
from device.web.phone.sockets import Sockets
from device.web.photos import PhotoRoutes
from device.web.pictures import PictureRoutes
from device.web.present import PHRASES
from device.web.screen import SCREEN_FILES, Screens
from device.web.server import BOARD_FILES, closing_after
from firmware.api.text import Text

PHONE_FILES = (
    *BOARD_FILES,
    "panel.css",
    "camera.css",
    "camera.js",
    "link.js",
    "walk.js",
    "asker.js",
    "peek.js",
    "view.js",
    "phone.js",
)
GUEST_FILES = (*PHONE_FILES, *SCREEN_FILES)


class Guests:
    def __init__(self, front: Front, desk: DeskFront, archive: Archive, address: Callable[[], str]) -> None:
        """With no address, nobody is invited to join."""
        self.phones = Phones(front, address)
        self._front, self._desk, self._archive, self._address = front, desk, archive, address

    def routes(
        self, is_host: Callable[[web.Request], bool], phrases: Mapping[str, Text] = PHRASES
    ) -> list[web.RouteDef]:
        """For one server."""
        front = self._front
        return [
            *Sockets(front, self.phones).routes(),
            *Screens(front, self._address).routes(),
            *PictureRoutes(front, self._archive.pictures).routes(),
            *PhotoRoutes(front, self._desk, self._archive, self.phones.door, is_host).routes(),
            web.get("/static/words.js", partial(self._words, phrases)),
        ]

    async def _words(self, phrases: Mapping[str, Text], request: web.Request) -> web.StreamResponse:
        words = self._front.words()
        told = json.dumps({name: words(text) for name, text in phrases.items()})
        return closing_after(web.Response(text=f"export default {told};\n", content_type="text/javascript"))
