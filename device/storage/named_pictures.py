"""Which pictures a pack, an earlier list or a game still names. Any thread may ask."""

import json
import re
from collections import defaultdict
from contextlib import closing, suppress
from pathlib import Path

import msgspec

from device.storage.database import DATABASE
from device.storage.journal import ABANDONED, FINISHED
from device.storage.pack_files import PACKS
from device.storage.schema import connect
from firmware.api.moves import PHOTO
from firmware.api.packs import PICTURE_KEY

_TO_UNDO = 3  # of each photo in a game that is not over, so many takes are kept


class _EarlierList(msgspec.Struct):
    file: bytes | None


def _keys_in(file: bytes) -> set[str]:
    """It is searched and not parsed, so that a pack with a mistake in it keeps its pictures."""
    return set(re.findall(PICTURE_KEY, file.replace(b"\0", b"").decode("latin-1")))


def in_packs(data: Path) -> set[str]:
    found: set[str] = set()
    for pack in data.glob(f"{PACKS}/*/*.toml"):
        with suppress(OSError):
            found |= _keys_in(pack.read_bytes())
    return found


def in_earlier_lists(data: Path) -> set[str]:
    found: set[str] = set()
    for earlier in data.glob(f"{PACKS}/*/*.earlier-*.json"):
        with suppress(ValueError):  # a damaged one cannot be gone back to
            found |= _keys_in(msgspec.json.decode(earlier.read_bytes(), type=_EarlierList).file or b"")
    return found


def in_games(data: Path) -> set[str]:
    """Those of its pack as it was, and its own photos, but not the takes that were thrown away."""
    found: set[str] = set()
    takes: defaultdict[tuple[int, str, str], list[list[str]]] = defaultdict(list)
    with closing(connect(data / DATABASE, "mode=ro")) as db:
        packs = "SELECT CAST(pack AS BLOB) FROM packs WHERE digest IN (SELECT pack FROM games WHERE status != ?)"
        for (pack,) in db.execute(packs, (ABANDONED,)):
            found |= _keys_in(pack)
        photos = (
            "SELECT id, status, move FROM games JOIN moves ON moves.game = id"
            " WHERE status != ? AND instr(CAST(move AS TEXT), ?) ORDER BY id, number"
        )
        for game, status, move in db.execute(photos, (ABANDONED, f'"ask":"{PHOTO}"')):
            photo, *pictures = json.loads(move)["values"]
            takes[game, status, photo].append(pictures)
    for (_, status, _), all_takes in takes.items():
        found.update(*all_takes[-1 if status == FINISHED else -_TO_UNDO :])
    return found
