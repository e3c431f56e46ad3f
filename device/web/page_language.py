"""Pages in a language. Each is sent its own words, and no other language's."""

import json
from collections.abc import Mapping

from aiohttp import web

from device.gateway.table import TableGateway
from device.locale.words import Names, Words
from device.web.phrases import PHRASES
from device.web.server import Handler
from device.web.static_files import STATIC, closing_after
from firmware.api.text import Text, Verbatim, msg

_MOST_TAGS = 12


def asked_for(table: TableGateway, request: web.Request) -> str:
    """The first language that we have, of the address's and then the browser's. With none, it is the table's."""
    browser = (part.partition(";")[0] for part in request.headers.get("Accept-Language", "").split(",")[:_MOST_TAGS])
    known = (table.languages.get(tag) for tag in (request.query.get("lang", ""), *browser))
    return next((language.code for language in known if language), "")


def words_of(table: TableGateway, request: web.Request, names: Names | None = None) -> Words:
    return table.words(asked_for(table, request), names)


def not_taken(error: OSError) -> Text:
    return msg("The disk would not take it: {cause}.", cause=Verbatim(str(error.strerror)))


def words_block(words: Words, phrases: Mapping[str, Text] = PHRASES, **more: object) -> str:
    """HTML, for words.js to read."""
    data = json.dumps({name: words(text) for name, text in phrases.items()} | more, ensure_ascii=False)
    return '<script type="application/json" id="words">' + data.replace("<", "\\u003c") + "</script>"


def _page(name: str, words: Words, block: str) -> web.StreamResponse:
    page = (STATIC / name).read_text("utf-8").replace('lang="en"', f'lang="{words.language.code}"', 1)
    return closing_after(web.Response(text=page.replace("</head>", f"{block}\n</head>", 1), content_type="text/html"))


def own_page(table: TableGateway, name: str) -> Handler:
    """One person's."""

    async def handler(request: web.Request) -> web.StreamResponse:
        own = asked_for(table, request)
        words = table.words(own)
        return _page(name, words, words_block(words, own=own, languages=table.languages.names))

    return handler


def table_page(
    table: TableGateway, name: str, phrases: Mapping[str, Text] = PHRASES, *, leads: bool = False
) -> Handler:
    """The whole table's. If it `leads`, a table that is new takes the language of its browser."""

    async def handler(request: web.Request) -> web.StreamResponse:
        if leads and (code := asked_for(table, request)):
            await table.suggest_language(code)
        words = table.words()
        return _page(name, words, words_block(words, phrases))

    return handler
