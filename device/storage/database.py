"""The SQLite file, and what is done when it is missing, damaged, too new, unwritable or in use."""

import fcntl
import logging
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import IO, Any

from device.storage.schema import SCHEMA_VERSION, migrate, version_of
from device.system.errors import InputError
from firmware.api.text import Text, msg

DATABASE = "letterbox.db"
SET_ASIDE = msg("The saved data was damaged. It is set aside, not deleted.")
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)

log = logging.getLogger(__name__)


class NotSaved(InputError):
    """The disk would not take a change."""


def _is_damage(error: sqlite3.Error) -> bool:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF in _DAMAGE


def connect(path: Path | str, query: str = "") -> sqlite3.Connection:
    target = f"{path.resolve().as_uri()}?{query}" if isinstance(path, Path) else path
    return sqlite3.connect(target, uri=True, isolation_level=None, check_same_thread=False, timeout=2)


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


def lock_table(folder: Path) -> IO[bytes] | None:
    """Claim a data folder until the file is closed. The kernel frees it if the process dies."""
    path = folder / "table.lock"
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        path.touch()
    try:
        lock = path.open("rb")
    except OSError:
        return None  # nothing can be written there, so there is nothing to guard
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        lock.close()
        raise InputError(f"Another Letterbox is using {folder}. Stop it first, or give another --data.") from None
    return lock


class Database:
    """With no folder it lives in memory. Only the process that runs the table (`owner`) mends the file."""

    def __init__(self, folder: Path | None, *, owner: bool = False) -> None:
        if folder and folder.exists() and not folder.is_dir():
            raise InputError(f"{folder} is a file. --data needs a folder.")
        self.folder = folder
        self.generation = 0  # rises when the file is replaced, and all that was saved must be saved again
        self.notices: list[Text] = []
        self._owner = owner
        self._lock = lock_table(folder) if folder and owner else None
        self._failing = self._stand_in = False
        try:
            self.connection = self._open()
        except InputError:
            self._unlock()
            raise

    @property
    def saving(self) -> bool:
        return not (self._failing or self._stand_in)

    def _open(self) -> sqlite3.Connection:
        if self.folder is None:
            return self._in_memory(None)
        path = self.folder / DATABASE
        try:
            return self._on_disk(path)
        except (sqlite3.Error, OSError) as error:
            if isinstance(error, sqlite3.Error) and _is_damage(error) and self._set_aside(path):
                return self._open()
        self._stand_in = True
        return self._in_memory(path)

    def _on_disk(self, path: Path) -> sqlite3.Connection:
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.exists():
            with closing(connect(path, "mode=ro")) as look, suppress(sqlite3.OperationalError):
                refuse_if_newer(look, path)
        else:
            path.touch(mode=0o600)  # it holds the secrets of the game in play
        connection = connect(path)
        try:
            refuse_if_newer(connection, path)
            connection.execute("PRAGMA journal_mode = WAL")
            connection.execute("PRAGMA synchronous = FULL")
            connection.execute("PRAGMA cache_size = -512")
            migrate(connection)
            connection.execute("SELECT count(*) FROM settings")
        except BaseException:
            connection.close()
            raise
        return connection

    def _in_memory(self, copy_of: Path | None) -> sqlite3.Connection:
        for query in ("mode=ro", "immutable=1") if copy_of else ():
            connection = connect(":memory:")
            with suppress(sqlite3.Error, OSError), closing(connect(copy_of or "", query)) as source:
                if refuse_if_newer(source, copy_of):
                    source.backup(connection)
                    migrate(connection)
                    return connection
        connection = connect(":memory:")
        migrate(connection)
        return connection

    def _set_aside(self, path: Path) -> bool:
        if not self._owner:
            raise InputError(f"{path} is damaged. Restore a backup, or start the table, which sets it aside.")
        aside = unused_name(path, "damaged")
        try:
            for suffix in ("-wal", "-shm", ""):
                if (part := path.with_name(path.name + suffix)).exists():
                    part.rename(aside.with_name(aside.name + suffix))
        except OSError:
            return False
        log.warning("the database is damaged; it is kept as %s", aside.name)
        self.notices.append(SET_ASIDE)
        return True

    def _start_afresh(self) -> None:
        """Damage has come to light in use. Carry the card library and the settings over, if they can be read."""
        assert self.folder is not None
        rescued = {}
        for table in ("tags", "names", "settings"):
            with suppress(sqlite3.Error):
                rescued[table] = self.connection.execute(f"SELECT * FROM {table}").fetchall()
        self.connection.close()
        self._stand_in = not self._set_aside(self.folder / DATABASE)
        self.connection = self._in_memory(None) if self._stand_in else self._open()
        self.generation += 1
        with suppress(NotSaved), self.writing() as db:
            for table, rows in rescued.items():
                for row in rows:
                    db.execute(f"INSERT OR IGNORE INTO {table} VALUES ({', '.join('?' * len(row))})", row)

    def rows(self, sql: str, parameters: Sequence[object] = ()) -> list[Any]:
        try:
            return self.connection.execute(sql, parameters).fetchall()
        except sqlite3.DatabaseError as error:
            if not _is_damage(error):
                raise
        self._start_afresh()
        return self.connection.execute(sql, parameters).fetchall()

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """One transaction, on the disk when the block ends, or else `NotSaved`."""
        if self._stand_in and not self._owner:
            raise NotSaved(f"{self.folder} cannot be written. Check the disk and the permissions.")
        try:
            self.connection.execute("BEGIN IMMEDIATE")
            try:
                yield self.connection
                self.connection.execute("COMMIT")
            finally:
                if self.connection.in_transaction:
                    self.connection.execute("ROLLBACK")
        except (sqlite3.DatabaseError, OSError) as error:
            if isinstance(error, sqlite3.Error) and _is_damage(error):
                self._start_afresh()
            elif isinstance(error, sqlite3.OperationalError | OSError):
                self._failing = True
            else:
                raise
            raise NotSaved("That was not saved: the disk is full or read-only.") from error
        self._failing = False

    def _unlock(self) -> None:
        if self._lock:
            self._lock.close()

    def close(self) -> None:
        self.connection.close()
        self._unlock()
