"""Cards' pictures out, and photos in."""

import asyncio
import json
from collections.abc import Sequence
from typing import IO, NamedTuple

from device.cards.photo import LARGEST_PHOTO
from device.cards.photo_grid import PhotoGrid
from device.cards.photo_worker import process_photo
from device.core.table import NOT_FOR_YOU, Table
from device.gateway.data_folder import DataFolder
from device.gateway.threads import on_table_thread, run_on
from device.remote.album import Album, set_id
from device.remote.card_desk import CardDesk
from device.remote.phone_sockets import PhoneSockets
from device.storage.pictures import Pictures, key_of
from firmware.api.moves import PHOTO, TABLE, Answer, Refusal
from firmware.api.prompts import Deed
from firmware.api.text import msg, who


class PictureSet(NamedTuple):
    keys: tuple[str, ...]
    files: tuple[bytes, ...]  # one that is missing is empty

    @property
    def id(self) -> str:
        return set_id(self.keys)

    def packed(self) -> bytes:
        """A line of JSON with each one's key and size, and then the files."""
        sizes = [(key, len(file)) for key, file in zip(self.keys, self.files, strict=True)]
        return b"".join((json.dumps(sizes).encode(), b"\n", *self.files))


class PictureGateway:
    largest_photo = LARGEST_PHOTO

    def __init__(self, table: Table, phones: PhoneSockets, album: Album, desk: CardDesk, folder: DataFolder) -> None:
        self._thread = table.thread
        self._table = table
        self._phones = phones
        self._album = album
        self._desk = desk
        self._folder = folder
        self._pictures = Pictures(folder.path)

    def has(self, key: str) -> bool:
        return self._pictures.has(key)

    async def read(self, key: str) -> bytes:
        return await asyncio.to_thread(self._pictures.read, key)

    async def read_set(self, id: str) -> PictureSet | None:
        keys = await run_on(self._thread, lambda: self._album.pictures_in(id))
        if keys is None:
            return None
        return await asyncio.to_thread(lambda: PictureSet(keys, tuple(map(self._pictures.read, keys))))

    def scratch_file(self) -> IO[bytes]:
        return self._folder.scratch_file()

    async def upright(self, photo: IO[bytes]) -> bytes:
        (picture,) = await asyncio.to_thread(process_photo, photo, None)
        return picture

    async def cut(self, photo: IO[bytes], rows: int, columns: int, corners: str) -> PictureSet:
        files = await asyncio.to_thread(process_photo, photo, PhotoGrid.parse(rows, columns, corners))
        return PictureSet(tuple(map(key_of, files)), tuple(files))

    @on_table_thread
    def seat_in_play(self, token: str, address: str) -> int:
        """Raises a Refusal, unless it is a player's token."""
        seat = self._phones.seat_for(token, address)
        if not seat:
            raise Refusal(msg("Take a seat first."))
        self._check_player(seat)
        return seat

    def _check_player(self, seat: int) -> None:
        if not self._table.in_play:
            raise Refusal(msg("The game is over."))
        if not self._table.offers.allows(seat, Deed.SHARED):
            raise Refusal(NOT_FOR_YOU)

    async def keep_for_the_game(self, seat: int, photo: str, cards: PictureSet) -> None:
        """Raises a Refusal."""
        wanted = await run_on(self._thread, lambda: self._table.offers.view(TABLE).to_photograph)
        count = next((len(one.cards) for one in wanted if one.key == photo), 0)
        keys = await asyncio.to_thread(self._pictures.keep, cards.files[:count], for_a_pack=False)
        await run_on(self._thread, lambda: self._add_photo(seat, photo, keys))

    def _add_photo(self, seat: int, photo: str, keys: Sequence[str]) -> None:
        table = self._table
        self._check_player(seat)
        if table.activity.paused:
            raise Refusal(msg("The game is paused."))
        view = table.offers.view(TABLE)
        if (photo, tuple(keys)) in view.photos:  # a page with no reply sends it again
            return
        with table.at_once():
            table.take_quietly(Answer(TABLE, PHOTO, (photo, *keys)))
            label = next((one.label for one in view.to_photograph if one.key == photo), msg("photo"))
            table.bulletin.post(msg("{who}: {what}", who=who(seat), what=label), grave=False)
            table.refresh()

    async def keep_for_a_pack(self, game: str, pack: str, card: str, cards: PictureSet) -> None:
        """For one card, or with none for those that are tapped next."""
        editor = await run_on(self._thread, lambda: self._desk.editor(game, pack))
        keys = await asyncio.to_thread(self._pictures.keep, cards.files, for_a_pack=True)
        await run_on(self._thread, lambda: self._desk.give_pictures(editor, keys, card))
