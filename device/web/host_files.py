"""The host page's uploads and downloads. Slow work stays off the table's thread."""

import asyncio
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar
from urllib.parse import quote

from aiohttp import web

from device.cards.cardlist import read_card_list
from device.cards.transfer import export_cards, import_cards, keep_previous
from device.errors import InputError
from device.history import history_csv
from device.storage.backup import restore_unpacked, unpack_backup, write_backup
from device.storage.shelf import check_pack_name, read_pack, write_whole
from device.storage.store import Store
from device.table import Table
from device.web.phones import Phones
from device.web.server import on_table
from firmware.games import GAMES

LARGEST_UPLOADED_BACKUP = 100_000_000
Result = TypeVar("Result")


def deck_of(text: object) -> tuple[str, str]:
    game, _, pack = str(text).partition("/")
    if game not in GAMES or not GAMES[game].kinds:
        raise InputError("Choose a game that has cards.")
    return game, check_pack_name(pack)


def _download(name: str, body: bytes, kind: str) -> web.Response:
    return web.Response(
        body=body,
        content_type=kind,
        headers={"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name)}"},
    )


class HostFiles:
    def __init__(self, table: Table, phones: Phones) -> None:
        assert table.store.database.folder is not None
        self._table = table
        self._phones = phones
        self._data = table.store.database.folder
        self._one_at_a_time = asyncio.Lock()

    async def reading(self, work: Callable[[Store], Result]) -> Result:
        def run() -> Result:
            with Store(self._data) as store:
                return work(store)

        async with self._one_at_a_time:
            return await asyncio.to_thread(run)

    async def between_games(self, work: Callable[[], Result]) -> Result:
        """Cards learnt in a game, or a change of pack under it, could give it away."""

        def run() -> Result:
            if self._table.in_play:
                raise InputError("A game is in play. Do this when it is over.")
            return work()

        return await on_table(self._table, run)

    def _back_to_menu(self) -> None:
        self._table.go(self._table.context.menu())
        self._table.refresh()

    async def history(self, request: web.Request) -> web.Response:
        text = await self.reading(lambda store: history_csv(store.journal.finished()))
        return _download("history.csv", text.encode("utf-8-sig"), "text/csv")

    async def cards(self, request: web.Request) -> web.Response:
        game, pack = deck_of(request.query.get("deck"))
        text = await self.between_games(lambda: export_cards(self._table.store.library, game, pack))
        return _download(f"{game}-{pack}.csv", text.encode("utf-8-sig"), "text/csv")

    async def print(self, request: web.Request) -> web.Response:
        """In a process of its own, which gives its memory back."""
        game, pack = deck_of(request.query.get("deck"))
        paper = "letter" if request.query.get("paper") == "letter" else "a4"
        await self.between_games(lambda: self._table.store.library.pack(game, pack))
        async with self._one_at_a_time:
            with tempfile.TemporaryDirectory() as scratch:
                pdf = Path(scratch) / "cards.pdf"
                options = (f"--game={game}", f"--pack={pack}", f"--paper={paper}", f"--data={self._data}")
                command = (sys.executable, "-m", "device", "cards", "print", str(pdf), *options)
                printer = await asyncio.create_subprocess_exec(*command, stdout=asyncio.subprocess.DEVNULL)
                if await printer.wait():
                    raise InputError("The PDF could not be made. Try `letterbox cards print`, which tells why.")
                return _download(f"{game}-{pack}.pdf", pdf.read_bytes(), "application/pdf")

    async def upload(self, request: web.Request) -> str:
        form = await request.post()
        game, name = deck_of("/".join(str(form.get(key, "")).strip() for key in ("game", "pack")))
        file, library = form.get("file"), self._table.store.library
        if not isinstance(file, web.FileField):
            raise InputError("Choose a file.")
        with file.file:
            data = file.file.read()
        if file.filename.casefold().endswith(".toml"):
            pack = await asyncio.to_thread(read_pack, data, file.filename, game)

            def store() -> str:
                kept, path = keep_previous(library, game, name), library.shelf.path(game, name)
                if path.exists():
                    write_whole(path.with_suffix(".toml.previous"), path.read_bytes())
                library.shelf.save(name, pack)
                return f"{len(pack.cards)} cards are now in {name}.{kept}"
        else:
            listed = await asyncio.to_thread(read_card_list, data, file.filename, game)

            def store() -> str:
                return import_cards(library, listed, file.filename, game, name)

        done = await self.between_games(store)
        await self.between_games(self._back_to_menu)
        return done

    async def backup(self, request: web.Request) -> web.Response:
        def pack_up(store: Store) -> bytes:
            with tempfile.TemporaryDirectory() as scratch:
                write_backup(store.database, Path(scratch) / "backup.zip", with_game_in_play=False)
                return (Path(scratch) / "backup.zip").read_bytes()

        return _download("letterbox-backup.zip", await self.reading(pack_up), "application/zip")

    async def restore(self, request: web.Request) -> str:
        await self.between_games(lambda: None)
        file = (await request.clone(client_max_size=LARGEST_UPLOADED_BACKUP).post()).get("file")
        if not isinstance(file, web.FileField):
            raise InputError("Choose a file.")

        def replace_all() -> str:
            done = restore_unpacked(self._table.store, Path(scratch))
            self._phones.reset()
            self._table.start_over()
            return done

        async with self._one_at_a_time:
            with file.file, tempfile.TemporaryDirectory() as scratch:
                await asyncio.to_thread(unpack_backup, file.file, Path(scratch), file.filename)
                return await self.between_games(replace_all)
