"""Every table on one page: what this box tells others without a PIN, and asking those that the owner has added."""

import http.client
import re
import secrets
import threading
import time
from collections.abc import Iterable
from contextlib import closing
from typing import Annotated, NamedTuple
from urllib.parse import urlsplit

import msgspec
from aiohttp import web
from msgspec import Meta, Struct

from device.front.seats import Front
from device.locale.words import refusing
from device.system.config import Network
from device.web.phone.calls import Calls
from device.web.server import on_table
from device.web.wording import asked_for
from firmware.api.text import BLANK, Text, Verbatim, msg

MOST_BOXES = 40
PATIENCE = 4.0  # seconds, for an answer
ASK_EVERY = 2.0
_LARGEST_ANSWER = 65_536
_SILENT = msg("It does not answer.")
Seconds = Annotated[float, Meta(ge=0, le=1e10)]


class Call(Struct, frozen=True):
    seat: int
    seconds: Seconds


class Table(Struct, frozen=True):
    """Boxes of different ages exchange this, so a new field needs a default."""

    id: str  # new at each start. It tells when two addresses are one box
    box: str
    game: str
    phase: str
    seconds: Seconds
    players: Annotated[int, Meta(ge=0, le=1000)]
    troubles: tuple[str, ...]
    calls: tuple[Call, ...]


class Sighting(NamedTuple):
    address: str  # none for this box
    name: str
    table: Table | None
    fault: Text = BLANK

    @property
    def longest_wait(self) -> float:
        return max((call.seconds for call in self.table.calls), default=-1) if self.table else -1


def address_in(typed: str) -> str:
    """As host:port, from anything that a browser shows for a box."""
    try:
        url = urlsplit(typed if "://" in typed else f"http://{typed}")
        host, port = (url.hostname or "").encode("idna").decode(), url.port
        if url.scheme == "http" and re.fullmatch(r"[\w.:-]{1,100}", host) and url.username is None and port != 0:
            return f"{f'[{host}]' if ':' in host else host}:{port or Network().port}"
    except ValueError:
        pass
    raise refusing(
        msg("“{name}” is not a box's address. Give one such as 192.168.1.52:8080.", name=Verbatim(typed[:60]))
    )


def _fetch(address: str, language: str) -> Table | Text:
    """With no proxy and no redirect, so that nobody else is ever asked."""
    try:
        with closing(http.client.HTTPConnection(address, timeout=PATIENCE)) as connection:
            connection.request("GET", f"/status.json?lang={language}")
            answer = connection.getresponse()
            if answer.status == web.HTTPForbidden.status_code:
                return msg("It does not go by that name. Use its address in numbers.")
            return msgspec.json.decode(answer.read(_LARGEST_ANSWER), type=Table)
    except OSError:
        return _SILENT
    except (http.client.HTTPException, ValueError, RecursionError):
        return msg("It answers, but it is no Letterbox, or one that needs an upgrade.")


class _Other:
    """Each is asked on a thread of its own, since even looking up a name can hang."""

    def __init__(self, address: str) -> None:
        self._address = self._name = address
        self._asking: threading.Thread | None = None
        self._asked = float("-inf")
        self._heard: tuple[float, Table | Text] = float("-inf"), BLANK

    def _ask(self, language: str) -> None:
        answer = _fetch(self._address, language)
        self._heard = time.monotonic(), answer

    def look(self, language: str) -> Sighting:
        now, busy = time.monotonic(), self._asking is not None and self._asking.is_alive()
        if not busy and now - self._asked >= ASK_EVERY:
            self._asking, self._asked = threading.Thread(target=self._ask, args=(language,), daemon=True), now
            self._asking.start()
        heard_at, heard = self._heard
        if busy and now - self._asked > PATIENCE:
            heard = _SILENT
        elif self._asked - heard_at > 2 * ASK_EVERY:  # nobody has been looking
            heard = BLANK
        if not isinstance(heard, Table):
            return Sighting(self._address, self._name, None, heard)
        self._name = heard.box
        return Sighting(self._address, heard.box, heard)


class Floor:
    """Other boxes are asked only while someone looks."""

    def __init__(self, front: Front, calls: Calls) -> None:
        self._front = front
        self._calls = calls
        self._id = secrets.token_hex(8)
        self._others: dict[str, _Other] = {}

    def route(self) -> web.RouteDef:
        async def status(request: web.Request) -> web.Response:
            table = await on_table(self._front, lambda: self._own(asked_for(self._front, request)))
            return web.Response(body=msgspec.json.encode(table), content_type="application/json")

        return web.get("/status.json", status)

    def _own(self, language: str) -> Table:
        """Without players' names."""
        now, words = self._front.status(), self._front.words((), language)
        return Table(
            self._id,
            now.box,
            words(now.title),
            words(now.phase) if now.game else "",
            now.seconds,
            len(now.seats),
            words.all(now.troubles),
            tuple(Call(*call) for call in self._calls.waiting()),
        )

    def addresses(self) -> list[str]:
        return self._front.recall("floor", list[str], [])

    def with_more(self, typed: Iterable[str]) -> list[str]:
        addresses = list(dict.fromkeys((*self.addresses(), *map(address_in, typed))))
        if len(addresses) > MOST_BOXES:
            raise refusing(msg("There are {count}, and the limit is {limit}.", count=len(addresses), limit=MOST_BOXES))
        return addresses

    def look(self, language: str) -> list[Sighting]:
        """On the table's thread, which it never holds up. The table that has waited longest for the host is first."""
        self._others = {address: self._others.get(address) or _Other(address) for address in self.addresses()}
        own = self._own(language)
        seen = (Sighting("", own.box, own), *(other.look(language) for other in self._others.values()))
        once: dict[str, Sighting] = {}
        for sighting in seen:
            once.setdefault(sighting.table.id if sighting.table else sighting.address, sighting)
        return sorted(once.values(), key=lambda one: (-one.longest_wait, _in_order(one.name)))


def _in_order(name: str) -> str:
    """Table 2 before Table 10."""
    return re.sub(r"\d+", lambda number: number[0].zfill(8), name.casefold())
