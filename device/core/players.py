"""Who sits where, and what they read. An unnamed seat goes by its number."""

import unicodedata
from collections.abc import Callable, Mapping

from device.locale.languages import ENGLISH, Language, Languages
from device.locale.words import Names, Surface, Words, words_for
from device.storage.settings import Settings
from firmware.api.moves import Refusal
from firmware.api.packs import tidy
from firmware.api.text import Verbatim, msg, who
from hal.ports import MOST_PODS

LONGEST_PLAYER_NAME = 16
MOST_RECENT = 24
ALL_SEATS = range(1, MOST_PODS + 1)


def _alike(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()


def with_a_spare(seats: range, names: Names) -> range:
    """A game's seats, those who are watching, and one more for whoever comes next."""
    return ALL_SEATS[: max([*seats, *dict(names)]) + 1]


class Roster:
    """With no settings to keep them in, its names and languages last only as long as it does."""

    def __init__(self, settings: Settings | None, languages: Languages | None = None, code: str = "") -> None:
        self.languages = languages or Languages()
        self._code = code
        self.names: Names = ()
        self.on_move: list[Callable[[Mapping[int, int]], None]] = []
        self._settings = settings
        self.reload()

    def reload(self) -> None:
        get = self._settings.get if self._settings else lambda key, kind, default: default
        self.names = tuple(sorted(get("roster", dict[int, str], {}).items()))
        self.recent: tuple[str, ...] = get("recent names", tuple[str, ...], ())
        self._own: dict[int, str] = get("pod languages", dict[int, str], {})

    @property
    def language(self) -> Language:
        return self.languages.get(self._settings.preferences.language if self._settings else self._code) or ENGLISH

    @property
    def has_no_language(self) -> bool:
        """A table that has been played on has got by in English."""
        settings = self._settings
        return settings is not None and not (settings.preferences.language or settings.get("last game", str, ""))

    def language_of(self, pod: int) -> Language:
        return (self.languages.get(self._own[pod]) if pod in self._own else None) or self.language

    def set_language(self, pod: int, code: str) -> None:
        """With no pod it is the table's. With no code, a pod follows the table."""
        if pod:
            self._keep_languages({**self._own, pod: code})
        elif self._settings:
            self._settings.prefer(language=code)
        else:
            self._code = code

    def _keep_languages(self, own: Mapping[int, str]) -> None:
        before, self._own = self._own, {pod: code for pod, code in own.items() if code}
        if self._settings and self._own != before:
            self._settings.set("pod languages", self._own)

    def words(self, surface: Surface) -> Words:
        return words_for(surface, self.language, self.names)

    def with_changes(self, changes: Mapping[int, str]) -> Names:
        """The roster as it would be, or a refusal. An empty name gives a seat its number back."""
        names = {seat: name for seat, name in self.names if seat not in changes}
        unnamed = words_for(Surface.WHOLE, self.language, ())
        for seat, name in ((seat, tidy(name)) for seat, name in changes.items()):
            if len(name) > LONGEST_PLAYER_NAME:
                raise Refusal(msg("Give a name of 1 to {most} letters.", most=LONGEST_PLAYER_NAME))
            for other, held in (*names.items(), *((n, unnamed(who(n))) for n in ALL_SEATS if n != seat)):
                if _alike(name) == _alike(held):
                    raise Refusal(
                        msg(
                            "The name {name} is taken, in seat {number}. Give another.",
                            name=Verbatim(name),
                            number=other,
                        )
                    )
            if name:
                names[seat] = name
        return tuple(sorted(names.items()))

    def rename(self, changes: Mapping[int, str]) -> None:
        names = self.with_changes(changes)
        if names == self.names:
            return
        latest_first = [*(name for seat, name in names if seat in changes), *self.recent]
        recent: dict[str, str] = {}
        for name in latest_first:
            recent.setdefault(_alike(name), name)
        self.names, self.recent = names, tuple(recent.values())[:MOST_RECENT]
        self._save()

    def move(self, seats: Mapping[int, int]) -> None:
        """From each old seat to its new one. Whoever is not listed has gone."""
        self.rename(dict.fromkeys(ALL_SEATS, "") | {seats[seat]: name for seat, name in self.names if seat in seats})
        self._keep_languages({seats[seat]: code for seat, code in self._own.items() if seat in seats})
        for tell in self.on_move:
            tell(seats)

    def clear(self) -> None:
        self.rename(dict.fromkeys(dict(self.names), ""))
        self._keep_languages({})

    def forget_recent(self) -> None:
        self.recent = ()
        self._save()

    def _save(self) -> None:
        if self._settings:
            self._settings.set("roster", dict(self.names))
            self._settings.set("recent names", self.recent)
