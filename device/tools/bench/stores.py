"""Long histories and long games."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from random import Random
from timeit import repeat

from device.catalogue import installed_games
from device.core.session import Replay
from device.demo.run import demo_table
from device.storage.store import Store
from firmware.api.moves import TABLE, Answer


def stock_journal(data: Path, games: int, game: str = "ghost-letters", seats: int = 12) -> None:
    """One game is played and copied; one more is left at its first talk, or else at its start."""
    with Store(data, installed_games(), owner=True, pretend=True) as store:
        players = demo_table(store, "mock", seats, Random(0))
        players.play(game, seats)
        with store.database.writing() as db:
            for row in range(2, games + 1):
                db.execute(
                    "INSERT INTO games SELECT ?, game, status, opening, pack, started, seconds, record,"
                    " names, link, tried FROM games WHERE id = 1",
                    (row,),
                )
                db.execute("INSERT INTO moves SELECT ?, number, move FROM moves WHERE game = 1", (row,))
        players.start(game, seats, ())
        players.play_on(until=lambda: players.table.offers.view(TABLE).timed or players.table.activity.dark)


def long_story(data: Path, scenes: int) -> None:
    """A game of Ghosts in play, in which every scene has been a tie."""
    with Store(data, installed_games(), owner=True, pretend=True) as store:
        players = demo_table(store, "mock", 4, Random(0))
        players.start("ghosts", 4, ())
        session = players.table.session
        assert session is not None
        players.play_on(until=lambda: session.view(TABLE).known.phase == "SetScene")
        totals = (Answer(seat, "total", ("1",)) for seat in (1, 2))
        scene = (Answer(1, "scene", ("1", "2")), Answer(1, "turning-point"), *totals, Answer(TABLE, "tie", ("close",)))
        session.entry.moves += scene * scenes
        session.save()


def _history_seconds(data: Path, games: int) -> float:
    stock_journal(data, games)
    command = (sys.executable, "-m", "device", "history", f"--data={data}")
    return min(repeat(lambda: subprocess.run(command, capture_output=True, check=True), number=1, repeat=3))


def _resume_seconds(data: Path, scenes: int) -> float:
    long_story(data, scenes)
    with Store(data, installed_games()) as store:
        return min(repeat(lambda: Replay(store.journal.entry(1), store.catalogue), number=1, repeat=3))


def figures(scale: float) -> Iterator[tuple[str, str, str]]:
    with tempfile.TemporaryDirectory() as scratch:
        for what, measure, sizes in (
            ("`history`, start included: {:,} and {:,} games", _history_seconds, (3000, 10_000)),
            ("resuming Ghosts: {:,} and {:,} scenes", _resume_seconds, (300, 1000)),
        ):
            few, many = (int(size * scale) for size in sizes)
            times = (measure(Path(scratch) / f"{measure.__name__}-{size}", size) for size in (few, many))
            yield what.format(few, many), "{:.2f} s, {:.2f} s".format(*times), "in proportion"
