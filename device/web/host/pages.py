"""The host page. It is given the table's public status and nothing else of a game in play."""

from collections.abc import Awaitable, Callable, Mapping
from datetime import date
from functools import cached_property, partial
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from aiohttp import web

from device.core.history import summary
from device.core.roster import ALL_SEATS, LONGEST_PLAYER_NAME
from device.front.archive import Archive
from device.front.desk import DeskFront
from device.front.host import HostFront
from device.front.seats import Front
from device.locale.words import Words, refusing, text_of, worded
from device.system.clock import CLOCK
from device.system.config import Preferences
from device.system.errors import InputError
from device.web.host.charts import charts
from device.web.host.desk import DESK_PHRASES
from device.web.host.files import HostFiles
from device.web.host.pin import SIGNED_IN_FOR, Pin
from device.web.phone.phones import Phones
from device.web.present import PHRASES
from device.web.server import Handler, on_table, read_form
from device.web.wording import not_taken, words_block, words_of
from firmware.api.moves import Refusal
from firmware.api.packs import tidy
from firmware.api.prompts import spots
from firmware.api.text import BLANK, Message, Text, Verbatim, msg, who

COOKIE = "letterbox_host"
Form = Mapping[str, Any]


def _desk_of(game: str, pack: str) -> str:
    return f"/host/cards?{urlencode({'deck': f'{game}/{pack}'})}"


