"""The host page. It is given the table's public status and nothing else of a game in play."""

from functools import partial
from typing import Any
from urllib.parse import urlencode

from aiohttp import web

from device.core.history import when
from device.core.players import ALL_SEATS, LONGEST_PLAYER_NAME
from device.front.archive import Archive
from device.front.desk import DeskFront
from device.front.host import HostFront
from device.front.seats import Front
from device.locale.words import refusing, text_of, worded
from device.system.errors import InputError
from device.web.floor import MOST_BOXES, Floor
from device.web.host.decks import DeckPages
from device.web.host.desk import DESK_PHRASES
from device.web.host.files import HostFiles
from device.web.host.past import PastPages
from device.web.host.settings import LABELS, changes_in
from device.web.host.site import Deed, Form, Site
from device.web.phone.phones import Phones
from device.web.present import PHRASES
from device.web.server import Handler, on_table, read_form
from device.web.wording import words_block, words_of
from firmware.api.text import BLANK, Text, msg, who

HOST_FILES = ("host.css", "host.js", "live.js", "deck.css", "deck.js")


def _desk_of(game: str, pack: str) -> str:
    return f"/host/cards?{urlencode({'deck': f'{game}/{pack}'})}"


class HostPages:
    def __init__(
        self, site: Site, front: Front, host: HostFront, desk: DeskFront, archive: Archive, phones: Phones
    ) -> None:
        self._site = site
        self._front = front
        self._host = host
        self._desk = desk
        self._archive = archive
        self._phones = phones
        self._files = HostFiles(front, host, archive)
        self._past = PastPages(site, front, archive, self._files)
        self._floor = Floor(front, phones.calls)

    def routes(self, desk_socket: Handler) -> list[web.RouteDef]:
        site, files = self._site, self._files
        pages: dict[str, Handler] = {
            "": self._home,
            "/status": self._status,
            "/floor": self._floor_page,
            "/cards": self._desk_page,
            "/cards/socket": desk_socket,
            "/history.csv": files.history,
            "/cards.csv": files.cards,
            "/cards.pdf": files.print,
            "/backup.zip": files.backup,
        }
        forms: dict[str, Deed] = {
            "/table": site.on_table(self._command),
            "/settings": site.on_table(self._settings),
            "/players": site.on_table(self._players),
            "/restore": files.restore,
        }
        return [
            *site.routes(),
            *self._past.routes(),
            *DeckPages(site, self._front, self._archive, files).routes(),
            self._floor.route(),
            web.post("/host/floor", site.behind_pin(self._change_floor)),
            web.post("/host/pack", site.behind_pin(self._upload)),
            web.post("/host/cards", site.behind_pin(self._new_pack)),
            *(web.get(f"/host{path}", site.behind_pin(page)) for path, page in pages.items()),
            *(web.post(f"/host{path}", site.then_to("/host", form)) for path, form in forms.items()),
        ]

    def _now(self) -> dict[str, Any]:
        phones = self._phones
        return {
            "now": self._front.status(),
            "finished": self._host.games_finished(),
            "phones": [(seat, who(seat), phones.presence.alive(seat)) for seat in sorted(phones.door.seats)],
            "calls": [(seat and who(seat), int(seconds // 60)) for seat, seconds in phones.calls.waiting()],
        }

    async def _status(self, request: web.Request) -> web.Response:
        return self._site.page(request, "status.html", **await on_table(self._front, self._now))

    async def _home(self, request: web.Request) -> web.Response:
        now, restored = await on_table(self._front, self._now), self._archive.last_restore()
        return self._site.page(
            request,
            "host.html",
            preferences=self._host.preferences,
            labels=LABELS,
            languages=self._front.languages.names,
            language=self._front.words().language.code,
            seats=ALL_SEATS,
            longest_name=LONGEST_PLAYER_NAME,
            recent=self._host.recent_names(),
            address=self._phones.address(),
            decks=await on_table(self._front, self._host.decks),
            role_decks=await self._files.slowly(self._archive.role_decks),
            restored=restored and (restored[0], when(restored[1])),
            **now,
            **await self._past.listed(request),
            message=self._site.told(),
        )

    async def _floor_page(self, request: web.Request, typed: str = "", fault: Text = BLANK) -> web.Response:
        tables = await on_table(self._front, partial(self._floor.look, words_of(self._front, request).language.code))
        shown = {"tables": tables, "addresses": self._floor.addresses(), "most": MOST_BOXES}
        return self._site.page(request, "floor.html", 400 if fault else 200, typed=typed, fault=fault, **shown)

    async def _change_floor(self, request: web.Request) -> web.Response:
        form = await read_form(request, 8192)
        typed = str(form.get("add", ""))

        def change() -> None:
            addresses = self._floor.with_more(typed.replace(",", " ").replace(";", " ").split())
            self._host.set_floor([address for address in addresses if address != form.get("remove")])

        try:
            await on_table(self._front, change)
        except InputError as error:
            return await self._floor_page(request, typed, text_of(error))
        raise web.HTTPSeeOther("/host/floor")

    async def _desk_page(self, request: web.Request) -> web.Response:
        decks = await on_table(self._front, self._host.decks)
        game, pack = self._files.deck(request.query.get("deck", "/".join(decks[0][:2])))
        deck = self._desk.deck(game, pack)
        return self._site.page(
            request,
            "desk.html",
            decks=decks,
            game=game,
            pack=pack,
            title=self._archive.title_of(game),
            kinds={} if deck.kit.any_kind else deck.kit.kinds,
            phrases=words_block(words_of(self._front, request), PHRASES | DESK_PHRASES),
            built_in=deck.library.pack_files.is_built_in(game, pack),
            message=self._site.told(),
        )

    async def _new_pack(self, request: web.Request) -> web.Response:
        game, pack = self._files.named_in(await read_form(request, 1024))
        await on_table(self._front, partial(self._desk.make, self._desk.deck(game, pack)))
        raise web.HTTPSeeOther(_desk_of(game, pack))

    async def _upload(self, request: web.Request) -> web.Response:
        file, outcome, waiting = await self._files.upload(request)
        back = _desk_of(file.game, file.pack)
        if isinstance(outcome, str):
            self._site.tell(outcome)
            raise web.HTTPSeeOther(back)
        return self._site.page(request, "preview.html", file=file, preview=outcome, waiting=waiting, back=back)

    def _command(self, form: Form) -> str:
        match form.get("do"):
            case "answered":
                self._phones.calls.answer()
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
        changes = changes_in(form)
        if "language" in changes:
            self._front.languages.named(changes["language"])
        self._host.prefer(changes)
        return worded(msg("The settings are saved."))

    def _players(self, form: Form) -> str:
        """Only what was typed over counts, so a form that was left open undoes no name given since."""
        if form.get("do") == "forget":
            self._host.forget_recent_names()
            return worded(msg("The recent names are forgotten."))
        typed = {seat: str(form[f"seat-{seat}"]) for seat in ALL_SEATS if f"seat-{seat}" in form}
        self._host.name_seats({seat: name for seat, name in typed.items() if name != form.get(f"was-{seat}", "")})
        return worded(msg("The names are saved."))
