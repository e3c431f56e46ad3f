"""What any browser at the table may have: the phone's socket, the shared screen, and their pictures."""

from collections.abc import Callable

from aiohttp import web

from device.gateway.bundles import ForGuests
from device.web.phone_socket import PhoneSockets
from device.web.photos import PhotoRoutes
from device.web.pictures import PictureRoutes
from device.web.screen_routes import ScreenRoutes
from device.web.static_files import ICON_ROUTE, static_route


def guest_routes(guests: ForGuests, is_host: Callable[[web.Request], bool]) -> list[web.RouteDef]:
    return [
        ICON_ROUTE,
        *map(static_route, ("shared", "phone", "screen")),
        PhoneSockets(guests.phones).route(),
        *ScreenRoutes(guests.table, guests.screen).routes(),
        *PictureRoutes(guests.pictures).routes(),
        *PhotoRoutes(guests.table, guests.pictures, is_host).routes(),
    ]
