"""The database's tables, as the steps that lead from nothing to today's format. A released step never changes."""

import hmac
import json
import secrets
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

_TABLES_1 = (
    "CREATE TABLE packs (digest TEXT PRIMARY KEY, pack BLOB NOT NULL)",
    "CREATE TABLE games (id INTEGER PRIMARY KEY, game TEXT NOT NULL, status TEXT NOT NULL, opening BLOB NOT NULL,"
    " pack TEXT NOT NULL, started REAL NOT NULL, seconds REAL NOT NULL, record TEXT, recap TEXT)",
    "CREATE INDEX games_by_status ON games (status, game)",
    "CREATE TABLE moves (game INTEGER, number INTEGER, move BLOB NOT NULL, PRIMARY KEY (game, number)) WITHOUT ROWID",
    "CREATE TABLE tags (uid BLOB PRIMARY KEY, game TEXT NOT NULL, pack TEXT NOT NULL, card TEXT NOT NULL,"
    " copy INTEGER NOT NULL, UNIQUE (game, pack, card, copy)) WITHOUT ROWID",
    "CREATE TABLE names (game TEXT, pack TEXT, card TEXT, name TEXT NOT NULL, PRIMARY KEY (game, pack, card))"
    " WITHOUT ROWID",
    "CREATE TABLE settings (key TEXT PRIMARY KEY, value BLOB NOT NULL) WITHOUT ROWID",
)


def connect(path: Path | str, query: str = "") -> sqlite3.Connection:
    target = f"{path.resolve().as_uri()}?{query}" if isinstance(path, Path) else path
    db = sqlite3.connect(target, uri=True, isolation_level=None, check_same_thread=False, timeout=2)
    db.text_factory = lambda data: data.decode(errors="replace")  # one bad byte must not fail a whole query
    return db


def new_link() -> str:
    """The key in the address of a game's recap."""
    return secrets.token_hex(12)


def _to_1(db: sqlite3.Connection) -> None:
    for statement in _TABLES_1:
        db.execute(statement)


def _to_2(db: sqlite3.Connection) -> None:
    db.execute("ALTER TABLE games ADD COLUMN names TEXT")  # the players', by seat
    db.execute("ALTER TABLE games ADD COLUMN link TEXT")
    db.execute("ALTER TABLE games ADD COLUMN tried TEXT")  # the code that could not resume it
    db.execute("ALTER TABLE names ADD COLUMN meant TEXT")  # a name from when names gave roles and traits
    db.execute("UPDATE names SET meant = name")
    share = b""  # format 1 made each link from the game's number and a secret kept with the PIN
    with suppress(ValueError, TypeError, KeyError):
        share = json.loads(db.execute("SELECT value FROM settings WHERE key = 'pin'").fetchone()[0])["share"].encode()
    with suppress(ValueError, TypeError, KeyError, AttributeError):  # a phone's seat kept its player's name too
        phones = json.loads(db.execute("SELECT value FROM settings WHERE key = 'phones'").fetchone()[0])
        first_to_have = {held["name"].casefold(): seat for seat, held in reversed(phones.items())}
        roster = {seat: phones[seat]["name"] for seat in first_to_have.values()}
        for key, value in (("roster", roster), ("phones", {seat: held["token"] for seat, held in phones.items()})):
            db.execute("INSERT OR REPLACE INTO settings VALUES (?, ?)", (key, json.dumps(value).encode()))
    for (game,) in db.execute("SELECT id FROM games").fetchall():
        link = hmac.new(share, str(game).encode(), "sha256").hexdigest()[:24] if share else new_link()
        db.execute("UPDATE games SET link = ? WHERE id = ?", (link, game))


_STEPS = (_to_1, _to_2)
SCHEMA_VERSION = len(_STEPS)


def version_of(db: sqlite3.Connection) -> int:
    version: int = db.execute("PRAGMA user_version").fetchone()[0]
    return version


def migrate(db: sqlite3.Connection, to: int = SCHEMA_VERSION) -> None:
    """All or nothing. Another process may be doing the same, so the version is read again under the lock."""
    if version_of(db) < to:
        db.execute("BEGIN IMMEDIATE")
        with db:
            for step in _STEPS[version_of(db) : to]:
                step(db)
            db.execute(f"PRAGMA user_version = {to}")


def _shape(db: sqlite3.Connection) -> list[tuple[str, str, str | None]]:
    tables = "sqlite_master AS part LEFT JOIN pragma_table_info(part.name) AS field"
    return db.execute(f"SELECT part.type, part.name, field.name FROM {tables} ORDER BY part.name, cid").fetchall()


def has_tables_of(db: sqlite3.Connection, version: int) -> bool:
    """And nothing else, such as a trigger."""
    with closing(connect(":memory:")) as fresh:
        migrate(fresh, version)
        return _shape(db) == _shape(fresh)
