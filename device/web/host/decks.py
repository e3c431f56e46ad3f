"""Making a role deck on the host page."""

from functools import partial
from typing import Any

from aiohttp import web

from device.catalogue.role_deck_file import LARGEST_DECK, name_for, read_deck
from device.front.archive import Archive
from device.front.seats import Front
from device.locale.words import refusing, text_of, worded
from device.panels.role_deck_preview import secrets_by_role, warnings
from device.storage.role_decks import as_toml
from device.system.errors import InputError
from device.system.textfile import LARGEST_FILE
from device.web.host import deckform
from device.web.host.deckform import Fields
from device.web.host.files import HostFiles, chosen_file, download
from device.web.host.site import Site
from device.web.server import read_form
from device.web.wording import asked_for, not_taken
from firmware.api import role_deck_file
from firmware.api.moves import Refusal
from firmware.api.role_decks import RoleDeck
from firmware.api.text import BLANK, Text, Verbatim, msg

_ICONS = (
    "user user-secret mask masks-theater eye moon paw house skull ghost crown shield-halved kit-medical binoculars "
    "hat-wizard dragon robot rocket anchor gavel gun heart cross bomb key coins flask spider fire"
)


class DeckPages:
    def __init__(self, site: Site, front: Front, archive: Archive, files: HostFiles) -> None:
        self._site = site
        self._front = front
        self._archive = archive
        self._files = files

    def routes(self) -> list[web.RouteDef]:
        behind_pin = self._site.behind_pin
        return [
            web.get("/host/deck", behind_pin(self._open)),
            web.post("/host/deck", behind_pin(self._sent)),
            web.get("/host/deck.toml", behind_pin(self._file)),
        ]

    def _deck(self, name: str) -> tuple[RoleDeck, bool]:
        if name not in (decks := self._archive.role_decks()):
            raise web.HTTPNotFound
        return decks[name]

    async def _file(self, request: web.Request) -> web.Response:
        deck, _ = self._deck(name := request.query.get("game", ""))
        return download(f"{name}.toml", as_toml(deck), "application/toml")

    async def _open(self, request: web.Request) -> web.Response:
        """One of ours is only a start for a new deck."""
        if not (name := request.query.get("game", "")):
            return await self._form(request, deckform.NEW)
        deck, own = self._deck(name)
        return await self._form(
            request, deckform.form_of(deck) | ({"game": name} if own else {"title": "", "credit": ""})
        )

    async def _sent(self, request: web.Request) -> web.Response:
        sent = await read_form(request, LARGEST_FILE + 65_536)
        form = {key: value for key, value in sent.items() if isinstance(value, str)}
        match form.get("do"):
            case "read":
                with (field := chosen_file(sent.get("file"))).file as file:
                    deck = read_deck(file.read(LARGEST_DECK + 1), field.filename)
                return await self._form(request, deckform.form_of(deck))
            case "t" | "r" as kind:
                row = f"{kind}{len(deckform.rows(form, kind))}"
                return await self._form(request, form | {f"{row}-name": ""}, focus=row)
            case "remove":
                await self._files.slowly(partial(self._archive.remove_role_deck, form.get("game", "")))
                self._site.tell(worded(msg("The deck is off the menu. Its past games and its file are kept.")))
                raise web.HTTPSeeOther("/host")
            case "save":
                return await self._save(request, form)
            case "preview":
                return await self._form(request, form)
        raise refusing(msg("That cannot be done just now."))

    async def _save(self, request: web.Request, form: Fields) -> web.Response:
        """If it fails, the form comes back as it was filled in."""
        try:
            deck = role_deck_file.deck_from(deckform.table_in(form))
            await self._files.slowly(partial(self._archive.save_role_deck, as_toml(deck), form.get("game", "")))
        except (InputError, Refusal) as error:
            return await self._form(request, form, text_of(error))
        except OSError as error:
            return await self._form(request, form, not_taken(error))
        self._site.tell(worded(msg("{game} is on the menu.", game=Verbatim(deck.title))))
        raise web.HTTPSeeOther("/host")

    def _preview(self, form: Fields) -> dict[str, Any]:
        try:
            deck = role_deck_file.deck_from(deckform.table_in(form))
        except Refusal as refusal:
            return {"fault": refusal.reason}
        game = self._archive.game_of(name_for(deck.title), deck)
        players = next((size for size in deck.sizes if str(size) == form.get("at")), deck.sizes[-1])
        return {"deck": deck, "players": players, "seen": secrets_by_role(game, players), "warnings": warnings(game)}

    async def _form(self, request: web.Request, form: Fields, refusal: Text = BLANK, focus: str = "") -> web.Response:
        return self._site.page(
            request,
            "deck.html",
            400 if refusal else 200,
            words=self._front.words((), asked_for(self._front, request)),
            form=form,
            teams=deckform.rows(form, "t"),
            roles=deckform.rows(form, "r"),
            steps=partial(deckform.steps, form),
            limits=role_deck_file,
            icons=_ICONS.split(),
            refusal=refusal,
            focus=focus,
            **await self._files.slowly(partial(self._preview, form)),
        )
