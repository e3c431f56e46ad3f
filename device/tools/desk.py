"""Card work from the command line. The box does the work; the terminal follows it."""

import sys
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from device.activities import Context
from device.activities.decks import DeckWork, SkipCard, UndoCard
from device.app import App
from device.cards.cardlist import parse_uid
from device.catalogue import Catalogue
from device.demo.hands import Hands, Stuck
from device.locale.words import typed
from device.storage.database import FULL
from device.storage.store import Store
from device.system import backends
from device.system.config import Config
from device.system.errors import InputError
from firmware.api.moves import TABLE
from firmware.api.prompts import Page
from firmware.api.text import run_on
from hal.ports import Bench

_COMMANDS = {"skip": SkipCard(), "undo": UndoCard()}


def work_at_desk(
    config: Config,
    data: Path,
    catalogue: Catalogue,
    hal: str,
    begin: Callable[[Context], DeckWork],
    write: Callable[[str], None],
) -> tuple[Page, ...]:
    """On `pi`, until the box is told to stop or Ctrl-C. Otherwise each line of input is a UID, skip or undo."""
    if hal == "pi":
        backends.need_pi("Give --hal mock to type UIDs, or to pipe them in from a USB reader.")
    with Store(data, catalogue, config.table, owner=True) as store:
        bench = None if hal == "pi" else backends.open_bench(hal, (), config)
        hardware = bench or backends.open_real(config)
        with closing(hardware):
            app = App(hardware, store)
            table = app.table
            if table.in_play:
                raise InputError("A game is in play. Finish or abandon it first: cards would give its secrets away.")
            work = begin(app.context)
            told: list[str] = []

            def follow() -> None:
                view = work.view(TABLE)
                if told[-1:] != [line := f"{typed(view.title)}: {typed(run_on(*view.lines))}"]:
                    told[:] = [line]
                    write(line)

            table.watchers.append(follow)
            table.on_refusal = lambda reason: write(typed(reason))
            table.go(work)
            table.refresh()
            try:
                if bench:
                    _from_input(app, bench, write)
                while not bench and table.activity is work:
                    app.run_for(0.2)
            except KeyboardInterrupt:
                write("Stopped. Run the same command to go on.")
            store.catch_up()
            if not store.saving:
                raise InputError(f"Not all of that is saved: {FULL}.")
            return work.findings()


def _from_input(app: App, bench: Bench, write: Callable[[str], None]) -> None:
    hands = Hands(app, bench)
    for line in filter(None, map(str.strip, sys.stdin)):
        try:
            motions = hands.do(TABLE, _COMMANDS[line]) if line in _COMMANDS else hands.tap(parse_uid(line))
            for seconds in motions:
                app.run_for(seconds)
        except ValueError as error:
            write(f"Not taken: {error}.")
        except Stuck:
            write(f"There is nothing to {line}.")
