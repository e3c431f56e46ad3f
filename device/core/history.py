"""Finished games: one row each, their records worked out afresh, and their recaps."""

import hmac
import logging
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from device.core.session import Replay
from device.locale.words import Names
from device.storage.journal import PastGame
from device.storage.store import Store
from device.system.errors import InputError
from device.system.spreadsheet import to_csv
from firmware.api.moves import TABLE
from firmware.api.prompts import Page, Photos
from firmware.api.text import Text

COLUMNS = ("id", "started", "game", "players", "options", "minutes", "winners")

log = logging.getLogger(__name__)


class Recap(NamedTuple):
    title: Text
    started: float
    names: Names
    pages: tuple[Page, ...]
    photos: Photos


def when(seconds: float) -> str:
    return datetime.fromtimestamp(seconds).strftime("%Y-%m-%d %H:%M")


def summary(past: PastGame) -> tuple[str, ...]:
    record = past.record
    return (
        str(past.id),
        when(past.started),
        record["game"],
        str(record["players"]),
        " ".join(record["options"]),
        f"{past.seconds / 60:.1f}",
        " ".join(map(str, record.get("winners", ()))),
    )


def history_csv(games: Iterable[PastGame]) -> str:
    return to_csv((COLUMNS, *map(summary, games)))


def history_table(games: Iterable[PastGame]) -> str:
    rows = [tuple(map(str.title, COLUMNS)), *map(summary, games)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ("  ".join(map(str.ljust, row, widths)).rstrip() + "\n" for row in rows)
    return "".join(lines) if rows[1:] else "No game has been finished yet.\n"


def _replay(store: Store, row: int) -> Replay:
    try:
        replay = Replay(store.journal.entry(row), store.catalogue)
        if replay.recap():
            return replay
    except Exception:  # a damaged move can trip the rules in any way
        pass
    raise InputError(f"Game {row} cannot be played again from its moves: they are damaged, or its game is missing.")


def replayed(store: Store, past: PastGame) -> PastGame:
    replay = _replay(store, past.id)
    return replace(past, record=replay.record_of(replay.state) or {})


def readable(store: Store, games: Iterable[PastGame]) -> Iterator[PastGame]:
    """A damaged record is worked out afresh from its moves. Failing that, its game is reported and left out."""
    for past in games:
        try:
            yield past if past.record else replayed(store, past)
        except InputError as error:
            log.warning("%s It is left out.", error)


def recap_of(store: Store, row: int, link: str) -> Recap | None:
    """No words are stored: the story is told anew from the moves."""
    if not hmac.compare_digest(link, store.journal.link(row)):
        return None
    replay = _replay(store, row)
    photos = replay.game.rules.view(replay.state, TABLE).photos
    return Recap(replay.game.entry.title, replay.entry.started, replay.entry.names, replay.recap(), photos)
