"""Role decks, for the host's form."""

from typing import IO, NamedTuple

from device.catalogue.role_deck_file import LARGEST_DECK, name_for, read_deck
from device.gateway.data_folder import DataFolder
from device.gateway.threads import SlowWork, on_worker_thread
from device.panels.role_deck_preview import secrets_by_role, warnings
from device.remote.host_actions import HostActions
from device.storage.role_decks import OwnRoleDecks, as_toml
from firmware.api.prompts import Page
from firmware.api.role_decks import RoleDeck
from firmware.api.text import Text


class ListedDeck(NamedTuple):
    deck: RoleDeck
    is_own: bool


class DeckPreview(NamedTuple):
    seen: tuple[tuple[int, tuple[Page, ...]], ...]  # in one deal: the first seat that has each role, and its pages
    warnings: tuple[Text, ...]


class RoleDeckGateway:
    def __init__(self, worker: SlowWork, folder: DataFolder) -> None:
        self._worker = worker
        self._folder = folder

    @on_worker_thread
    def all(self) -> dict[str, ListedDeck]:
        games = self._folder.catalogue()
        return {name: ListedDeck(game.deck, name in games.own) for name, game in games.items() if game.deck}

    @on_worker_thread
    def read(self, file: IO[bytes], filename: str) -> RoleDeck:
        return read_deck(file.read(LARGEST_DECK + 1), filename)

    @on_worker_thread
    def as_file(self, deck: RoleDeck) -> bytes:
        return as_toml(deck)

    @on_worker_thread
    def preview(self, deck: RoleDeck, players: int) -> DeckPreview:
        game = self._folder.catalogue().game_of(name_for(deck.title), deck)
        return DeckPreview(tuple(secrets_by_role(game, players)), tuple(warnings(game)))

    def _own(self) -> OwnRoleDecks:
        assert self._folder.path is not None
        return OwnRoleDecks(self._folder.path, self._folder.catalogue())

    @on_worker_thread
    def save(self, deck: RoleDeck, replaces: str) -> None:
        self._own().save(as_toml(deck), replaces)
        self._folder.on_the_table(HostActions.catch_up)

    @on_worker_thread
    def remove(self, name: str) -> None:
        self._own().remove(name)
        self._folder.on_the_table(HostActions.catch_up)
