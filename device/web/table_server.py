"""The routes of a real table: phones, the shared screen, the host page and metrics. docs/cafe.md lists them."""

from collections.abc import Collection

from aiohttp import web

from device.gateway.bundles import ForGuests, ForTheBoxPage, ForTheHost
from device.web.box_routes import BoxRoutes
from device.web.events import Events
from device.web.guest_routes import guest_routes
from device.web.host.all_tables import AllTables, report_route
from device.web.host.card_desk_pages import CardDeskPages
from device.web.host.home import HomePage
from device.web.host.past_games import PastGames
from device.web.host.role_deck_pages import RoleDeckPages
from device.web.host.site import Site
from device.web.metrics import metrics_route
from device.web.page_language import own_page
from device.web.secure import tls_for_the_pin
from device.web.server import new_app
from device.web.static_files import static_route


def table_app(
    guests: ForGuests, host: ForTheHost, box: ForTheBoxPage | None, names: Collection[str], events_token: str
) -> web.Application:
    site = Site(guests.table, host.host)
    past_games = PastGames(site, host.history, guests.pictures)
    app = new_app(names)
    app.middlewares.extend([tls_for_the_pin, site.no_dead_ends])
    app.add_routes(
        [
            web.get("/", own_page(guests.table, "phone/phone.html")),
            *guest_routes(guests, site.is_signed_in),
            static_route("host"),
            *site.routes(),
            *HomePage(site, guests.table, host, past_games).routes(),
            *past_games.routes(),
            *CardDeskPages(site, host).routes(),
            *RoleDeckPages(site, host.role_decks).routes(),
            *AllTables(site, guests.table, host.host).routes(),
            report_route(guests.table),
            metrics_route(guests.table),
            Events(guests.table, events_token).route(),
        ]
    )
    if box:
        app.add_routes(BoxRoutes(guests.table, box, site).routes())
    return app
