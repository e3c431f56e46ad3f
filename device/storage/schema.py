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


def _to_3(db: sqlite3.Connection) -> None:
    db.execute("ALTER TABLE games DROP COLUMN recap")
    db.execute("UPDATE OR REPLACE settings SET key = 'other tables' WHERE key = 'floor'")
    _gather_the_players(db)
    for game, opening in db.execute("SELECT id, opening FROM games WHERE status IN ('playing', 'broken')").fetchall():
        with suppress(ValueError, TypeError, KeyError, AttributeError):  # a damaged game is left as it is
            stored = json.loads(opening)
            if not stored.get("copies"):
                _give_taps_their_copies(db, game, stored["game"], stored["pack_name"])


def _gather_the_players(db: sqlite3.Connection) -> None:
    """Format 2 kept names, phones and languages in three settings, each by seat."""
    players: dict[str, dict[str, str]] = {}
    for key, field in (("roster", "name"), ("phones", "phone"), ("pod languages", "language")):
        with suppress(ValueError, TypeError, AttributeError):
            (stored,) = db.execute("SELECT value FROM settings WHERE key = ?", (key,)).fetchone()
            for seat, value in json.loads(stored).items():
                players.setdefault(seat, {})[field] = value
        db.execute("DELETE FROM settings WHERE key = ?", (key,))
    if players:
        db.execute("INSERT OR IGNORE INTO settings VALUES ('players', ?)", (json.dumps(players).encode(),))


def _give_taps_their_copies(db: sqlite3.Connection, row: int, game: str, pack: str) -> None:
    """Format 1 did not store which of the owner's copies a tapped card came from, and the card may be tapped again.
    Where only one copy of it has a tag, it was that one. A card that an answer has named is over and done with."""
    stored = db.execute("SELECT number, move FROM moves WHERE game = ?", (row,)).fetchall()
    moves = {number: json.loads(move) for number, move in stored}
    named = {value for move in moves.values() for value in move.get("values", ())}
    in_one_copy = "SELECT card, copy FROM tags WHERE game = ? AND pack = ? GROUP BY card HAVING count(*) = 1"
    copies = {card: copy for card, copy in db.execute(in_one_copy, (game, pack)) if copy > 1 and card not in named}
    for number, move in moves.items():
        if "card" in move and move["card"].get("id") in copies:
            move["card"]["copy"] = copies[move["card"]["id"]]
            changed = json.dumps(move).encode()
            db.execute("UPDATE moves SET move = ? WHERE game = ? AND number = ?", (changed, row, number))


_STEPS = (_to_1, _to_2, _to_3)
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
