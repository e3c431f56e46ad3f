"""What any browser at the table may have: the phone's page, the shared screen, and their pictures."""

from collections.abc import Callable

from aiohttp import web

from device.front.archive import Archive
from device.front.desk import DeskFront
from device.front.seats import Front
from device.web.phone.phones import Phones
from device.web.phone.sockets import Sockets
from device.web.photos import PhotoRoutes
from device.web.pictures import PictureRoutes
from device.web.screen import SCREEN_FILES, Screens
from device.web.server import BOARD_FILES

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
    "words.js",
    "phone.js",
)
GUEST_FILES = (*PHONE_FILES, *SCREEN_FILES)


class Guests:
    def __init__(self, front: Front, desk: DeskFront, archive: Archive, address: Callable[[], str]) -> None:
        """With no address, nobody is invited to join."""
        self.phones = Phones(front, address)
        self.front, self._desk, self._archive, self._address = front, desk, archive, address

    def routes(self, is_host: Callable[[web.Request], bool]) -> list[web.RouteDef]:
        """For one server."""
        front = self.front
        return [
            *Sockets(front, self.phones).routes(),
            *Screens(front, self._address, self.phones.calls).routes(),
            *PictureRoutes(front, self._archive.pictures).routes(),
            *PhotoRoutes(front, self._desk, self._archive, self.phones.door, is_host).routes(),
        ]
