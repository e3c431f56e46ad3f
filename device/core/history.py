"""Finished games: one row each, their records worked out afresh, and their recaps."""

import hmac
import logging
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from device.core.session import Replay
from device.locale.words import Names
from device.storage.journal import Past
from device.storage.store import Store
from device.system.errors import InputError
from device.system.spreadsheet import to_csv
from firmware.api.moves import TABLE
from firmware.api.prompts import Page, Photos

COLUMNS = ("id", "started", "game", "players", "options", "minutes", "winners")

log = logging.getLogger(__name__)


class Recap(NamedTuple):
    game: str
    names: Names
    pages: tuple[Page, ...]
    photos: Photos


def summary(past: Past) -> tuple[str, ...]:
    record = past.record
    return (
        str(past.id),
        datetime.fromtimestamp(past.started).strftime("%Y-%m-%d %H:%M"),
        record["game"],
        str(record["players"]),
        " ".join(record["options"]),
        f"{past.seconds / 60:.1f}",
        " ".join(map(str, record.get("winners", ()))),
    )


def history_csv(games: Iterable[Past]) -> str:
    return to_csv((COLUMNS, *map(summary, games)))


def _replay(store: Store, row: int) -> Replay:
    try:
        replay = Replay(store.journal.entry(row), store.catalogue)
        if replay.recap():
            return replay
    except Exception:  # a damaged move can trip the rules in any way
        pass
    raise InputError(f"Game {row} cannot be played again from its moves: they are damaged, or its game is missing.")


def replayed(store: Store, past: Past) -> Past:
    replay = _replay(store, past.id)
    return replace(past, record=replay.record_of(replay.state) or {})


def readable(store: Store, games: Iterable[Past]) -> Iterator[Past]:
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
    return Recap(replay.game.name, replay.entry.names, replay.recap(), photos)
