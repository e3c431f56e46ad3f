"""Backups and restores, for the host."""

import shutil
import tempfile
from pathlib import Path
from typing import IO

from device.core.history import when
from device.gateway.data_folder import DataFolder
from device.gateway.threads import SlowWork, on_worker_thread
from device.locale.words import refusing, worded
from device.remote.host_actions import HostActions
from device.storage.backup import give_back_config, replaced_by_restores, unpacked_backup, write_backup
from firmware.api.text import msg


class BackupGateway:
    def __init__(self, worker: SlowWork, folder: DataFolder) -> None:
        self._worker = worker
        self._folder = folder

    @on_worker_thread
    def backup(self) -> IO[bytes]:
        """A file that is gone once it is closed. With pictures, it is too large to hold in memory."""
        folder = self._folder
        folder.on_the_table(HostActions.catch_up)
        with (
            folder.store() as store,
            tempfile.TemporaryDirectory(dir=folder.scratch_folder, prefix=".backup-") as scratch,
        ):
            made, copy = Path(scratch) / "backup.zip", folder.scratch_file()
            write_backup(store.database, made, with_game_in_play=False)
            with made.open("rb") as file:
                shutil.copyfileobj(file, copy)
        copy.seek(0)
        return copy

    def _restore(self, file: IO[bytes], filename: str) -> str:
        assert self._folder.path is not None
        with unpacked_backup(file, self._folder.path, filename) as unpacked:
            return self._folder.on_the_table(lambda host: host.restore(unpacked))

    @on_worker_thread
    def restore(self, file: IO[bytes], filename: str) -> str:
        return self._restore(file, filename)

    @on_worker_thread
    def last_restore(self) -> tuple[int, str] | None:
        """Its number, and when it was."""
        kept = replaced_by_restores(self._folder.path) if self._folder.path else {}
        return (max(kept), when(kept[max(kept)].stat().st_mtime)) if kept else None

    @on_worker_thread
    def undo_restore(self, number: str) -> str:
        """That is a restore too, so it can be undone in turn."""
        assert self._folder.path is not None
        kept = {str(its): path for its, path in replaced_by_restores(self._folder.path).items()}
        if number not in kept:
            raise refusing(msg("That cannot be done just now."))
        if number != list(kept)[-1]:  # a second click
            return ""
        with kept[number].open("rb") as file:
            self._restore(file, kept[number].name)
        give_back_config(self._folder.path, kept[number])
        return worded(msg("The restore is undone."))
