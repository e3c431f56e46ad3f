"""The data folder, for slow work. A worker opens a store of its own, and never uses the table's."""

import os
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import copy
from pathlib import Path
from typing import IO, TypeVar

from device.catalogue import Catalogue
from device.core.table_thread import TableThread
from device.remote.host_actions import HostActions
from device.storage.store import Store

Result = TypeVar("Result")
_ROOM = 500_000_000  # bytes


class DataFolder:
    def __init__(self, thread: TableThread, host: HostActions, path: Path | None, catalogue: Catalogue) -> None:
        self.path = path
        self._thread = thread
        self._host = host
        self._catalogue = copy(catalogue)

    def catalogue(self) -> Catalogue:
        """With the owner's role decks as they are now."""
        self._catalogue = self._catalogue.with_own(self.path)
        return self._catalogue

    def on_the_table(self, work: Callable[[HostActions], Result]) -> Result:
        """The worker waits while the table's thread does it."""
        return self._thread.submit(lambda: work(self._host)).result()

    @contextmanager
    def store(self) -> Iterator[Store]:
        with Store(self.path, self._catalogue) as store:
            try:
                yield store
            finally:
                if store.database.damaged:
                    self.on_the_table(HostActions.mend)

    @contextmanager
    def between_games(self, *, alters: bool) -> Iterator[Store]:
        """No game can start meanwhile. After a change the table goes to its menu, and else back to what it did."""
        go_back_to = self.on_the_table(HostActions.hold)
        altered = False
        try:
            with self.store() as store:
                yield store
            altered = alters
        finally:
            self.on_the_table(lambda host: host.release(None if altered else go_back_to))

    @property
    def scratch_folder(self) -> Path | None:
        """This one if it has room, since the system's own place for scratch files may be in memory."""
        usable = self.path and os.access(self.path, os.W_OK) and shutil.disk_usage(self.path).free > _ROOM
        return self.path if usable else None

    def scratch_file(self) -> IO[bytes]:
        return tempfile.TemporaryFile(dir=self.scratch_folder)
