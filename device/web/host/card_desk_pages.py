"""`/host/cards`: the card desk, its socket, and a pack's uploads and downloads."""

import secrets
from collections.abc import Mapping
from urllib.parse import urlencode

from aiohttp import web

from device.gateway.bundles import ForTheHost
from device.gateway.packs import LARGEST_UPLOAD, Preview, UploadedFile
from device.locale.words import refusing
from device.protocol.from_pages import DeskHello, DeskRequest
from device.web.host.files import chosen_file, download
from device.web.host.site import Site
from device.web.page_language import words_block
from device.web.phrases import DESK_PHRASES, PHRASES
from device.web.server import read_form
from device.web.sockets import PageSocket
from firmware.api.text import msg


def _address_of(game: str, pack: str) -> str:
    return f"/host/cards?{urlencode({'deck': f'{game}/{pack}'})}"


def _pack_in_address(request: web.Request) -> tuple[str, str]:
    """Owners keep these addresses, so the name of the parameter stays as it was released."""
    game, _, pack = request.query.get("deck", "").partition("/")
    return game, pack


def _pack_in_form(form: Mapping[str, object]) -> tuple[str, str]:
    return str(form.get("game", "")).strip(), str(form.get("pack", "")).strip()


class CardDeskPages:
    def __init__(self, site: Site, gateways: ForTheHost) -> None:
        self._site = site
        self._host = gateways.host
        self._desk = gateways.desk
        self._packs = gateways.packs
        self._waiting: dict[str, tuple[UploadedFile, Preview]] = {}  # the one upload that waits for a yes, by its key

    def routes(self) -> list[web.RouteDef]:
        behind_pin = self._site.behind_pin
        return [
            web.get("/host/cards", behind_pin(self._page)),
            web.post("/host/cards", behind_pin(self._new_pack)),
            web.get("/host/cards/socket", behind_pin(self._socket)),
            web.get("/host/cards.csv", behind_pin(self._list)),
            web.get("/host/cards.pdf", behind_pin(self._print)),
            web.post("/host/pack", behind_pin(self._upload)),
        ]

    async def _page(self, request: web.Request) -> web.Response:
        packs = (await self._host.overview()).packs
        game, pack = _pack_in_address(request) if "deck" in request.query else packs[0][:2]
        return self._site.page(
            request,
            "card-desk.html",
            packs=packs,
            game=game,
            pack=pack,
            facts=await self._host.pack_facts(game, pack),
            phrases=words_block(self._site.words(request), PHRASES | DESK_PHRASES),
            message=self._site.told(),
        )

    async def _socket(self, request: web.Request) -> web.StreamResponse:
        socket = PageSocket(request, self._desk, DeskHello, DeskRequest)
        return await socket.serve(may_go_on=lambda: self._site.is_signed_in(request))

    async def _new_pack(self, request: web.Request) -> web.Response:
        game, pack = _pack_in_form(await read_form(request, 1024))
        await self._host.make_pack(game, pack)
        raise web.HTTPSeeOther(_address_of(game, pack))

    async def _list(self, request: web.Request) -> web.Response:
        game, pack = _pack_in_address(request)
        return download(f"{game}-{pack}.csv", await self._packs.as_csv(game, pack), "text/csv")

    async def _print(self, request: web.Request) -> web.Response:
        game, pack = _pack_in_address(request)
        paper = "letter" if request.query.get("paper") == "letter" else "a4"
        pdf = await self._packs.as_pdf(game, pack, paper, self._site.words(request).language.code)
        return download(f"{game}-{pack}.pdf", pdf, "application/pdf")

    async def _upload(self, request: web.Request) -> web.Response:
        form, agreed = await read_form(request, LARGEST_UPLOAD), None
        if "waiting" in form:
            if str(form["waiting"]) not in self._waiting:
                raise refusing(msg("That upload is no longer waiting: it is done, or another has taken its place."))
            file, agreed = self._waiting.pop(str(form["waiting"]))
        else:
            game, pack = _pack_in_form(form)
            await self._packs.check(game, pack)
            field = chosen_file(form.get("file"))
            with field.file:
                file = UploadedFile(
                    game, pack, field.filename, field.file.read(), str(form.get("encoding", "")).strip()
                )
        outcome = await self._packs.upload(file, keep_the_rest=form.get("way") == "add", agreed=agreed)
        back = _address_of(file.game, file.pack)
        if isinstance(outcome, str):
            self._site.tell(outcome)
            raise web.HTTPSeeOther(back)
        key = secrets.token_hex(8)
        self._waiting = {key: (file, outcome)}
        return self._site.page(request, "preview.html", file=file, preview=outcome, waiting=key, back=back)
