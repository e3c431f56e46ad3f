"""Finished games, one row each."""

from collections.abc import Iterable
from datetime import datetime

from device.spreadsheet import to_csv
from device.storage.journal import Past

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


def history_csv(games: Iterable[Past]) -> str:
    return to_csv((COLUMNS, *map(summary, games)))
