"""Pages in a language. Each is sent its own words, and no other language's."""

import json
from collections.abc import Mapping

from aiohttp import web

from device.front.seats import Front
from device.locale.words import Names, Words
from device.web.present import PHRASES
from device.web.server import STATIC, Handler, closing_after, on_table
from firmware.api.text import Text, Verbatim, msg

_MOST_TAGS = 12


def asked_for(front: Front, request: web.Request) -> str:
    """The first language that we have, of the address's and then the browser's. With none, it is the table's."""
    browser = (part.partition(";")[0] for part in request.headers.get("Accept-Language", "").split(",")[:_MOST_TAGS])
    known = (front.languages.get(tag) for tag in (request.query.get("lang", ""), *browser))
    return next((language.code for language in known if language), "")


def words_of(front: Front, request: web.Request, names: Names | None = None) -> Words:
    return front.words(names, asked_for(front, request))


def not_taken(error: OSError) -> Text:
    return msg("The disk would not take it: {cause}.", cause=Verbatim(str(error.strerror)))


def words_block(words: Words, phrases: Mapping[str, Text] = PHRASES, **more: object) -> str:
    """HTML, for words.js to read."""
    data = json.dumps({name: words(text) for name, text in phrases.items()} | more, ensure_ascii=False)
    return '<script type="application/json" id="words">' + data.replace("<", "\\u003c") + "</script>"


def _page(name: str, words: Words, block: str) -> web.StreamResponse:
    page = (STATIC / name).read_text("utf-8").replace('lang="en"', f'lang="{words.language.code}"', 1)
    return closing_after(web.Response(text=page.replace("</head>", f"{block}\n</head>", 1), content_type="text/html"))


def own_page(front: Front, name: str) -> Handler:
    """One person's."""

    async def handler(request: web.Request) -> web.StreamResponse:
        words = front.words(language=(own := asked_for(front, request)))
        return _page(name, words, words_block(words, own=own, languages=front.languages.names))

    return handler


def table_page(front: Front, name: str, phrases: Mapping[str, Text] = PHRASES, *, leads: bool = False) -> Handler:
    """The whole table's. If it `leads`, a table that is new takes the language of its browser."""

    async def handler(request: web.Request) -> web.StreamResponse:
        if leads and (code := asked_for(front, request)):
            await on_table(front, lambda: front.suggest_language(code))
        return _page(name, words := front.words(), words_block(words, phrases))

    return handler
