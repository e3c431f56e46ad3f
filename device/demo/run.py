"""A table of demo players, and the telling of their games."""

from collections.abc import Callable, Sequence
from random import Random

from device.app.wiring import App
from device.core.players import Roster
from device.core.session import Session
from device.demo.effort import CountingPlayers
from device.locale.languages import ENGLISH
from device.locale.words import Surface
from device.storage.store import Store
from device.system.backends import open_virtual_hardware
from firmware.api.moves import TABLE
from firmware.api.prompts import Page
from firmware.api.text import BLANK, Series, Text, Verbatim, plural, run_on


def demo_table(
    store: Store,
    hal: str,
    pods: int,
    rng: Random,
    names: Sequence[str] = (),
    *,
    patient: bool = False,
    language: str = "",
) -> CountingPlayers:
    """It has a roster of its own, so the store's is neither used nor changed."""
    roster = Roster(None, store.languages, language)
    roster.rename(dict(enumerate(names, 1)))
    hardware = open_virtual_hardware(hal, range(1, pods + 1))
    app = App(hardware, store, rng=Random(rng.getrandbits(64)), roster=roster)
    players = CountingPlayers(app, hardware, Random(rng.getrandbits(64)), patient=patient)
    app.table.watchers.append(hardware.heard.clear)  # nobody is listening, and it would pile up
    app.run_for(1)
    return players


class Commentary:
    """Tells each game as the box's own screen does, and then its epilogue."""

    def __init__(self, app: App, write: Callable[[str], None]) -> None:
        self._app = app
        self._write = write
        self._session: Session | None = None
        self._moves = -1
        self._title: Text = BLANK

    def __call__(self) -> None:
        session, words = self._app.table.session, self._app.roster.words(Surface.TYPED)
        if session is None or (session is self._session and len(session.entry.moves) == self._moves):
            return
        if session is not self._session:
            entry, setup = session.game.entry, session.setup
            by_id = words.language is ENGLISH  # as they are given to the command
            options = (Verbatim(option) if by_id else entry.options[option] for option in setup.options)
            table = Series((plural("{n} player", "{n} players", setup.players), *options), ", ")
            self._write(f"== {words(entry.title)}: {words(table)} ==")
        self._session, self._moves = session, len(session.entry.moves)
        view = session.view(TABLE)
        for line in words.all(view.news):
            self._write(f"  {line}")
        if session.over:
            for page in (*view.pages, Page(view.title, view.lines)):
                self._write(f"\n{words(page.title)}\n" + "\n".join(f"  {line}" for line in words.all(page.lines)))
            self._write("")
        elif view.title != self._title:
            self._write(f"{words(view.title)}: {words(run_on(*view.lines))}".rstrip(": "))
        self._title = view.title
