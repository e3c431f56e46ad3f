"""Kills a playing table at random points, and checks each resume. Run: python -m tests.power_cuts [CUTS]

SIGKILL stands in for the plug. It does not drop what the kernel had cached; for that we rely on SQLite's
synchronous=FULL.
"""

import os
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from random import Random

from device.activities.play import CarryOn
from device.panels.current_screen import screen_of
from hal.mock import MockHardware
from tests.mock_table import MockTable
from tests.rules import GAMES


class Reporting(MockHardware):
    """Whatever a screen shows is an acknowledgement of every move so far."""

    table = None

    def show(self, panel, frame, *, urgent=False):
        super().show(panel, frame)
        if self.table and self.table.session:
            os.write(1, f"{self.table.session.entry.row} {len(self.table.session.entry.moves)}\n".encode())


def play_until_killed(data, seed):
    table = MockTable(data=data, seed=seed, hardware=Reporting(range(1, 4)))
    table.hardware.table = table.table
    if table.session:
        table.do(CarryOn())
        table.finish()
    for number in range(1000):
        game = list(GAMES.values())[(seed + number) % len(GAMES)]
        table.start(game.name, game.entry.usual).finish()


def cut_power(data, cuts, seed):
    """Returns how many acknowledged moves were checked."""
    rng, checked = Random(seed), 0
    for _ in range(cuts):
        command = [sys.executable, "-m", "tests.power_cuts", "--play", str(data), str(rng.getrandbits(30))]
        with subprocess.Popen(command, stdout=subprocess.PIPE, cwd=Path(__file__).parents[1]) as child:
            told = child.stdout.readline() if rng.random() < 0.85 else b""  # the rest are cut while starting
            time.sleep(rng.uniform(0, 0.1 if told else 0.4))
            child.kill()
            told += child.stdout.read()
        assert child.returncode == -signal.SIGKILL
        table = MockTable(3, data=data)
        assert not table.app.faults.count and not list(data.glob("*.damaged-*"))
        screens = [screen_of(panel) for panel in table.panels.values()]
        assert not any(screen.frame.secret for screen in screens)
        for row, moves in dict(map(int, line.split()) for line in told.splitlines()).items():
            ((stored,),) = table.store.database.rows("SELECT count(*) FROM moves WHERE game = ?", (row,))
            assert stored >= moves, f"game {row} has {stored} moves, but {moves} were acknowledged"
            assert table.session is None or table.session.entry.row != row or len(table.moves) == stored
            checked += moves
        assert not table.store.database.rows("SELECT id FROM games WHERE status NOT IN ('playing', 'finished')")
        table.close()
    return checked


if __name__ == "__main__":
    if sys.argv[1:2] == ["--play"]:
        play_until_killed(Path(sys.argv[2]), int(sys.argv[3]))
    with tempfile.TemporaryDirectory() as scratch:
        count = int(sys.argv[1]) if sys.argv[1:] else 1000
        cut_power(Path(scratch), count, seed=0)
        print(f"{count} cuts: every acknowledged move was there, and no secret showed.")