class HostPages:
    def __init__(
        self, front: Front, host: HostFront, desk: DeskFront, archive: Archive, phones: Phones, pin: Pin
    ) -> None:
        self._front = front
        self._host = host
        self._desk = desk
        self._archive = archive
        self._phones = phones
        self._pin = pin
        self._files = HostFiles(front, host, archive)
        self._message = ""  # shown once, after a form has been sent

    @cached_property
    def _templates(self) -> Any:
        import jinja2

        folder = Path(__file__).parents[1] / "templates"
        return jinja2.Environment(loader=jinja2.FileSystemLoader(folder), autoescape=True)

    def _page(self, request: web.Request, template: str, status: int = 200, **values: Any) -> web.Response:
        words: Words = values.pop("words", None) or words_of(self._front, request)

        def t(id: str, **given: Text | int | str) -> str:
            return words(Message(id, tuple((k, Verbatim(v) if isinstance(v, str) else v) for k, v in given.items())))

        def tn(one: str, many: str, n: int) -> str:
            return words(Message(one, (("n", n),), many))

        given = {"box": self._host.preferences.name, "words": words, "t": t, "tn": tn, "text_of": text_of}
        text = self._templates.get_template(template).render(given | values)
        return web.Response(text=text, status=status, content_type="text/html")

    def routes(self, desk_socket: Handler) -> list[web.RouteDef]:
        files = self._files
        pages: dict[str, Handler] = {
            "": self._home,
            "/status": self._status,
            "/cards": self._desk_page,
            "/cards/socket": desk_socket,
            "/history.csv": files.history,
            "/cards.csv": files.cards,
            "/cards.pdf": files.print,
            "/backup.zip": files.backup,
        }
        forms: dict[str, Callable[[web.Request], Awaitable[str]]] = {
            "/table": self._on_table(self._command),
            "/settings": self._on_table(self._settings),
            "/players": self._on_table(self._players),
            "/restore": files.restore,
            "/sign-out": self._sign_out,
        }
        return [
            web.post("/host/pack", self._behind_pin(self._upload)),
            web.post("/host/cards", self._behind_pin(self._new_pack)),
            web.post("/host/sign-in", self._politely(self._sign_in)),
            web.get(r"/recap/{game:\d{1,12}}-{key:[0-9a-f]+}", self._politely(self._recap)),
            *(web.get(f"/host{path}", self._behind_pin(page)) for path, page in pages.items()),
            *(web.post(f"/host{path}", self._behind_pin(self._then_home(form))) for path, form in forms.items()),
        ]

    def _politely(self, handler: Handler) -> Handler:
        async def polite(request: web.Request) -> web.StreamResponse:
            try:
                return await handler(request)
            except (InputError, Refusal) as error:
                status, message = 400, text_of(error)
            except web.HTTPRequestEntityTooLarge:
                status = 413
                message = msg(
                    "That is over the limit: 5 MB for a pack, 100 MB for a backup. `letterbox restore` takes any size."
                )
            except OSError as error:
                status, message = 507, not_taken(error)
            return self._page(request, "sorry.html", status, message=message)

        return polite

    def is_signed_in(self, request: web.Request) -> bool:
        return self._pin.is_signed_in(request.cookies.get(COOKIE, ""))

    def sign_in_page(
        self, request: web.Request, then: str = "/host", message: Text = BLANK, status: int = 401
    ) -> web.Response:
        return self._page(request, "sign-in.html", status, then=then, message=message, locked=bool(self._pin.wait()))

    def _behind_pin(self, handler: Handler) -> Handler:
        async def guarded(request: web.Request) -> web.StreamResponse:
            return await handler(request) if self.is_signed_in(request) else self.sign_in_page(request)

        return self._politely(guarded)

    def _then_home(self, form: Callable[[web.Request], Awaitable[str]]) -> Handler:
        async def handler(request: web.Request) -> web.StreamResponse:
            self._message = await form(request) or self._message
            raise web.HTTPSeeOther("/host")

        return handler

    def _on_table(self, work: Callable[[Form], str]) -> Callable[[web.Request], Awaitable[str]]:
        async def handler(request: web.Request) -> str:
            form = await read_form(request, 8192)
            return await on_table(self._front, partial(work, form))

        return handler

    async def _sign_in(self, request: web.Request) -> web.StreamResponse:
        form = await read_form(request, 1024)
        then = "/box" if form.get("then") == "/box" else "/host"
        if token := self._pin.sign_in(str(form.get("pin", "")), str(form.get("code", ""))):
            home = web.HTTPSeeOther(then)
            home.set_cookie(COOKIE, token, max_age=SIGNED_IN_FOR, httponly=True, samesite="Strict")
            raise home
        wait = self._pin.wait()
        message = msg("Too many wrong tries. Wait {wait} seconds.", wait=wait) if wait else msg("That is not the PIN.")
        return self.sign_in_page(request, then, message, 429 if wait else 401)

    async def _sign_out(self, request: web.Request) -> str:
        self._pin.sign_out(request.cookies[COOKIE])
        return ""

    def _now(self) -> dict[str, Any]:
        front, status, phones = self._front, self._front.status(), self._phones
        return {
            "now": status,
            "phones": [(seat, who(seat), phones.presence.alive(seat)) for seat in sorted(phones.door.seats)],
            "calls": [(seat and who(seat), int((front.now() - at) // 60)) for seat, at in self._phones.calls.items()],
        }

    async def _status(self, request: web.Request) -> web.Response:
        return self._page(request, "status.html", **await on_table(self._front, self._now))

    async def _home(self, request: web.Request) -> web.Response:
        archive, words = self._archive, words_of(self._front, request)

        def title(game: str) -> str:
            return words(archive.title_of(game))

        latest, bars = await self._files.slowly(
            lambda: (archive.latest(20), charts(archive.finished(), title, date.fromtimestamp(CLOCK.now()), words))
        )
        message, self._message = self._message, ""
        return self._page(
            request,
            "host.html",
            message=message,
            preferences=self._host.preferences,
            languages=self._front.languages.names,
            language=self._front.words().language.code,
            seats=ALL_SEATS,
            longest_name=LONGEST_PLAYER_NAME,
            recent=self._host.recent_names(),
            address=self._phones.address(),
            decks=await on_table(self._front, self._host.decks),
            charts=bars,
            past=[(summary(game), title(game.record["game"]), f"/recap/{game.id}-{game.link}") for game in latest],
            **await on_table(self._front, self._now),
        )

    async def _recap(self, request: web.Request) -> web.Response:
        game, key = int(request.match_info["game"]), request.match_info["key"]
        recap = await self._files.slowly(partial(self._archive.recap, game, key))
        if recap is None:
            raise web.HTTPNotFound
        words = words_of(self._front, request, recap.names)
        photographed, title = spots(recap.photos), self._archive.title_of(recap.game)

        def picture_of(own: str, spot: str) -> str:
            return key if self._archive.pictures.has(key := photographed.get(spot, own)) else ""

        return self._page(request, "recap.html", words=words, title=title, pages=recap.pages, picture_of=picture_of)

    async def _desk_page(self, request: web.Request) -> web.Response:
        decks = await on_table(self._front, self._host.decks)
        game, pack = self._files.deck(request.query.get("deck", "/".join(decks[0][:2])))
        deck, (message, self._message) = self._desk.deck(game, pack), (self._message, "")
        return self._page(
            request,
            "desk.html",
            decks=decks,
            game=game,
            pack=pack,
            title=self._archive.title_of(game),
            kinds={} if deck.kit.any_kind else deck.kit.kinds,
            phrases=words_block(words_of(self._front, request), PHRASES | DESK_PHRASES),
            built_in=deck.library.shelf.is_built_in(game, pack),
            message=message,
        )

    async def _new_pack(self, request: web.Request) -> web.Response:
        game, pack = self._files.named_in(await read_form(request, 1024))
        await on_table(self._front, partial(self._desk.make, self._desk.deck(game, pack)))
        raise web.HTTPSeeOther(_desk_of(game, pack))

    async def _upload(self, request: web.Request) -> web.Response:
        file, outcome, waiting = await self._files.upload(request)
        back = _desk_of(file.game, file.pack)
        if isinstance(outcome, str):
            self._message = outcome
            raise web.HTTPSeeOther(back)
        return self._page(request, "preview.html", file=file, preview=outcome, waiting=waiting, back=back)

    def _command(self, form: Form) -> str:
        match form.get("do"):
            case "answered":
                self._phones.answer_calls()
            case "time" if (now := str(form.get("now"))).isdecimal() and len(now) < 15:
                self._host.tell_the_time(int(now) / 1000)
            case "pause" | "resume" as command:
                self._host.pause(command == "pause")
            case "reset":
                self._host.reset()
                return worded(msg("The table is reset, and every seat is free."))
            case _:
                raise refusing(msg("That cannot be done just now."))
        return ""

    def _settings(self, form: Form) -> str:
        changes: dict[str, Any] = {}
        for key in Preferences.__struct_fields__:
            default, given = getattr(Preferences(), key), tidy(str(form.get(key, "")))
            if isinstance(default, bool):
                changes[key] = key in form
            elif key in form:
                changes[key] = (
                    int(given) if isinstance(default, int) and given.isdecimal() and len(given) < 10 else given
                )
        try:
            if changes.get("language") == self._front.words().language.code:
                del changes["language"]
            elif "language" in changes:
                self._front.languages.named(changes["language"])
            self._host.prefer(changes)
        except ValueError as error:
            raise refusing(msg("Nothing was changed: {cause}.", cause=Verbatim(str(error)))) from None
        return worded(msg("The settings are saved."))

    def _players(self, form: Form) -> str:
        """Only what was typed over counts, so a form that was left open undoes no name given since."""
        if form.get("do") == "forget":
            self._host.forget_recent_names()
            return worded(msg("The recent names are forgotten."))
        typed = {seat: str(form[f"seat-{seat}"]) for seat in ALL_SEATS if f"seat-{seat}" in form}
        self._host.name_seats({seat: name for seat, name in typed.items() if name != form.get(f"was-{seat}", "")})
        return worded(msg("The names are saved."))
