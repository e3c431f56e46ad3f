"""Copying whatever can still be read out of a damaged database."""

import hashlib
import re
import shutil
import sqlite3
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, suppress
from itertools import product
from pathlib import Path
from typing import Any

import msgspec

from device.storage.schema import SCHEMA_VERSION, connect, has_tables_of, migrate, version_of

_Blob, _Words = bytes | str, str | None
_TABLES: dict[str, tuple[str, tuple[Any, ...]]] = {  # the key, and the type of each column
    "tags": ("uid", (bytes, str, str, str, int)),
    "names": ("game", (str, str, str, str, _Words)),
    "settings": ("key", (str, _Blob)),
    "packs": ("rowid", (str, _Blob)),
    "games": ("id", (int, str, str, _Blob, str, float, float, *[_Words] * 5)),
    "moves": ("game", (int, int, _Blob)),
}
_INDEX_AS_A_TABLE = """
INSERT INTO sqlite_master SELECT 'table', 'twin', 'twin', rootpage,
'CREATE TABLE twin (game, pack, card, copy, uid, PRIMARY KEY (game, pack, card, copy, uid)) WITHOUT ROWID'
FROM sqlite_master WHERE type = 'index' AND tbl_name = 'tags'
"""
_TABLE_LEAF = 0x0D  # the first byte of such a page, in SQLite's file format
_LONGEST_GAP = 1000  # games that are looked for beyond the last one found
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR, sqlite3.SQLITE_TOOBIG)
UNREADABLE = (sqlite3.Error, MemoryError, UnicodeError)


def is_damage(error: BaseException) -> bool:
    """As against a disk that is full, busy or read-only. Nonsense in a page can come out as any of these."""
    return isinstance(error, MemoryError | UnicodeError) or getattr(error, "sqlite_errorcode", 0) & 0xFF in _DAMAGE


def is_sound(db: sqlite3.Connection, tables: Iterable[str] = ()) -> bool:
    """Its list of tables, and all of them unless some are named."""
    try:
        checks = (db.execute(f"PRAGMA integrity_check({table})").fetchall() for table in tables or ["1"])
        return has_tables_of(db, version_of(db)) and all(check == [("ok",)] for check in checks)
    except UNREADABLE as error:
        if is_damage(error):
            return False
        raise


def _is_whole(digest: object, pack: bytes | str) -> bool:
    return hashlib.sha256(pack.encode() if isinstance(pack, str) else pack).hexdigest() == digest


def has_whole_packs(db: sqlite3.Connection) -> bool:
    """SQLite's own check does not look into the last page of a long value."""
    return all(_is_whole(digest, pack) for digest, pack in db.execute("SELECT digest, CAST(pack AS BLOB) FROM packs"))


class _UntilDamage:
    """Python reads a row ahead, and so would lose the last good one. A function sees each as SQLite reaches it."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._rows: list[tuple[Any, ...]] = []
        db.create_function("keep", -1, lambda *row: self._rows.append(row))

    def __call__(self, sql: str, *parameters: object) -> list[tuple[Any, ...]]:
        self._rows = []
        with suppress(*UNREADABLE):
            self._db.execute(sql, parameters).fetchall()
        return self._rows


def _tags_in_their_index(db: sqlite3.Connection) -> Iterator[tuple[Any, ...]]:
    """The index is a whole second copy, but SQLite will not read it without the table. So it is declared a table
    itself, in a transaction that is never committed."""
    with suppress(*UNREADABLE):
        try:
            for statement in (
                "BEGIN",
                "PRAGMA writable_schema = ON",
                _INDEX_AS_A_TABLE,
                "PRAGMA writable_schema = RESET",
            ):
                db.execute(statement)
            yield from _UntilDamage(db)("SELECT keep(uid, game, pack, card, copy) FROM twin")
        finally:
            db.rollback()


def _leaf_pages(db: sqlite3.Connection) -> Iterator[int]:
    """The numbers of the pages in the file that look as if they held a table's rows."""
    ((_, _, path),), ((size,),) = db.execute("PRAGMA database_list").fetchmany(1), db.execute("PRAGMA page_size")
    with Path(path).open("rb") as file:
        for number, page in enumerate(iter(lambda: file.read(size), b""), 1):
            if page[0] == _TABLE_LEAF:
                yield number


def _rows_on_any_page(db: sqlite3.Connection, table: str, columns: str) -> list[tuple[Any, ...]]:
    """A page that leads to others may be lost while they are whole. So each page is declared a table of its own, in a
    transaction that is never committed. Rows of another table have another shape, and are left out later."""
    rows, read = [], _UntilDamage(db)
    with suppress(*UNREADABLE):
        ((sql,),) = db.execute("SELECT sql FROM sqlite_master WHERE name = ?", (table,))
        stray = sql.replace(table, "stray", 1).replace("TEXT PRIMARY KEY", "TEXT")
        for page in list(_leaf_pages(db)):
            try:
                db.execute("BEGIN")
                db.execute("PRAGMA writable_schema = ON")
                db.execute("INSERT INTO sqlite_master VALUES ('table', 'stray', 'stray', ?, ?)", (page, stray))
                db.execute("PRAGMA writable_schema = RESET")
                rows += read(f"SELECT keep({columns}) FROM stray")
            finally:
                db.rollback()
                db.execute("PRAGMA writable_schema = RESET")
    return rows


