"""Words for a small screen: names cut to fit, and long pages shared among several screenfuls."""

from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from device.locale.languages import ENGLISH, Language
from device.locale.words import Names, Surface, Words
from device.panels.screens import text_room
from device.panels.typeset import BODY, drawable, undrawable, width, wrap, wrap_all
from firmware.api.prompts import Page
from firmware.api.text import Text

ROWS = 3
_NAME_WIDTHS = (112, 76, 52, 36)  # pixels


class Screenful(NamedTuple):
    """One screenful of a page."""

    page: Page
    lines: tuple[str, ...]
    begins: tuple[Text, ...]  # the page's lines that begin here, for the voice to say whole


def _cut(name: str, room: int, before: str = "") -> str:
    if width(before + name) <= room:
        return before + name
    while len(name) > 1 and width(f"{before}{name}…") > room:
        name = name[:-1].rstrip()
    return f"{before}{name}…"


def _within(names: Names, room: int) -> Names:
    """Names that would come out alike get their seats' numbers. One that the type lacks letters for is left out."""
    cut = {seat: (name, _cut(name, room)) for seat, name in names if not undrawable(name)}
    alike = Counter(short.casefold() for _, short in cut.values())
    return tuple(
        (seat, short if alike[short.casefold()] == 1 else _cut(name, room, f"{seat}\N{NO-BREAK SPACE}"))
        for seat, (name, short) in cut.items()
    )


class ScreenWords:
    def __init__(self, language: Language = ENGLISH, names: Names = ()) -> None:
        """A language whose letters the type lacks gives way to English."""
        language = ENGLISH if undrawable(language.name) else language
        rosters = dict.fromkeys([*(_within(names, room) for room in _NAME_WIDTHS), ()])
        self.ever_shorter = [Words(Surface.SHORT, language, roster, drawable) for roster in rosters]
        self._screenfuls = lru_cache(maxsize=256)(self._split)
        self.screenfuls_of_all = lru_cache(maxsize=16)(self._screenfuls_of_all)

    def screenfuls(self, page: Page, figure: str = "", *, heard: bool = False) -> tuple[Screenful, ...]:
        """A page that is only `heard` has no need of the screenfuls that merely finish a line."""
        screenfuls = self._screenfuls(page, figure)
        return (
            tuple(screenful for screenful in screenfuls if screenful.begins or screenful is screenfuls[0])
            if heard
            else screenfuls
        )

    def _screenfuls_of_all(self, pages: tuple[Page, ...], *, heard: bool) -> tuple[Screenful, ...]:
        return tuple(screenful for page in pages for screenful in self.screenfuls(page, heard=heard))

    def _split(self, page: Page, figure: str) -> tuple[Screenful, ...]:
        """A line that fits on one screen is not split across two. Names may take smaller type, to save a press."""
        room, lines = text_room(page.icon, figure), self.ever_shorter[0].all(page.lines)
        squeezed = lines != self.ever_shorter[-1].all(page.lines) and len(wrap_all(lines, room, BODY - 2)) <= ROWS + 1
        if page.code or squeezed or len(wrap_all(lines, room, BODY - 1)) <= ROWS:
            return (Screenful(page, lines, page.lines),)
        screens: list[tuple[list[str], list[Text]]] = [([], [])]
        for text, line in zip(page.lines, lines, strict=True):
            rows = wrap(line, room)
            if screens[-1][0] and len(rows) <= ROWS < len(screens[-1][0]) + len(rows):
                screens.append(([], []))
            for number, row in enumerate(rows):
                if len(screens[-1][0]) == ROWS:
                    screens.append(([], []))
                screens[-1][0].append(row)
                if number == 0:
                    screens[-1][1].append(text)
        return tuple(Screenful(page, tuple(rows), tuple(begins)) for rows, begins in screens)


screen_words_for = lru_cache(maxsize=6)(ScreenWords)
