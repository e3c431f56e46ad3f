"""The host page's uploads and downloads."""

import asyncio
import secrets
from collections.abc import Callable, Mapping
from functools import partial
from typing import IO, TypeVar
from urllib.parse import quote

from aiohttp import web

from device.front.archive import Archive, PackFile, Preview
from device.front.host import HostFront
from device.front.seats import Front
from device.locale.words import refusing
from device.system.textfile import LARGEST_FILE
from device.web.server import on_table, read_form
from device.web.wording import words_of
from firmware.api.text import msg

LARGEST_UPLOADED_BACKUP = 100_000_000
Result = TypeVar("Result")


def download(name: str, body: bytes | IO[bytes], kind: str) -> web.Response:
    headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name)}"}
    return web.Response(body=body, content_type=kind, headers=headers)


def chosen_file(field: object) -> web.FileField:
    if not isinstance(field, web.FileField):
        raise refusing(msg("Choose a file."))
    return field


class HostFiles:
    def __init__(self, front: Front, host: HostFront, archive: Archive) -> None:
        self._front = front
        self._host = host
        self._archive = archive
        self._one_at_a_time = asyncio.Lock()
        self._waiting: dict[str, tuple[PackFile, Preview]] = {}

    async def slowly(self, work: Callable[[], Result]) -> Result:
        async with self._one_at_a_time:
            return await asyncio.to_thread(work)

    def deck(self, text: object) -> tuple[str, str]:
        game, _, pack = str(text).partition("/")
        return self._archive.deck(game, pack)

    async def history(self, request: web.Request) -> web.Response:
        return download("history.csv", await self.slowly(self._archive.history_csv), "text/csv")

    async def cards(self, request: web.Request) -> web.Response:
        game, pack = self.deck(request.query.get("deck"))
        text = await self.slowly(partial(self._archive.cards_csv, game, pack))
        return download(f"{game}-{pack}.csv", text, "text/csv")

    async def print(self, request: web.Request) -> web.Response:
        game, pack = self.deck(request.query.get("deck"))
        paper = "letter" if request.query.get("paper") == "letter" else "a4"
        pdf = await self.slowly(
            partial(self._archive.cards_pdf, game, pack, paper, words_of(self._front, request).language.code)
        )
        return download(f"{game}-{pack}.pdf", pdf, "application/pdf")

    def named_in(self, form: Mapping[str, object]) -> tuple[str, str]:
        return self._archive.deck(*(str(form.get(key, "")).strip() for key in ("game", "pack")))

    async def upload(self, request: web.Request) -> tuple[PackFile, Preview | str, str]:
        """What was done. Or what would be, and the key under which the file waits for a yes."""
        form, agreed = await read_form(request, LARGEST_FILE + 65_536), None
        if "waiting" in form:
            if str(form["waiting"]) not in self._waiting:
                raise refusing(msg("That upload is no longer waiting: it is done, or another has taken its place."))
            file, agreed = self._waiting.pop(str(form["waiting"]))
        else:
            (game, pack), field = self.named_in(form), chosen_file(form.get("file"))
            with field.file:
                file = PackFile(game, pack, field.filename, field.file.read(), str(form.get("encoding", "")).strip())
        outcome = await self.slowly(partial(self._archive.upload, file, str(form.get("way", "")), agreed))
        key = secrets.token_hex(8)
        if isinstance(outcome, Preview):
            self._waiting = {key: (file, outcome)}
        return file, outcome, key

    async def backup(self, request: web.Request) -> web.Response:
        return download("letterbox-backup.zip", await self.slowly(self._archive.backup), "application/zip")

    async def restore(self, request: web.Request) -> str:
        await on_table(self._front, self._host.between_games)
        form = await read_form(request, LARGEST_UPLOADED_BACKUP)
        if "undo" in form:
            return await self.slowly(partial(self._archive.undo_restore, str(form["undo"])))
        field = chosen_file(form.get("file"))
        with field.file:
            return await self.slowly(partial(self._archive.restore, field.file, field.filename))
