"""What is stored, as the host may have it. This is slow work: call it on a thread of its own, never the table's."""

import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, TypeVar

from device.cards.cardlist import read_card_list
from device.cards.transfer import export_cards, import_cards, install_pack
from device.catalogue import Catalogue
from device.catalogue.packfile import read_pack
from device.core.history import Recap, history_csv, recap_of
from device.front.host import HostFront
from device.front.seats import Front
from device.storage.backup import unpack_backup, write_backup
from device.storage.journal import Past
from device.storage.shelf import check_pack_name
from device.storage.store import Store
from device.system.errors import InputError
from firmware.api.text import Text, Verbatim

Result = TypeVar("Result")


class Archive:
    def __init__(self, front: Front, host: HostFront, data: Path | None, catalogue: Catalogue) -> None:
        self._front = front
        self._host = host
        self._data = data
        self._catalogue = catalogue

    def _on_table(self, work: Callable[[], Result]) -> Result:
        return self._front.call(work).result()

    def _store(self) -> Store:
        return Store(self._data, self._catalogue)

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
        return self._catalogue[game].entry.title if game in self._catalogue else Verbatim(game)

    def games_with_cards(self) -> list[str]:
        return [game.name for game in self._catalogue.values() if game.cards.kinds]

    def deck(self, game: str, pack: str) -> tuple[str, str]:
        if game not in self.games_with_cards():
            raise InputError("Choose a game that has cards.")
        return game, check_pack_name(pack)

    def finished(self) -> Iterator[Past]:
        with self._store() as store:
            yield from store.journal.finished()

    def latest(self, most: int) -> list[Past]:
        with self._store() as store:
            return store.journal.latest(most)

    def history_csv(self) -> str:
        return history_csv(self.finished())

    def recap(self, game: int, link: str) -> Recap | None:
        with self._store() as store:
            return recap_of(store, game, link)

    def cards_csv(self, game: str, pack: str) -> str:
        with self._between_games(changes=False) as store:
            return export_cards(store.library, game, pack)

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

    def upload(self, game: str, pack: str, filename: str, data: bytes) -> str:
        with self._between_games(changes=True) as store:
            if filename.casefold().endswith(".toml"):
                return install_pack(store.library, read_pack(data, filename, self._catalogue[game]), pack)
            listed = read_card_list(data, filename, self._catalogue[game])
            return import_cards(store.library, listed, filename, game, pack)

    def backup(self) -> bytes:
        with self._store() as store, tempfile.TemporaryDirectory() as scratch:
            write_backup(store.database, file := Path(scratch) / "backup.zip", with_game_in_play=False)
            return file.read_bytes()

    def restore(self, file: IO[bytes], filename: str) -> str:
        with tempfile.TemporaryDirectory() as scratch:
            unpack_backup(file, Path(scratch), filename)
            return self._on_table(lambda: self._host.restore(Path(scratch)))
