"""Finished games: a page of them, all of them, and one game's recap."""

from collections.abc import Iterable, Mapping
from datetime import date
from functools import cache
from typing import NamedTuple

from device.core.history import history_csv, readable, recap_of, when
from device.gateway.data_folder import DataFolder
from device.gateway.threads import SlowWork, on_worker_thread
from device.locale.words import Names
from device.storage.journal import PastGame
from device.storage.store import Store
from device.system.clock import CLOCK
from firmware.api.prompts import Page, spots
from firmware.api.text import Text

ON_A_PAGE = 20


class ListedGame(NamedTuple):
    id: int
    title: Text
    day: date
    started: str
    players: int
    minutes: float
    link: str


class HistoryPage(NamedTuple):
    games: tuple[ListedGame, ...]
    older: int  # if there are older ones, the number that they are before
    is_newest: bool
    today: date
    every_game: tuple[ListedGame, ...]  # for the charts, which only the newest page has


class RecapPage(NamedTuple):
    title: Text
    started: str
    names: Names
    pages: tuple[Page, ...]
    photographed: Mapping[str, str]  # the picture of each place in the photos of its table


def _listed(store: Store, games: Iterable[PastGame]) -> tuple[ListedGame, ...]:
    @cache
    def title_of(game: str) -> Text:
        removed = None if game in store.catalogue else store.journal.deck_of(game)
        return removed.said(removed.title) if removed else store.catalogue.title_of(game)

    return tuple(
        ListedGame(
            id=game.id,
            title=title_of(game.record["game"]),
            day=date.fromtimestamp(game.started),
            started=when(game.started),
            players=game.record["players"],
            minutes=game.seconds / 60,
            link=f"/recap/{game.id}-{game.link}",
        )
        for game in games
    )


class HistoryGateway:
    def __init__(self, worker: SlowWork, folder: DataFolder) -> None:
        self._worker = worker
        self._folder = folder

    @on_worker_thread
    def page(self, before: int, day: str) -> HistoryPage:
        """The newest games. Or those `before` a game's number, or from a `day` back."""
        with self._folder.store() as store:
            if day and not before:
                until_then = (game.id for game in store.journal.finished() if when(game.started)[:10] <= day)
                before = max(until_then, default=0) + 1
            games = store.journal.latest(ON_A_PAGE + 1, before)
            return HistoryPage(
                games=_listed(store, readable(store, games[:ON_A_PAGE])),
                older=games[ON_A_PAGE - 1].id if len(games) > ON_A_PAGE else 0,
                is_newest=not before,
                today=date.fromtimestamp(CLOCK.now()),
                every_game=() if before else _listed(store, readable(store, store.journal.finished())),
            )

    @on_worker_thread
    def as_csv(self) -> bytes:
        with self._folder.store() as store:
            return history_csv(readable(store, store.journal.finished())).encode("utf-8-sig")

    @on_worker_thread
    def recap(self, game: int, link: str) -> RecapPage | None:
        with self._folder.store() as store:
            recap = recap_of(store, game, link)
        if recap is None:
            return None
        return RecapPage(recap.title, when(recap.started), recap.names, recap.pages, spots(recap.photos))
