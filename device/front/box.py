"""The table's panel, as a page has it. Use it only on the table's thread."""

from collections.abc import Sequence

from device.core.offers import LookAtTable
from device.core.presenter import Notice, Presenter
from device.core.table import Table
from device.panels.menus import Group, MenuItem
from device.panels.offer import Offer
from firmware.api.moves import TABLE
from firmware.api.prompts import Page
from hal.computer import Playlist
from hal.readers.typed import TypedLines


class BoxFront:
    def __init__(self, table: Table, presenter: Presenter, playlist: Playlist, lines: TypedLines | None) -> None:
        self.playlist = playlist
        self.lines = lines  # where a reader's typing goes, if the table has such a reader
        self._table = table
        self._presenter = presenter

    def question(self) -> Offer | None:
        """The table's own, or that of the seat whose turn it is to take the box."""
        main = self._presenter.box.main
        return main.offer if main else None

    def menu(self) -> Sequence[MenuItem]:
        entries = self._table.offers.menu(TABLE)
        return [entry for entry in entries if isinstance(entry, Group) or not isinstance(entry.prompt.id, LookAtTable)]

    def secrets(self, seat: int) -> tuple[Page, ...]:
        return self._table.offers.view(seat).secrets if seat in self._table.offers.passed else ()

    def notices(self) -> list[Notice]:
        return self._presenter.notices

    @property
    def dark(self) -> bool:
        return self._table.activity.dark and not self._presenter.light_asked
