"""A game's pictures, in sets. Every page fetches all of them, in the same sets, so that no request tells a secret."""

import hashlib
from collections.abc import Sequence

from device.core.table import Table
from device.protocol.views import AlbumData
from firmware.api.moves import TABLE
from firmware.api.prompts import Photos

_IN_A_SET = 16


def set_id(keys: Sequence[str]) -> str:
    return hashlib.sha256("".join(keys).encode()).hexdigest()[:24]


class Album:
    """All that the game could show anyone: the pictures of its whole pack, and the photos of its table."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._as_of: tuple[int, Photos] | None = None
        self._sets: dict[str, tuple[str, ...]] = {}
        self._data = AlbumData((), {})

    def _catch_up(self) -> None:
        session = self._table.session
        photos = session.view(TABLE).photos if session else ()
        if (self._table.game_number, photos) == self._as_of:
            return
        self._as_of = self._table.game_number, photos
        of_the_pack = sorted({card.picture for card in session.setup.pack.cards if card.picture}) if session else []
        sets = [tuple(of_the_pack[at : at + _IN_A_SET]) for at in range(0, len(of_the_pack), _IN_A_SET)]
        sets += [keys for _, keys in photos]
        self._sets = {set_id(keys): keys for keys in sets}
        self._data = AlbumData(tuple(map(set_id, sets)), {photo: set_id(keys) for photo, keys in photos})

    def data(self) -> AlbumData:
        self._catch_up()
        return self._data

    def pictures_in(self, id: str) -> tuple[str, ...] | None:
        self._catch_up()
        return self._sets.get(id)
