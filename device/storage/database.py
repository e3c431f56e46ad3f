"""The SQLite file, and what is done when it is missing, damaged, too new, unwritable or in use."""

import logging
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any

from device.storage.rescue import UNREADABLE, has_whole_packs, is_damage, is_sound, rescue
from device.storage.schema import SCHEMA_VERSION, connect, migrate, version_of
from device.system.errors import InputError
from device.system.files import write_whole
from firmware.api.text import Text, msg

DATABASE = "letterbox.db"
SET_ASIDE = msg("The saved data was damaged. What could be read is rescued, and the rest is set aside.")
FULL = "the disk is full or read-only"
CHECKED_AT_ONCE = 4_000_000  # bytes. A larger file is checked in the background, so that the box starts as quickly
_LIBRARY = ("tags", "names")

log = logging.getLogger(__name__)


class _Damaged(sqlite3.DatabaseError):
    sqlite_errorcode = sqlite3.SQLITE_CORRUPT


class NotSaved(InputError):
    """The disk would not take a change."""


def refuse_if_newer(connection: sqlite3.Connection, name: object) -> int:
    version = version_of(connection)
    if version > SCHEMA_VERSION:
        raise InputError(
            f"{name} is from a newer Letterbox (format {version}; this one reads {SCHEMA_VERSION}). "
            "It is untouched. Upgrade Letterbox to open it."
        )
    return version


def unused_name(path: Path, label: str) -> Path:
    return next(name for n in count(1) if not (name := path.with_name(f"{path.name}.{label}-{n}")).exists())


def lock_table(folder: Path) -> sqlite3.Connection | None:
    """Claim a data folder until this is closed, or the process dies. SQLite locks on every system, and unlike
    filelock it adds nothing to the time before the box's first screen."""
    with ExitStack() as unless_locked:
        try:
            folder.mkdir(parents=True, exist_ok=True)
            lock = sqlite3.connect(folder / "table.lock", timeout=0, isolation_level=None, check_same_thread=False)
            unless_locked.callback(lock.close)
            lock.execute("PRAGMA journal_mode = OFF")
            lock.execute("BEGIN EXCLUSIVE")
        except (OSError, sqlite3.Error) as error:
            if getattr(error, "sqlite_errorcode", None) != sqlite3.SQLITE_BUSY:
                return None  # nothing can be written there, so there is nothing to guard
            raise InputError(f"Another Letterbox is using {folder}. Stop it first, or give another --data.") from None
        unless_locked.pop_all()
    return lock


def _size(path: Path) -> int:
    return path.stat().st_size if path.is_file() else 0


def _library_in(db: sqlite3.Connection) -> list[object]:
    return [[row[:4] for row in db.execute(f"SELECT * FROM {table}")] for table in _LIBRARY]


