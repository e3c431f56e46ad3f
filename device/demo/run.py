"""A table of demo players, and the telling of their games."""

from collections.abc import Callable
from random import Random

from device.backends import open_bench
from device.demo.players import DemoPlayers
from device.session import Session
from device.storage.store import Store
from device.table import Table
from firmware.protocol import TABLE


def demo_table(store: Store, hal: str, pods: int, rng: Random) -> DemoPlayers:
    bench = open_bench(hal, range(1, pods + 1))
    table = Table(bench, store, rng=Random(rng.getrandbits(64)))
    players = DemoPlayers(table, bench, Random(rng.getrandbits(64)))
    table.watchers.append(bench.heard.clear)  # nobody is listening, and it would pile up
    table.run_for(1)
    return players


class Commentary:
    """Tells each game as the box's own screen does, and then its epilogue."""

    def __init__(self, table: Table, write: Callable[[str], None]) -> None:
        self._table = table
        self._write = write
        self._session: Session | None = None
        self._moves = -1
        self._title = ""

    def __call__(self) -> None:
        session = self._table.session
        if session is None or (session is self._session and len(session.entry.moves) == self._moves):
            return
        if session is not self._session:
            options = "".join(f", {option}" for option in session.setup.options)
            self._write(f"== {session.game.title}: {session.setup.players} players{options} ==")
        self._session, self._moves = session, len(session.entry.moves)
        view = session.view(TABLE)
        for line in view.news:
            self._write(f"  {line}")
        if session.over:
            for page in (*session.entry.recap[1:], session.entry.recap[0]):
                self._write(f"\n{page.title}\n" + "\n".join(f"  {line}" for line in page.lines))
            self._write("")
        elif view.title != self._title:
            self._write(f"{view.title}: {' '.join(view.lines)}".rstrip(": "))
        self._title = view.title
