"""Packs as they were before each sweeping change: the file, the tags and the owner's names, exactly."""

import glob
import re
from contextlib import ExitStack, suppress
from pathlib import Path

import msgspec
from msgspec import Struct

from device.locale.words import refusing
from device.storage.library import Library
from device.system.clock import CLOCK
from device.system.files import replacing, write_whole
from firmware.api.text import msg

EARLIER_VERSION = 1
MOST_KEPT = 50  # for each pack
_NAME = re.compile(r"(.+)\.earlier-(\d+)\.json")


class EarlierListSummary(Struct):
    version: int
    when: float
    before: str  # the change
    cards: int
    tagged: int


class EarlierList(EarlierListSummary):
    file: bytes | None  # None for a built-in pack
    tags: list[tuple[bytes, str, int]]
    names: list[tuple[str, str, str | None]]


def _paths(library: Library, game: str, name: str) -> dict[int, Path]:
    """Newest first."""
    found = library.pack_files.path(game, name).parent.glob(f"{glob.escape(name)}.earlier-*.json")
    return dict(
        sorted(((int(match[2]), path) for path in found if (match := _NAME.fullmatch(path.name))), reverse=True)
    )


def packs_with_a_past(library: Library, game: str) -> set[str]:
    found = library.pack_files.path(game, "any").parent.glob("*.json")
    return {match[1] for path in found if (match := _NAME.fullmatch(path.name))}


def headings(library: Library, game: str, name: str) -> dict[int, EarlierListSummary]:
    found = {}
    for number, path in _paths(library, game, name).items():
        with suppress(OSError, ValueError):
            found[number] = msgspec.json.decode(path.read_bytes(), type=EarlierListSummary)
    return found


def read(library: Library, game: str, name: str, number: int) -> EarlierList:
    with suppress(KeyError, OSError, ValueError):
        earlier = msgspec.json.decode(_paths(library, game, name)[number].read_bytes(), type=EarlierList)
        if earlier.version <= EARLIER_VERSION:
            return earlier
    raise refusing(msg("That earlier list is gone, damaged, or from a newer Letterbox."))


def keep(library: Library, game: str, name: str, before: str) -> None:
    path, packs, where = (
        library.pack_files.path(game, name),
        library.pack_files.packs(game),
        "WHERE game = ? AND pack = ?",
    )
    tags = library.database.rows(f"SELECT uid, card, copy FROM tags {where}", (game, name))
    names = library.database.rows(f"SELECT card, name, meant FROM names {where}", (game, name))
    if not (path.exists() or name in packs):
        return
    file = path.read_bytes() if path.exists() else None
    cards = len(library.pack(game, name).cards) if name in packs else 0
    earlier = EarlierList(EARLIER_VERSION, CLOCK.now(), before, cards, len(tags), file, tags, names)
    paths = _paths(library, game, name)
    write_whole(path.with_name(f"{name}.earlier-{max(paths, default=0) + 1}.json"), msgspec.json.encode(earlier))
    for oldest in list(paths.values())[MOST_KEPT - 1 :]:
        oldest.unlink()


def put(
    library: Library,
    game: str,
    name: str,
    file: bytes | None,
    tags: list[tuple[bytes, str, int]],
    names: list[tuple[str, str, str | None]],
) -> int:
    """All or nothing. Returns how many of the tags are now on another pack's cards, where they stay."""
    path = library.pack_files.path(game, name)
    with ExitStack() as both:
        if file is not None:
            both.enter_context(replacing(path, file))
        db = both.enter_context(library.database.writing())
        for table in ("tags", "names"):
            db.execute(f"DELETE FROM {table} WHERE game = ? AND pack = ?", (game, name))
        db.executemany("INSERT INTO names VALUES (?, ?, ?, ?, ?)", [(game, name, *row) for row in names])
        rows = [(uid, game, name, card, copy) for uid, card, copy in tags]
        stored = db.executemany("INSERT OR IGNORE INTO tags VALUES (?, ?, ?, ?, ?)", rows).rowcount
    if file is None:
        path.unlink(missing_ok=True)
    return len(tags) - max(0, stored)