class Database:
    """With no folder it lives in memory. So does a stand-in for a file that cannot be written. Only the process
    that runs the table (`owner`) mends a damaged file; any other reads what can be rescued, and writes nothing."""

    def __init__(self, folder: Path | None, *, owner: bool = False) -> None:
        if folder and folder.exists() and not folder.is_dir():
            raise InputError(f"{folder} is a file. --data needs a folder.")
        self.folder = folder
        self.generation = 0  # rises when the file is replaced, and what is in play must be saved again
        self.damaged = False  # known to be, and not yet mended
        self.notices: list[Text] = []
        self._owner = owner
        self._lock = lock_table(folder) if folder and owner else None
        self._failing = self._stand_in = False
        self._copied: list[object] | None = None  # the card library on the disk, if the stand-in is a whole copy
        try:
            self.connection = self._open()
        except InputError:
            self._unlock()
            raise
        if owner and folder and not self._stand_in and self._is_large():
            threading.Thread(target=self._check_aside, name="check", daemon=True).start()

    @property
    def saving(self) -> bool:
        return not (self._failing or self._stand_in)

    @property
    def is_the_tables(self) -> bool:
        return self._owner

    @property
    def _path(self) -> Path:
        assert self.folder is not None
        return self.folder / DATABASE

    def _is_large(self) -> bool:
        return self._path.stat().st_size > CHECKED_AT_ONCE

    def _open(self) -> sqlite3.Connection:
        if self.folder is None:
            migrate(blank := connect(":memory:"))
            return blank
        try:
            return self._on_disk(self._path)
        except (*UNREADABLE, OSError) as error:
            return self._rescued() if is_damage(error) else self._in_memory()

    def _on_disk(self, path: Path) -> sqlite3.Connection:
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.exists():
            with closing(connect(path, "mode=ro")) as look, suppress(sqlite3.OperationalError):
                refuse_if_newer(look, path)
        else:
            path.touch(mode=0o600)  # it holds the secrets of the game in play
        connection = connect(path)
        try:
            at_once = (*_LIBRARY, "settings") if self._is_large() else ()
            if refuse_if_newer(connection, path) and not (
                is_sound(connection, at_once) and (at_once or has_whole_packs(connection))
            ):
                raise _Damaged
            connection.execute("PRAGMA journal_mode = WAL")
            connection.execute("PRAGMA synchronous = FULL")
            connection.execute("PRAGMA cache_size = -512")
            migrate(connection)
        except BaseException:
            connection.close()
            raise
        return connection

    def _in_memory(self) -> sqlite3.Connection:
        """Opened as immutable, the file is read without its log, so that copy may lack the latest moves."""
        self._stand_in, path = True, self._path
        for query in ("mode=ro", "immutable=1"):
            connection = connect(":memory:")
            with suppress(*UNREADABLE, OSError), closing(connect(path, query)) as source:
                if refuse_if_newer(source, path):
                    source.backup(connection)
                    migrate(connection)
                    whole = query == "mode=ro" or not _size(path.with_name(f"{DATABASE}-wal"))
                    self._copied = _library_in(connection) if whole else None
                    return connection
        migrate(blank := connect(":memory:"))
        self._copied = _library_in(blank) if _size(path) <= 4096 else None  # one page holds no table yet
        return blank

    def _rescued(self) -> sqlite3.Connection:
        path, draft = self._path, self._path.with_name(f"{DATABASE}.rescued")
        if self._owner:
            with suppress(sqlite3.Error, OSError):
                try:
                    draft.unlink(missing_ok=True)
                    draft.touch(mode=0o600)
                    with closing(connect(draft)) as target:
                        rescue(path, target)
                    self._set_aside()
                    draft.replace(path)
                finally:
                    draft.unlink(missing_ok=True)
                self.damaged = self._stand_in = False
                return self._on_disk(path)
        else:
            log.warning("%s is damaged. This uses what can still be read. Start the table, which mends it.", path)
        self.damaged = self._stand_in = True
        self._copied, connection = None, connect(":memory:")
        with suppress(sqlite3.Error, OSError):
            rescue(path, connection)
        migrate(connection)
        return connection

    def _set_aside(self) -> None:
        aside = unused_name(self._path, "damaged")
        for suffix in ("-wal", "-shm", ""):
            if (part := self._path.with_name(DATABASE + suffix)).exists():
                part.rename(aside.with_name(aside.name + suffix))
        log.warning("the damaged database is kept as %s", aside.name)
        self.notices.append(SET_ASIDE)

    def _check_aside(self) -> None:
        with suppress(sqlite3.Error), closing(connect(self._path, "mode=ro")) as db:
            self.damaged |= not (is_sound(db) and has_whole_packs(db))

    def mend(self) -> None:
        """Check all of it, however long that takes, and if it is damaged go on with what can be rescued."""
        with suppress(sqlite3.OperationalError):  # the disk, not the file
            if self.folder and not (is_sound(self.connection) and has_whole_packs(self.connection)):
                self.connection.close()
                self.connection = self._rescued()
                self.generation += 1
            elif not self._stand_in:
                self.damaged = False

    def recover(self) -> None:
        """Try the disk again, after it has refused something or been found damaged."""
        if not self._stand_in:
            if self.damaged:
                self.mend()
            elif self._failing:
                with suppress(NotSaved), self.writing() as db:
                    db.execute(f"PRAGMA user_version = {SCHEMA_VERSION}")
        elif self._owner:
            with suppress(sqlite3.Error, OSError, InputError):
                self._write_back()

    def _write_back(self) -> None:
        """The stand-in takes the file's place, but never that of a file which holds more than it does."""
        if self.damaged:
            draft = self._path.with_name(f"{DATABASE}.rescued")
            write_whole(draft, self.connection.serialize())
            draft.chmod(0o600)
            self._set_aside()
            draft.replace(self._path)
            disk = self._on_disk(self._path)
        else:
            disk = self._on_disk(self._path)
            with ExitStack() as unless_it_works:
                unless_it_works.callback(disk.close)
                if _library_in(disk) != self._copied:
                    return
                self.connection.backup(disk)
                unless_it_works.pop_all()
        self.connection.close()
        self.connection = disk
        self.damaged = self._stand_in = self._failing = False

    def rows(self, sql: str, parameters: Sequence[object] = ()) -> list[Any]:
        try:
            return self.connection.execute(sql, parameters).fetchall()
        except UNREADABLE as error:
            if not is_damage(error) or self.folder is None:
                raise InputError(f"The saved data cannot be read: {error}.") from error
        self.mend()
        return self.connection.execute(sql, parameters).fetchall()

    def refuse_stand_in(self) -> None:
        if self._stand_in:
            cause = (
                "is damaged. Start the table, which mends it"
                if self.damaged and not self._owner
                else f"cannot be written: {FULL}"
            )
            raise NotSaved(f"{self._path} {cause}. Nothing was changed.")

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """One transaction, on the disk when the block ends, or else `NotSaved`."""
        if not self._owner:
            self.refuse_stand_in()
        try:
            self.connection.execute("BEGIN IMMEDIATE")
            try:
                yield self.connection
                self.connection.execute("COMMIT")
            finally:
                if self.connection.in_transaction:
                    self.connection.execute("ROLLBACK")
        except (sqlite3.ProgrammingError, sqlite3.IntegrityError):
            raise
        except (*UNREADABLE, OSError) as error:
            if is_damage(error) and self.folder:
                self.mend()
                raise NotSaved("That was not saved: the saved data was damaged. Try again.") from error
            self._failing = True
            raise NotSaved(f"That was not saved: {FULL}.") from error
        self._failing = False

    def _unlock(self) -> None:
        if self._lock:
            self._lock.close()

    def close(self) -> None:
        self.connection.close()
        self._unlock()
