"""Finished games, one row each."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime

from device.session import Session
from device.spreadsheet import to_csv
from device.storage.journal import Journal, Past

COLUMNS = ("id", "started", "game", "players", "options", "minutes", "winners")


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


def replayed(journal: Journal, past: Past) -> Past:
    session = Session(journal.entry(past.id), journal, lambda: 0)
    setup = session.setup
    head = {"game": setup.game, "players": setup.players, "options": list(setup.options)}
    return replace(past, record=head | (session.game.record(session.state) or {}))


def history_csv(games: Iterable[Past]) -> str:
    return to_csv((COLUMNS, *map(summary, games)))
