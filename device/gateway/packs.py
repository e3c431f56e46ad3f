"""A pack's files, for the host: its list, its printed cards, and uploads."""

import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from device.cards.import_export import card_rows, from_file, install
from device.cards.pack_changes import changes, contents_of, losses, replaces_ours, with_the_rest
from device.gateway.data_folder import DataFolder
from device.gateway.threads import SlowWork, on_worker_thread
from device.locale.words import refusing
from device.storage.pack_files import check_pack_name
from device.system.spreadsheet import as_csv
from device.system.textfile import LARGEST_FILE
from firmware.api.text import msg

LARGEST_UPLOAD = LARGEST_FILE + 65_536  # with the rest of its form


class UploadedFile(NamedTuple):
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


class _NeedsAYes(Exception):
    """Nothing has changed, so the table goes back to what it was doing."""

    def __init__(self, preview: Preview) -> None:
        self.preview = preview


class PackGateway:
    def __init__(self, worker: SlowWork, folder: DataFolder) -> None:
        self._worker = worker
        self._folder = folder

    def _check(self, game: str, pack: str) -> None:
        if game not in self._folder.catalogue().with_cards:
            raise refusing(msg("Choose a game that has cards."))
        check_pack_name(pack)

    @on_worker_thread
    def check(self, game: str, pack: str) -> None:
        self._check(game, pack)

    @on_worker_thread
    def as_csv(self, game: str, pack: str) -> bytes:
        self._check(game, pack)
        with self._folder.between_games(alters=False) as store:
            return as_csv(card_rows(store.library, game, pack))

    @on_worker_thread
    def as_pdf(self, game: str, pack: str, paper: str, language: str) -> bytes:
        """In a process of its own, which gives its memory back."""
        self._check(game, pack)
        with self._folder.between_games(alters=False) as store, tempfile.TemporaryDirectory() as scratch:
            store.library.pack(game, pack)
            pdf = Path(scratch) / "cards.pdf"
            flags = {"game": game, "pack": pack, "paper": paper, "lang": language, "data": self._folder.path}
            command = [sys.executable, "-m", "device", "cards", "print", str(pdf)]
            command += [f"--{name}={value}" for name, value in flags.items()]
            if subprocess.run(command, capture_output=True, check=False).returncode:
                raise refusing(msg("The PDF could not be made. Try `letterbox cards print`, which tells why."))
            return pdf.read_bytes()

    @on_worker_thread
    def upload(self, file: UploadedFile, *, keep_the_rest: bool, agreed: Preview | None) -> Preview | str:
        """It is done at once if it only adds. Otherwise it waits until its preview, still true, is `agreed`."""
        try:
            return self._install(file, keep_the_rest, agreed)
        except _NeedsAYes as waiting:
            return waiting.preview

    def _install(self, file: UploadedFile, keep_the_rest: bool, agreed: Preview | None) -> str:
        game, pack, filename, data, encoding = file
        self._check(game, pack)
        with self._folder.between_games(alters=True) as store:
            library = store.library
            upload = from_file(library, data, filename, game, pack, encoding)
            old, new = contents_of(library, game, pack), upload.contents
            drops = not {card.id for card in old.pack.cards} <= {card.id for card in new.pack.cards}
            what_changes = [*filter(None, upload.notes), *changes(old, new)]
            preview = Preview(replaces_ours(library, pack, new), losses(old, new), what_changes, drops)
            only_adds = set(old.pack.cards) <= set(new.pack.cards) and not (preview.warning or preview.losses)
            if not only_adds and preview != agreed:
                raise _NeedsAYes(preview)
            if keep_the_rest:
                upload = upload._replace(contents=with_the_rest(old, new))
            return install(library, pack, upload)
