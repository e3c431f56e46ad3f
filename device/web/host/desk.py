"""The card desk's socket: each page is sent its pack as a sheet of cards, and sends back changes."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import msgspec
from aiohttp import web

from device.core.activity import Addon
from device.front.archive import Archive
from device.front.desk import DeskFront
from device.front.seats import Front
from device.locale.words import text_of
from device.system.errors import InputError
from device.web.messages import Conversation, Id, Message, Receipt
from device.web.server import on_table
from device.web.turns import Turns
from firmware.api.moves import Refusal
from firmware.api.text import BLANK, Text, Verbatim, msg
from hal.readers.typed import TypedLines

DESK_FILES = ("desk.css", "desk.js", "desk-sheet.js", "keys.js")


def _gaps(*names: str) -> dict[str, Text]:
    """For the page to fill."""
    return {name: Verbatim(f"{{{name}}}") for name in names}


DESK_PHRASES: dict[str, Text] = {
    "photograph": msg("Photograph cards"),
    "none-yet": msg("None yet."),
    "earlier": msg(
        "{when}, before {change}. Cards: {cards}, tags: {tags}.", **_gaps("when", "change", "cards", "tags")
    ),
    "go-back": msg("Go back"),
    "really-go-back": msg("Go back to this list? The pack as it is now is kept too."),
    "number": msg("Number {number}", **_gaps("number")),
    "skipped": msg("skipped"),
    "new-card": msg("a new, numbered card"),
    "tap-first": msg("Tap the card first. What you typed stays."),
    "retake-picture": msg("Retake the picture"),
    "take-picture": msg("Take its picture"),
    "no-sticker": msg("No sticker"),
    "takes-no-sticker": msg("Takes no sticker"),
    "copies": msg("{tag}, and {count} in other copies", **_gaps("tag", "count")),
    "counts": msg("Cards: {cards} · pictures: {pictures} · stickers: {tags}", **_gaps("cards", "pictures", "tags")),
}


class Hello(Message, tag="hello"):
    deck: str
    lang: str = ""


class Do(Message, tag="do"):
    id: Id
    what: str
    card: str = ""
    value: str = ""


class Typed(Message, tag="typed"):
    id: Id
    line: str


@dataclass(eq=False)
class Window:
    post: Callable[[str], None]
    deck: tuple[str, str]
    language: str
    receipt: Receipt | None = None


class Desk(Addon):
    def __init__(
        self,
        front: Front,
        desk: DeskFront,
        archive: Archive,
        is_host: Callable[[web.Request], bool],
        lines: TypedLines | None,
    ) -> None:
        self._front = front
        self._desk = desk
        self._archive = archive
        self._is_host = is_host
        self._lines = lines
        self._turns = Turns(front)
        self._windows: list[Window] = []
        self._taps = 0
        front.join(self, self._push)

    def tick(self, now: float) -> None:
        if self._desk.taps != self._taps:
            self._push()

    def _push(self) -> None:
        self._taps = self._desk.taps
        for window in self._windows:
            words = self._front.words(language=window.language)
            head = {
                "box": "",
                "types": self._lines is not None,
                "receipt": window.receipt and window.receipt.data(words),
            }
            window.post(msgspec.json.encode(head | self._desk.sheet(self._desk.deck(*window.deck), words)).decode())

    def _open(self, window: Window) -> None:
        self._windows.append(window)
        self._push()

    def _take(self, window: Window, message: Do | Typed) -> None:
        def work() -> Text:
            if isinstance(message, Typed):
                if self._lines:
                    self._lines.feed(message.line)
                return BLANK
            try:
                return text_of(self._desk.do(self._desk.deck(*window.deck), message.what, message.card, message.value))
            except InputError as error:
                raise Refusal(text_of(error)) from None

        with self._front.at_once():
            window.receipt = self._turns.once(message.id, work)

    async def socket(self, request: web.Request) -> web.WebSocketResponse:
        talk, on = Conversation(), partial(on_table, self._front)
        async with talk.open(request):
            game, _, pack = (hello := await talk.first(Hello)).deck.partition("/")
            window = Window(talk.outbox.post, self._archive.deck(game, pack), hello.lang)
            try:
                await on(partial(self._open, window))
                async for message in talk.rest(Do | Typed):
                    if not self._is_host(request):
                        break
                    if isinstance(message, Do | Typed):
                        await on(partial(self._take, window, message))
            finally:
                self._front.call(partial(self._windows.remove, window))
        return talk.socket
