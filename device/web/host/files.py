"""The host page's uploads and downloads."""

import asyncio
from collections.abc import Callable
from functools import partial
from typing import TypeVar
from urllib.parse import quote

from aiohttp import web

from device.front.archive import Archive
from device.front.host import HostFront
from device.front.seats import Front
from device.system.errors import InputError
from device.system.textfile import LARGEST_FILE
from device.web.server import on_table, read_form

LARGEST_UPLOADED_BACKUP = 100_000_000
Result = TypeVar("Result")


def _download(name: str, body: bytes, kind: str) -> web.Response:
    headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name)}"}
    return web.Response(body=body, content_type=kind, headers=headers)


def _file(field: object) -> web.FileField:
    if not isinstance(field, web.FileField):
        raise InputError("Choose a file.")
    return field


class HostFiles:
    def __init__(self, front: Front, host: HostFront, archive: Archive) -> None:
        self._front = front
        self._host = host
        self._archive = archive
        self._one_at_a_time = asyncio.Lock()

    async def slowly(self, work: Callable[[], Result]) -> Result:
        async with self._one_at_a_time:
            return await asyncio.to_thread(work)

    def deck(self, text: object) -> tuple[str, str]:
        game, _, pack = str(text).partition("/")
        return self._archive.deck(game, pack)

    async def history(self, request: web.Request) -> web.Response:
        return _download("history.csv", await self.slowly(self._archive.history_csv), "text/csv")

    async def cards(self, request: web.Request) -> web.Response:
        game, pack = self.deck(request.query.get("deck"))
        text = await self.slowly(partial(self._archive.cards_csv, game, pack))
        return _download(f"{game}-{pack}.csv", text, "text/csv")

    async def print(self, request: web.Request) -> web.Response:
        game, pack = self.deck(request.query.get("deck"))
        paper = "letter" if request.query.get("paper") == "letter" else "a4"
        pdf = await self.slowly(partial(self._archive.cards_pdf, game, pack, paper))
        return _download(f"{game}-{pack}.pdf", pdf, "application/pdf")

    async def upload(self, request: web.Request) -> str:
        form = await read_form(request, LARGEST_FILE + 65_536)
        game, pack = self._archive.deck(*(str(form.get(key, "")).strip() for key in ("game", "pack")))
        field = _file(form.get("file"))
        with field.file:
            data, encoding = field.file.read(), str(form.get("encoding", "")).strip()
        return await self.slowly(partial(self._archive.upload, game, pack, field.filename, data, encoding))

    async def backup(self, request: web.Request) -> web.Response:
        return _download("letterbox-backup.zip", await self.slowly(self._archive.backup), "application/zip")

    async def restore(self, request: web.Request) -> str:
        await on_table(self._front, self._host.between_games)
        field = _file((await read_form(request, LARGEST_UPLOADED_BACKUP)).get("file"))
        with field.file:
            return await self.slowly(partial(self._archive.restore, field.file, field.filename))