def _rows(db: sqlite3.Connection, table: str) -> Iterator[tuple[Any, ...]]:
    """A row may come more than once."""
    columns = ", ".join(row[0] for row in _UntilDamage(db)("SELECT keep(name) FROM pragma_table_info(?)", table))
    yield from _rows_in_reach(db, table, columns)
    if table == "tags":
        yield from _tags_in_their_index(db)
    if table in ("games", "packs") and not _can_be_read_through(db, table):
        yield from _rows_on_any_page(db, table, columns)


def _can_be_read_through(db: sqlite3.Connection, table: str) -> bool:
    with suppress(*UNREADABLE):
        db.execute(f"SELECT count(*) FROM {table} NOT INDEXED").fetchall()
        return True
    return False


def _rows_in_reach(db: sqlite3.Connection, table: str, columns: str) -> Iterator[tuple[Any, ...]]:
    """From both ends, up to the damage."""
    read = _UntilDamage(db)
    select, key = f"SELECT keep({columns}) FROM {table}", _TABLES[table][0]
    if table in ("games", "moves"):  # one game at a time, since there may be many
        game, last = 0, 0
        while (game := game + 1) <= last + _LONGEST_GAP:
            for row in read(f"{select} WHERE {key} = ?", game):
                last = game
                yield row
        return
    for direction in ("ASC", "DESC"):
        yield from read(f"{select} ORDER BY {key} {direction}")


def _fill(target: sqlite3.Connection, sources: list[sqlite3.Connection], version: int) -> None:
    """Rows that are not of their table's shape are left out."""
    migrate(target, version)
    target.execute("BEGIN")
    with target:
        for source, (table, (_, types)) in product(sources, _TABLES.items()):
            for row in _rows(source, table):
                if all(map(isinstance, row, types)) and _makes_sense(table, row):
                    target.execute(f"INSERT OR IGNORE INTO {table} VALUES ({', '.join('?' * len(row))})", row)
    migrate(target)


def _makes_sense(table: str, row: tuple[Any, ...]) -> bool:
    if table == "packs":
        return _is_whole(*row)
    return table != "settings" or _is_json(row[1])


def _is_json(value: bytes | str) -> bool:
    with suppress(ValueError):
        msgspec.json.decode(value)
        return True
    return False


def _with_first_page_of_a_new_one(damaged: Path, scratch: Path, version: int, *, packed: bool) -> Path:
    """The first page only lists the tables, and they start on the same pages in every database of ours: in one
    order as it is made, and in another once a backup has packed it."""
    blank, graft = scratch / f"blank-{version}-{packed}", scratch / f"graft-{version}-{packed}"
    with closing(connect(blank)) as db:
        migrate(db, version)
        if packed:
            db.execute("VACUUM")
        page = bytearray(blank.read_bytes()[: db.execute("PRAGMA page_size").fetchone()[0]])
    page[28:32] = bytes(4)  # no count of pages, so that the file's own length is believed
    shutil.copyfile(damaged, graft)
    with graft.open("r+b") as file:
        file.write(page)
    return graft


def _version(db: sqlite3.Connection) -> int:
    """By its tables, or 0 if their list cannot be read or is not ours."""
    for version in range(SCHEMA_VERSION, 0, -1):
        with suppress(*UNREADABLE):
            if has_tables_of(db, version):
                return version
    return 0


def _has_its_links(db: sqlite3.Connection) -> bool:
    return any(re.fullmatch("[0-9a-f]{24}", str(link)) for (link,) in _UntilDamage(db)("SELECT keep(link) FROM games"))


def rescue(damaged: Path, target: sqlite3.Connection) -> None:
    """Into an empty database, in today's format. What the damaged file holds is not changed."""
    with closing(connect(damaged, "mode=rw")) as source:
        if version := _version(source):
            return _fill(target, [source], version)
    # The version was on the first page. Format 3 has dropped a column, so the games' links tell which one fits.
    with tempfile.TemporaryDirectory() as scratch, ExitStack() as stack:

        def read_as(version: int) -> list[sqlite3.Connection]:
            grafts = (_with_first_page_of_a_new_one(damaged, Path(scratch), version, packed=p) for p in (False, True))
            return [stack.enter_context(closing(connect(graft, "immutable=1"))) for graft in grafts]

        if any(map(_has_its_links, sources := read_as(SCHEMA_VERSION))):
            return _fill(target, sources, SCHEMA_VERSION)
        return _fill(target, read_as(2), 2)
