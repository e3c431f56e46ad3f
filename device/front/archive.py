"""What is stored, as the host may have it. This is slow work: call it on a thread of its own, never the table's."""

import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, TypeVar

from device.cards.cardlist import read_card_list
from device.cards.transfer import card_rows, import_cards, install_pack
from device.catalogue import Catalogue
from device.core.history import Recap, history_csv, readable, recap_of
from device.front.host import HostFront
from device.front.seats import Front
from device.storage.backup import unpacked_backup, write_backup
from device.storage.journal import Past
from device.storage.shelf import check_pack_name
from device.storage.store import Store
from device.system.errors import InputError
from device.system.spreadsheet import as_csv
from firmware.api.text import Text

Result = TypeVar("Result")


class Archive:
    def __init__(self, front: Front, host: HostFront, data: Path | None, catalogue: Catalogue) -> None:
        self._front = front
        self._host = host
        self._data = data
        self._catalogue = catalogue

    def _on_table(self, work: Callable[[], Result]) -> Result:
        return self._front.call(work).result()

    @contextmanager
    def _store(self) -> Iterator[Store]:
        with Store(self._data, self._catalogue) as store:
            try:
                yield store
            finally:
                if store.database.damaged:
                    self._on_table(self._host.mend)

    @contextmanager
    def _between_games(self, *, changes: bool) -> Iterator[Store]:
        before = self._on_table(self._host.hold)
        changed = False
        try:
            with self._store() as store:
                yield store
            changed = changes
        finally:
            self._on_table(lambda: self._host.release(None if changed else before))

    def title_of(self, game: str) -> Text:
        return self._catalogue.title_of(game)

    def games_with_cards(self) -> list[str]:
        return list(self._catalogue.with_cards)

    def deck(self, game: str, pack: str) -> tuple[str, str]:
        if game not in self.games_with_cards():
            raise InputError("Choose a game that has cards.")
        return game, check_pack_name(pack)

    def finished(self) -> Iterator[Past]:
        with self._store() as store:
            yield from readable(store, store.journal.finished())

    def latest(self, most: int) -> list[Past]:
        with self._store() as store:
            return list(readable(store, store.journal.latest(most)))

    def history_csv(self) -> bytes:
        return history_csv(self.finished()).encode("utf-8-sig")

    def recap(self, game: int, link: str) -> Recap | None:
        with self._store() as store:
            return recap_of(store, game, link)

    def cards_csv(self, game: str, pack: str) -> bytes:
        with self._between_games(changes=False) as store:
            return as_csv(card_rows(store.library, game, pack))

    def cards_pdf(self, game: str, pack: str, paper: str) -> bytes:
        """In a process of its own, which gives its memory back."""
        with self._between_games(changes=False) as store, tempfile.TemporaryDirectory() as scratch:
            store.library.pack(game, pack)
            pdf = Path(scratch) / "cards.pdf"
            options = (f"--game={game}", f"--pack={pack}", f"--paper={paper}", f"--data={self._data}")
            command = (sys.executable, "-m", "device", "cards", "print", str(pdf), *options)
            if subprocess.run(command, capture_output=True, check=False).returncode:
                raise InputError("The PDF could not be made. Try `letterbox cards print`, which tells why.")
            return pdf.read_bytes()

    def upload(self, game: str, pack: str, filename: str, data: bytes, encoding: str) -> str:
        with self._between_games(changes=True) as store:
            if filename.casefold().endswith(".toml"):
                return install_pack(store.library, data, filename, game, pack, encoding)
            listed = read_card_list(data, filename, self._catalogue.with_cards[game], encoding)
            return import_cards(store.library, listed, filename, game, pack)

    def backup(self) -> bytes:
        self._on_table(self._host.catch_up)
        with self._store() as store, tempfile.TemporaryDirectory() as scratch:
            write_backup(store.database, file := Path(scratch) / "backup.zip", with_game_in_play=False)
            return file.read_bytes()

    def restore(self, file: IO[bytes], filename: str) -> str:
        assert self._data is not None
        with unpacked_backup(file, self._data, filename) as unpacked:
            return self._on_table(lambda: self._host.restore(unpacked))
