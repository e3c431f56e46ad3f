"""Card work from the command line. The box does the work; the terminal follows it."""

import sys
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from device import backends
from device.activities import Context
from device.activities.cards import DeckWork
from device.cards.cardlist import parse_uid
from device.config import Config
from device.errors import InputError
from device.storage.store import Store
from device.table import Table
from firmware.prompts import Page
from firmware.protocol import TABLE, Answer
from hal.ports import Bench


def work_at_desk(
    config: Config, data: Path, hal: str, begin: Callable[[Context], DeckWork], write: Callable[[str], None]
) -> tuple[Page, ...]:
    """On `pi`, until the box is told to stop or Ctrl-C. Otherwise each line of input is a UID, skip or undo."""
    if hal == "pi":
        backends.need_pi("Give --hal mock to type UIDs, or to pipe them in from a USB reader.")
    with Store(data, config.table, owner=True) as store:
        bench = None if hal == "pi" else backends.open_bench(hal, (), config)
        hardware = bench or backends.open_real(config)
        with closing(hardware):
            table = Table(hardware, store)
            if table.in_play:
                raise InputError("A game is in play. Finish or abandon it first: cards would give its secrets away.")
            work = begin(table.context)
            told: list[str] = []

            def follow() -> None:
                view = work.view(TABLE)
                if told[-1:] != [line := f"{view.title}: {' '.join(view.lines)}"]:
                    told[:] = [line]
                    write(line)

            table.watchers.append(follow)
            table.on_refusal = write
            table.go(work)
            table.refresh()
            try:
                if bench:
                    _from_input(table, bench, write)
                while not bench and table.activity is work:
                    table.run_for(0.2)
            except KeyboardInterrupt:
                write("Stopped. Run the same command to go on.")
            return work.findings()


def _from_input(table: Table, bench: Bench, write: Callable[[str], None]) -> None:
    from device.demo.hands import Hands, Stuck

    hands = Hands(table, bench)
    for line in filter(None, map(str.strip, sys.stdin)):
        try:
            motions = hands.answer(Answer(TABLE, line)) if line in ("skip", "undo") else hands.tap(parse_uid(line))
            for seconds in motions:
                table.run_for(seconds)
        except ValueError as error:
            write(f"Not taken: {error}.")
        except Stuck:
            write(f"There is nothing to {line}.")
