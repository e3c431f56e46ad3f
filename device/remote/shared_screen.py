"""What the shared screen is sent: the public view, and nothing else."""

from collections.abc import Callable

from device.activities import Context
from device.core.activity import Addon
from device.core.presenter import Presenter
from device.core.table import Table
from device.locale.words import Surface
from device.protocol import Connection
from device.protocol.from_pages import Ping, ScreenHello
from device.protocol.to_pages import GameCard, ScreenDark, ScreenGame, ScreenIdle, ScreenState
from device.remote.album import Album
from device.remote.host_calls import HostCalls
from device.remote.page_data import slide_data, view_data
from device.remote.status import StatusTracker
from firmware.api.moves import TABLE
from firmware.api.text import BLANK, Text


class SharedScreen(Addon):
    def __init__(
        self,
        table: Table,
        presenter: Presenter,
        context: Context,
        status: StatusTracker,
        album: Album,
        calls: HostCalls,
        address: Callable[[], str],
    ) -> None:
        self._table = table
        self._presenter = presenter
        self._context = context
        self._status = status
        self._album = album
        self._calls = calls
        self._address = address
        self._connections: set[Connection] = set()
        self._last_sent: tuple[Text, str] = BLANK, ""  # what changes with time alone

    def open(self, connection: Connection, hello: ScreenHello) -> None:
        self._connections.add(connection)
        connection.send(self.state())

    def receive(self, connection: Connection, request: Ping) -> None:
        """It has nothing to ask."""

    def close(self, connection: Connection) -> None:
        self._connections.discard(connection)

    def tick(self, now: float) -> None:
        if self._connections and (timed := (self._presenter.box.timer, self._address())) != self._last_sent:
            self._last_sent = timed
            self.table_changed()

    def table_changed(self) -> None:
        if self._connections:
            state = self.state()
            for connection in self._connections:
                connection.send(state)

    def state(self) -> ScreenState:
        status, words = self._status.now(), self._context.roster.words(Surface.WHOLE)
        view, lang, host = self._table.offers.view(TABLE), words.language.code, words(self._calls.line)
        if status.dark and status.in_play and not view.lesson:
            return ScreenDark(status.box, lang)
        bulletin = words.all(self._table.bulletin.lines)
        if not status.game:
            entries = (game.entry for game in self._context.store.catalogue.values())
            games = tuple(GameCard(words(entry.title), entry.icon, words(entry.pitch)) for entry in entries)
            names = tuple(name for _, name in status.names)
            return ScreenIdle(status.box, lang, host, bulletin, self._address(), games, names)
        return ScreenGame(
            box=status.box,
            lang=lang,
            host=host,
            bulletin=bulletin,
            game=words(status.title),
            game_number=self._table.game_number,
            timer=words(self._presenter.box.timer),
            view=view_data(view, TABLE, words),
            show=tuple(slide_data(slide, words) for slide in view.show),
            over=not status.in_play,
            teach=status.teach,
            dim=status.dark and status.in_play,
            album=self._album.data(),
        )
