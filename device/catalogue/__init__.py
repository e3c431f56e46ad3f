"""The games that this box has, each with its own packs. Whoever needs games is handed a catalogue."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from importlib import import_module, resources
from typing import Any

from device.catalogue import mailbox
from device.catalogue.packfile import read_pack
from device.system.errors import InputError
from firmware.api.game import Game, WithCards
from firmware.api.packs import MAILBOX, PACK_VERSION, Pack
from firmware.api.text import Text, Verbatim
from firmware.games import FOLDERS
from hal.ports import MOST_PODS

HOUSE = "house"


def no_cards(game: str) -> Pack:
    return Pack(PACK_VERSION, game, "No cards")


class Catalogue(Mapping[str, Game[Any]]):
    """A game that cannot be loaded is left out, with the reason in `problems`."""

    def __init__(self, folders: Iterable[str]) -> None:
        self.problems: list[str] = []
        self.folders: dict[str, str] = {}
        self._games: dict[str, Game[Any]] = {}
        self._packs: dict[str, dict[str, Pack]] = {}
        for folder in folders:
            try:
                self._add(folder)
            except Exception as error:
                cause = error if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
                self.problems.append(f"The game in {folder.rpartition('.')[2]} is faulty. {cause}")
        self.with_cards: dict[str, WithCards] = {name: game for name, game in self.items() if game.cards.kinds}
        self.with_cards[MAILBOX], self._packs[MAILBOX] = mailbox.ANY_GAME, mailbox.PACKS

    def _add(self, folder: str) -> None:
        game: Game[Any] = import_module(folder).GAME
        counts = game.entry.players
        if game.name in (*self._games, MAILBOX):
            raise InputError(f"There is another game named {game.name}.")
        if game.entry.usual not in counts or not 1 <= counts[0] <= counts[-1] <= MOST_PODS:
            raise InputError(f"Its numbers of players must lie within 1 to {MOST_PODS}, and include the usual one.")
        for players in counts:  # or it would fail later, and take the menu with it
            game.entry.settled(players, ())
            game.entry.allowed_options(players)
        files = sorted((f for f in resources.files(folder).iterdir() if f.name.endswith(".toml")), key=lambda f: f.name)
        packs = {file.name.removesuffix(".toml"): read_pack(file.read_bytes(), file.name, game) for file in files}
        if game.cards.kinds and not packs:
            raise InputError("It has cards, but no pack.")
        self._games[game.name], self._packs[game.name], self.folders[game.name] = game, packs, folder

    def __getitem__(self, name: str) -> Game[Any]:
        return self._games[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._games)

    def __len__(self) -> int:
        return len(self._games)

    def title_of(self, name: str) -> Text:
        found = self.with_cards.get(name) or self.get(name)
        return found.entry.title if found else Verbatim(name)

    def packs(self, game: str) -> dict[str, Pack]:
        return self._packs[game]

    def usual_pack(self, game: str) -> tuple[str, Pack]:
        """The house pack, or else the first."""
        packs = self._packs[game] or {HOUSE: no_cards(game)}
        name = HOUSE if HOUSE in packs else next(iter(packs))
        return name, packs[name]


_loaded = cache(Catalogue)


def installed_games() -> Catalogue:
    return _loaded(tuple(FOLDERS))
