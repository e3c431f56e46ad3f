"""What the host's pages share: their templates, the PIN, and saying politely what went wrong."""

from collections.abc import Awaitable, Callable, Mapping
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from aiohttp import web

from device.front.host import HostFront
from device.front.seats import Front
from device.locale.words import Words, text_of
from device.system.errors import InputError
from device.web.host.pin import SIGNED_IN_FOR, Pin
from device.web.server import Handler, on_table, read_form
from device.web.wording import not_taken, words_of
from firmware.api.moves import Refusal
from firmware.api.text import BLANK, Message, Text, Verbatim, msg

COOKIE = "letterbox_host"
Form = Mapping[str, Any]
Deed = Callable[[web.Request], Awaitable[str]]  # returns what to tell


class Site:
    def __init__(self, front: Front, host: HostFront, pin: Pin) -> None:
        self._front = front
        self._host = host
        self._pin = pin
        self._message = ""

    def tell(self, message: str) -> None:
        """On the next page."""
        self._message = message or self._message

    def told(self) -> str:
        message, self._message = self._message, ""
        return message

    @cached_property
    def _templates(self) -> Any:
        import jinja2

        folder = Path(__file__).parents[1] / "templates"
        return jinja2.Environment(loader=jinja2.FileSystemLoader(folder), autoescape=True)

    def page(self, request: web.Request, template: str, status: int = 200, **values: Any) -> web.Response:
        words: Words = values.pop("words", None) or words_of(self._front, request)

        def t(id: str, **given: Text | int | str) -> str:
            return words(Message(id, tuple((k, Verbatim(v) if isinstance(v, str) else v) for k, v in given.items())))

        def tn(one: str, many: str, n: int) -> str:
            return words(Message(one, (("n", n),), many))

        given = {"box": self._host.preferences.name, "words": words, "t": t, "tn": tn, "text_of": text_of}
        text = self._templates.get_template(template).render(given | values)
        return web.Response(text=text, status=status, content_type="text/html")

    def routes(self) -> list[web.RouteDef]:
        return [
            web.post("/host/sign-in", self.politely(self._sign_in)),
            web.post("/host/sign-out", self.then_to("/host", self._sign_out)),
        ]

    @web.middleware
    async def no_dead_ends(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        """A form's address, opened as a page, leads to the host page. Any other dead link gets a page that says so."""
        try:
            return await handler(request)
        except (web.HTTPNotFound, web.HTTPMethodNotAllowed) as dead:
            if request.path == "/host/" or (
                isinstance(dead, web.HTTPMethodNotAllowed) and request.path[:6] == "/host/"
            ):
                raise web.HTTPSeeOther("/host") from None
            message = msg("There is nothing at this address. The link may be mistyped, or belong to another box.")
            return self.page(request, "sorry.html", dead.status, message=message, lost=True)

    def politely(self, handler: Handler) -> Handler:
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
            return self.page(request, "sorry.html", status, message=message)

        return polite

    def is_signed_in(self, request: web.Request) -> bool:
        return self._pin.is_signed_in(request.cookies.get(COOKIE, ""))

    def sign_in_page(
        self, request: web.Request, then: str = "/host", message: Text = BLANK, status: int = 401
    ) -> web.Response:
        return self.page(request, "sign-in.html", status, then=then, message=message, locked=bool(self._pin.wait()))

    def behind_pin(self, handler: Handler) -> Handler:
        async def guarded(request: web.Request) -> web.StreamResponse:
            return (
                await handler(request)
                if self.is_signed_in(request)
                else self.sign_in_page(request, _then(request.path))
            )

        return self.politely(guarded)

    def then_to(self, path: str, deed: Deed) -> Handler:
        async def handler(request: web.Request) -> web.StreamResponse:
            self.tell(await deed(request))
            raise web.HTTPSeeOther(path)

        return self.behind_pin(handler)

    def on_table(self, work: Callable[[Form], str]) -> Deed:
        async def deed(request: web.Request) -> str:
            form = await read_form(request, 8192)
            return await on_table(self._front, partial(work, form))

        return deed

    async def _sign_in(self, request: web.Request) -> web.StreamResponse:
        form = await read_form(request, 1024)
        then = _then(form.get("then"))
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


def _then(wanted: object) -> str:
    return str(wanted) if wanted in ("/box", "/host/floor", "/host/past") else "/host"
