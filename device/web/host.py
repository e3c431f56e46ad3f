"""The host page. It is given the table's public view and nothing else of a game in play."""

import hmac
from collections.abc import Awaitable, Callable, Mapping
from datetime import date
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from aiohttp import web

from device.activities.cards import Identify, Naming
from device.activities.play import Play
from device.config import Preferences
from device.errors import InputError
from device.history import summary
from device.table import Table
from device.web.charts import charts, title_of
from device.web.host_files import HostFiles, deck_of
from device.web.phones import Phones
from device.web.pin import SIGNED_IN_FOR, Pin
from device.web.server import Handler, on_table
from firmware.games import GAMES
from firmware.packs import tidy
from firmware.protocol import TABLE, Answer

COOKIE = "letterbox_host"
Form = Mapping[str, Any]


def table_now(table: Table, phones: Phones) -> dict[str, Any]:
    activity = table.activity
    session, view = table.session, table.offers.view(TABLE)
    tapped = activity.last if isinstance(activity, Identify) else None
    return {
        "game": session.game.title if session else "",
        "players": len(activity.seats),
        "minutes": int(session.seconds() // 60) if session else 0,
        "phase": view.title if session else "At the menu",
        "in_play": table.in_play,
        "paused": isinstance(activity, Play) and bool(activity.paused),
        "pods": sorted(set(table.panels) - {TABLE}),
        "phones": [(seat, held["name"], seat in table.phones) for seat, held in sorted(phones.seats.items())],
        "troubles": table.troubles(),
        "calls": [(seat, int((table.hardware.now() - at) // 60)) for seat, at in phones.calls.items()],
        "tapped": tapped and (table.store.library.card(tapped).name, tapped.card),
    }


class HostPages:
    def __init__(self, table: Table, phones: Phones, pin: Pin) -> None:
        self._table = table
        self._phones = phones
        self._pin = pin
        self._files = HostFiles(table, phones)
        self._now = partial(table_now, table, phones)
        self._message = ""  # shown once, after a form has been sent

    @cached_property
    def _templates(self) -> Any:
        import jinja2

        return jinja2.Environment(loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"), autoescape=True)

    def _page(self, template: str, status: int = 200, **values: Any) -> web.Response:
        name = self._table.store.settings.preferences.name
        return web.Response(
            text=self._templates.get_template(template).render(box=name, **values),
            status=status,
            content_type="text/html",
        )

    def routes(self) -> list[web.RouteDef]:
        files = self._files
        pages: dict[str, Handler] = {
            "": self._home,
            "/status": self._status,
            "/history.csv": files.history,
            "/cards.csv": files.cards,
            "/cards.pdf": files.print,
            "/backup.zip": files.backup,
        }
        forms: dict[str, Callable[[web.Request], Awaitable[str]]] = {
            "/table": self._on_table(self._command),
            "/settings": self._on_table(self._settings),
            "/naming": self._on_table(self._naming),
            "/name": self._on_table(self._name),
            "/pack": files.upload,
            "/restore": files.restore,
            "/sign-out": self._sign_out,
        }
        return [
            web.post("/host/sign-in", self._sign_in),
            web.get(r"/recap/{game:\d{1,12}}-{key:[0-9a-f]+}", self._recap),
            *(web.get(f"/host{path}", self._behind_pin(page)) for path, page in pages.items()),
            *(web.post(f"/host{path}", self._behind_pin(self._then_home(form))) for path, form in forms.items()),
        ]

    def _behind_pin(self, handler: Handler) -> Handler:
        async def guarded(request: web.Request) -> web.StreamResponse:
            if not self._pin.is_signed_in(request.cookies.get(COOKIE, "")):
                return self._page("sign-in.html", 401)
            try:
                return await handler(request)
            except InputError as error:
                return self._page("sorry.html", 400, message=str(error))
            except web.HTTPRequestEntityTooLarge:
                return self._page(
                    "sorry.html",
                    413,
                    message="That file is over the limit: 5 MB for a pack, 100 MB for a backup.",
                )
            except OSError as error:
                return self._page("sorry.html", 507, message=f"The disk would not take it: {error.strerror}.")

        return guarded

    def _then_home(self, form: Callable[[web.Request], Awaitable[str]]) -> Handler:
        async def handler(request: web.Request) -> web.StreamResponse:
            self._message = await form(request)
            raise web.HTTPSeeOther("/host")

        return handler

    def _on_table(self, work: Callable[[Form], str]) -> Callable[[web.Request], Awaitable[str]]:
        def run(form: Form) -> str:
            done = work(form)
            self._table.touch()
            self._table.refresh()
            return done

        async def handler(request: web.Request) -> str:
            form = await request.clone(client_max_size=4096).post()
            return await on_table(self._table, lambda: run(form))

        return handler

    async def _sign_in(self, request: web.Request) -> web.StreamResponse:
        form = await request.clone(client_max_size=256).post()
        if token := self._pin.sign_in(str(form.get("pin", ""))):
            home = web.HTTPSeeOther("/host")
            home.set_cookie(COOKIE, token, max_age=SIGNED_IN_FOR, path="/host", httponly=True, samesite="Strict")
            raise home
        wait = self._pin.wait()
        message = f"Too many wrong tries. Wait {wait} seconds." if wait else "That is not the PIN."
        return self._page("sign-in.html", 429 if wait else 401, message=message)

    async def _sign_out(self, request: web.Request) -> str:
        self._pin.sign_out(request.cookies[COOKIE])
        return ""

    async def _status(self, request: web.Request) -> web.Response:
        return self._page("status.html", now=await on_table(self._table, self._now))

    async def _home(self, request: web.Request) -> web.Response:
        shelf = self._table.store.library.shelf
        decks = await on_table(
            self._table,
            lambda: [
                (f"{g.name}/{name}", f"{g.title}: {p.title}")
                for g in GAMES.values()
                for name, p in shelf.packs(g.name).items()
            ],
        )
        latest, bars = await self._files.reading(
            lambda store: (store.journal.latest(20), charts(store.journal.finished(), date.today()))
        )
        message, self._message = self._message, ""
        return self._page(
            "host.html",
            message=message,
            now=await on_table(self._table, self._now),
            preferences=self._table.store.settings.preferences,
            games=[game for game in GAMES.values() if game.kinds],
            decks=decks,
            charts=bars,
            past=[
                (
                    summary(game),
                    title_of(game.record["game"]),
                    f"/recap/{game.id}-{self._pin.share_key(game.id)}",
                )
                for game in latest
            ],
        )

    async def _recap(self, request: web.Request) -> web.Response:
        game = int(request.match_info["game"])
        if not hmac.compare_digest(request.match_info["key"], self._pin.share_key(game)):
            raise web.HTTPNotFound
        recap = await self._files.reading(lambda store: store.journal.recap(game))
        if recap is None:
            raise web.HTTPNotFound
        return self._page("recap.html", title=title_of(recap[0]), pages=recap[1])

    def _command(self, form: Form) -> str:
        table, play = self._table, self._table.activity
        match form.get("do"):
            case "answered":
                self._phones.calls.clear()
            case "pause" if isinstance(play, Play) and table.in_play:
                play.answer(Answer(TABLE, "@pause"))
            case "resume" if isinstance(play, Play):
                play.answer(Answer(TABLE, "@resume", ("on",)))
            case "reset":
                table.go(play.abandon() if isinstance(play, Play) else table.context.menu())
                self._phones.reset()
                return "The table is reset, and every seat is free."
            case _:
                raise InputError("That cannot be done just now.")
        return ""

    def _settings(self, form: Form) -> str:
        changes: dict[str, Any] = {}
        for key in Preferences.__struct_fields__:
            default, given = getattr(Preferences(), key), tidy(str(form.get(key, "")))
            if isinstance(default, bool):
                changes[key] = key in form
            elif key in form:
                changes[key] = int(given) if isinstance(default, int) and given.isdecimal() else given
        try:
            self._table.store.settings.prefer(**changes)
        except ValueError as error:
            raise InputError(f"Nothing was changed: {error}.") from None
        return "The settings are saved."

    def _naming(self, form: Form) -> str:
        if self._table.in_play:
            raise InputError("A game is in play. Do this when it is over.")
        self._table.go(Naming(self._table.context, *deck_of(form.get("deck"))))
        return "Tap a card on the box, and type its name here."

    def _name(self, form: Form) -> str:
        activity = self._table.activity
        if not isinstance(activity, Identify) or activity.last is None or activity.last.card != form.get("card"):
            raise InputError("Tap the card on the box first.")
        self._table.store.library.rename(activity.last, str(form.get("name", "")))
        return "Named. Tap the next card."
