"""The players: who they are, and which seat each of them has."""

import unicodedata
from collections.abc import Callable, Mapping
from types import MappingProxyType

from msgspec import Struct
from msgspec.structs import replace

from device.locale.languages import ENGLISH, Language, Languages
from device.locale.words import Names, Surface, Words, words_for
from device.storage.settings import Settings
from firmware.api.game import MOST_PLAYERS
from firmware.api.moves import TABLE, Refusal
from firmware.api.packs import tidy
from firmware.api.text import Verbatim, msg, who

LONGEST_PLAYER_NAME = 16
MOST_RECENT = 24
ALL_SEATS = range(1, MOST_PLAYERS + 1)


class Player(Struct, frozen=True, omit_defaults=True):
    """A person at the table. All of this goes with them when they move to another seat."""

    name: str = ""  # with none, they go by their seat's number
    phone: str = ""  # the digest of their phone's token, if they have one
    language: str = ""  # of the pod that they use. With none, it is the table's


_NOBODY = Player()
MoveWatcher = Callable[[Mapping[int, int], list[Player]], None]  # each old seat's new one, and those who have gone


def _alike(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()


def with_a_spare(seats: range, names: Names) -> range:
    """A game's seats, those who are watching, and one more for whoever comes next."""
    return ALL_SEATS[: max([*seats, *dict(names)]) + 1]


class Roster:
    """The players by seat. With no settings to keep them in, they last only as long as it does."""

    def __init__(self, settings: Settings | None, languages: Languages | None = None, code: str = "") -> None:
        self.languages = languages or Languages()
        self.on_move: list[MoveWatcher] = []
        self.recent: tuple[str, ...] = ()  # names, the latest first
        self._code = code
        self._settings = settings
        self._hold({})
        self.reload()

    def reload(self) -> None:
        if self._settings:
            self._hold(self._settings.get("players", dict[int, Player], {}))
            self.recent = self._settings.get("recent names", tuple[str, ...], ())

    def _hold(self, players: Mapping[int, Player]) -> None:
        self._players = {seat: players[seat] for seat in sorted(players) if players[seat] != _NOBODY}
        self.names: Names = tuple((seat, player.name) for seat, player in self._players.items() if player.name)
        self.phones = MappingProxyType({seat: player.phone for seat, player in self._players.items() if player.phone})

    def _keep(self, players: Mapping[int, Player]) -> None:
        before = self._players
        self._hold(players)
        if self._settings and self._players != before:
            self._settings.set("players", self._players)

    def player(self, seat: int) -> Player:
        return self._players.get(seat, _NOBODY)

    def seat_with_phone(self, phone: str) -> int:
        """Or 0, if it is no player's."""
        return next((seat for seat, its in self.phones.items() if its == phone), 0)

    def set_phone(self, seat: int, phone: str) -> None:
        self._keep(self._players | {seat: replace(self.player(seat), phone=phone)})

    @property
    def language(self) -> Language:
        """The table's."""
        return self.languages.get(self._settings.preferences.language if self._settings else self._code) or ENGLISH

    @property
    def has_no_language(self) -> bool:
        """A table that has been played on has got by in English."""
        settings = self._settings
        return settings is not None and not (settings.preferences.language or settings.get("last game", str, ""))

    def language_of(self, seat: int) -> Language:
        return self._language_or_the_tables(self.player(seat).language)

    def _language_or_the_tables(self, code: str) -> Language:
        return (self.languages.get(code) if code else None) or self.language

    def set_language(self, seat: int, code: str) -> None:
        """A player's, or the table's. With no code, a player follows the table."""
        if seat != TABLE:
            self._keep(self._players | {seat: replace(self.player(seat), language=code)})
        elif self._settings:
            self._settings.prefer(language=code)
        else:
            self._code = code

    def words(self, surface: Surface, language: str = "") -> Words:
        return words_for(surface, self._language_or_the_tables(language), self.names)

    def with_changes(self, changes: Mapping[int, str]) -> Names:
        """The names as they would be, or a refusal. An empty name gives a seat its number back."""
        names = {seat: name for seat, name in self.names if seat not in changes}
        unnamed = words_for(Surface.WHOLE, self.language, ())
        for seat, typed in changes.items():
            name = tidy(typed)
            if len(name) > LONGEST_PLAYER_NAME:
                raise Refusal(msg("Give a name of 1 to {most} letters.", most=LONGEST_PLAYER_NAME))
            numbers = ((other, unnamed(who(other))) for other in ALL_SEATS if other != seat)
            for other, held in (*names.items(), *numbers):
                if _alike(name) == _alike(held):
                    given = Verbatim(name)
                    raise Refusal(
                        msg("The name {name} is taken, in seat {number}. Give another.", name=given, number=other)
                    )
            if name:
                names[seat] = name
        return tuple(sorted(names.items()))

    def rename(self, changes: Mapping[int, str]) -> None:
        names = dict(self.with_changes(changes))
        if names == dict(self.names):
            return
        self._keep(self._players | {seat: replace(self.player(seat), name=names.get(seat, "")) for seat in changes})
        self._note_as_recent([name for seat, name in self.names if seat in changes])

    def _note_as_recent(self, names: list[str]) -> None:
        once_each: dict[str, str] = {}
        for name in (*names, *self.recent):
            once_each.setdefault(_alike(name), name)
        self._set_recent(tuple(once_each.values())[:MOST_RECENT])

    def _set_recent(self, names: tuple[str, ...]) -> None:
        self.recent = names
        if self._settings:
            self._settings.set("recent names", names)

    def forget_recent(self) -> None:
        self._set_recent(())

    def move(self, seats: Mapping[int, int]) -> None:
        """From each old seat to its new one. Whoever is not listed has gone."""
        gone = [player for seat, player in self._players.items() if seat not in seats]
        self._keep({seats[seat]: player for seat, player in self._players.items() if seat in seats})
        self._note_as_recent([name for _, name in self.names])
        for tell in self.on_move:
            tell(seats, gone)

    def clear(self) -> None:
        """Forget the names and the languages. Phones keep their seats."""
        self._keep({seat: Player(phone=phone) for seat, phone in self.phones.items()})
