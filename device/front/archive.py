"""What is stored, as the host may have it. This is slow work: call it on a thread of its own, never the table's."""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, NamedTuple, TypeVar

from device.cards.card_list import read_card_list
from device.cards.import_export import card_rows, from_list, from_toml, install
from device.cards.pack_changes import changes, contents_of, losses, replaces_ours, with_the_rest
from device.catalogue import Catalogue
from device.core.history import Recap, history_csv, readable, recap_of
from device.front.host import HostFront
from device.front.seats import Front
from device.locale.words import refusing, worded
from device.storage.backup import give_back_config, replaced_by_restores, unpacked_backup, write_backup
from device.storage.journal import PastGame
from device.storage.pack_files import check_pack_name
from device.storage.pictures import Pictures
from device.storage.role_decks import OwnRoleDecks
from device.storage.store import Store
from device.system.spreadsheet import as_csv
from firmware.api.game import Game
from firmware.api.role_decks import RoleDeck
from firmware.api.text import Text, msg

Result = TypeVar("Result")
_ROOM = 500_000_000  # bytes


class PackFile(NamedTuple):
    game: str
    pack: str
    filename: str
    data: bytes
    encoding: str


class Preview(NamedTuple):
    warning: str
    losses: list[str]
    changes: list[str]
    drops: bool  # whether any card would go


class Archive:
    def __init__(self, front: Front, host: HostFront, data: Path | None, catalogue: Catalogue) -> None:
        self._front = front
        self._host = host
        self._data = data
        self._catalogue = catalogue
        self.pictures = Pictures(data)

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
    def _between_games(self, *, alters: bool) -> Iterator[Store]:
        before = self._on_table(self._host.hold)
        changed = False
        try:
            with self._store() as store:
                yield store
            changed = alters
        finally:
            self._on_table(lambda: self._host.release(None if changed else before))

    def title_of(self, game: str) -> Text:
        return self._catalogue.title_of(game)

    def games_with_cards(self) -> list[str]:
        return list(self._catalogue.with_cards)

    def deck(self, game: str, pack: str) -> tuple[str, str]:
        if game not in self.games_with_cards():
            raise refusing(msg("Choose a game that has cards."))
        return game, check_pack_name(pack)

    def finished(self) -> Iterator[PastGame]:
        with self._store() as store:
            yield from readable(store, store.journal.finished())

    def latest(self, most: int, before: int) -> tuple[list[PastGame], int]:
        """And if there are older ones, the number that they are before."""
        with self._store() as store:
            games = store.journal.latest(most + 1, before)
            return list(readable(store, games[:most])), games[most - 1].id if games[most:] else 0

    def role_decks(self) -> dict[str, tuple[RoleDeck, bool]]:
        """Each with whether it is the owner's."""
        games = self._catalogue.with_own(self._data)
        return {name: (game.deck, name in games.own) for name, game in games.items() if game.deck}

    def game_of(self, name: str, deck: RoleDeck) -> Game[Any]:
        return self._catalogue.game_of(name, deck)

    @contextmanager
    def _own_decks(self) -> Iterator[OwnRoleDecks]:
        assert self._data is not None
        yield OwnRoleDecks(self._data, self._catalogue)
        self._on_table(self._host.catch_up)

    def save_role_deck(self, file: bytes, replaces: str) -> None:
        with self._own_decks() as decks:
            decks.save(file, replaces)

    def remove_role_deck(self, name: str) -> None:
        with self._own_decks() as decks:
            decks.remove(name)

    def history_csv(self) -> bytes:
        return history_csv(self.finished()).encode("utf-8-sig")

    def recap(self, game: int, link: str) -> Recap | None:
        with self._store() as store:
            return recap_of(store, game, link)

    def cards_csv(self, game: str, pack: str) -> bytes:
        with self._between_games(alters=False) as store:
            return as_csv(card_rows(store.library, game, pack))

    def cards_pdf(self, game: str, pack: str, paper: str, language: str) -> bytes:
        """In a process of its own, which gives its memory back."""
        with self._between_games(alters=False) as store, tempfile.TemporaryDirectory() as scratch:
            store.library.pack(game, pack)
            pdf = Path(scratch) / "cards.pdf"
            options = (
                f"--game={game}",
                f"--pack={pack}",
                f"--paper={paper}",
                f"--lang={language}",
                f"--data={self._data}",
            )
            command = (sys.executable, "-m", "device", "cards", "print", str(pdf), *options)
            if subprocess.run(command, capture_output=True, check=False).returncode:
                raise refusing(msg("The PDF could not be made. Try `letterbox cards print`, which tells why."))
            return pdf.read_bytes()

    def upload(self, file: PackFile, way: str = "", agreed: Preview | None = None) -> Preview | str:
        """It is done at once if it only adds. Otherwise it waits until its preview, still true, is `agreed`."""
        with self._between_games(alters=True) as store:
            library, (game, pack, filename, data, encoding) = store.library, file
            if filename.casefold().endswith(".toml"):
                upload = from_toml(library, data, filename, game, pack, encoding)
            else:
                listed = read_card_list(data, filename, self._catalogue.with_cards[game], encoding)
                upload = from_list(library, listed, filename, game, pack)
            old, new = contents_of(library, game, pack), upload.contents
            drops = not {card.id for card in old.pack.cards} <= {card.id for card in new.pack.cards}
            preview = Preview(replaces_ours(library, pack, new), losses(old, new), changes(old, new), drops)
            if preview != agreed and (
                preview.warning or not set(old.pack.cards) <= set(new.pack.cards) or preview.losses
            ):
                return preview
            return install(library, pack, upload._replace(contents=with_the_rest(old, new)) if way == "add" else upload)

    def backup(self) -> IO[bytes]:
        """A file that is gone once it is closed. With pictures, it is too large to hold in memory."""
        self._on_table(self._host.catch_up)
        with self._store() as store, tempfile.TemporaryDirectory(dir=self._roomy, prefix=".backup-") as scratch:
            write_backup(store.database, made := Path(scratch) / "backup.zip", with_game_in_play=False)
            with made.open("rb") as file:
                shutil.copyfileobj(file, copy := self.scratch_file())
        copy.seek(0)
        return copy

    @property
    def _roomy(self) -> Path | None:
        """The system's own place for scratch files may be in memory."""
        usable = self._data and os.access(self._data, os.W_OK) and shutil.disk_usage(self._data).free > _ROOM
        return self._data if usable else None

    def scratch_file(self) -> IO[bytes]:
        return tempfile.TemporaryFile(dir=self._roomy)

    def restore(self, file: IO[bytes], filename: str) -> str:
        assert self._data is not None
        with unpacked_backup(file, self._data, filename) as unpacked:
            return self._on_table(lambda: self._host.restore(unpacked))

    def last_restore(self) -> tuple[int, float] | None:
        """Its number, and when it was."""
        kept = replaced_by_restores(self._data) if self._data else {}
        return (max(kept), kept[max(kept)].stat().st_mtime) if kept else None

    def undo_restore(self, number: str) -> str:
        """That is a restore too, so it can be undone in turn."""
        assert self._data is not None
        kept = {str(its): path for its, path in replaced_by_restores(self._data).items()}
        if number not in kept:
            raise refusing(msg("That cannot be done just now."))
        if number == list(kept)[-1]:  # or else it is a second click
            with kept[number].open("rb") as file:
                self.restore(file, kept[number].name)
            give_back_config(self._data, kept[number])
            return worded(msg("The restore is undone."))
        return ""
