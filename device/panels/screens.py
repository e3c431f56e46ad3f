"""The kinds of screen, as plain data, and how long text is shared among several."""

from functools import lru_cache

from msgspec import Struct

from device.panels.typeset import BODY, width, wrap, wrap_all
from firmware.prompts import Page
from hal.frames import WIDTH

ROWS = 3
BESIDE = 30  # the width given to an icon
FIGURE = 44


class Frame(Struct, frozen=True):
    """What surrounds the body: where we are, whose panel it is, who must act, and which button."""

    title: str
    badge: str = ""
    hint: str = ""
    ok: str = ""
    secret: bool = False


class Text(Struct, frozen=True):
    frame: Frame
    lines: tuple[str, ...]
    icon: str = ""
    figure: str = ""
    code: str = ""


class Item(Struct, frozen=True):
    label: str
    icon: str = ""


class Listing(Struct, frozen=True):
    frame: Frame
    question: str
    items: tuple[Item, ...]
    cursor: int


Screen = Text | Listing


def text_room(icon: str, figure: str) -> int:
    return WIDTH - (width(figure, FIGURE, "RobotoBold") + 4 if figure else BESIDE if icon else 0)


@lru_cache(maxsize=512)
def leaves(page: Page, figure: str = "") -> tuple[Page, ...]:
    """A page as one or more screenfuls. A line that fits on one screen is not split across two."""
    room = text_room(page.icon, figure)
    if page.code or len(wrap_all(page.lines, room, BODY - 1)) <= ROWS:
        return (page,)
    screens: list[list[str]] = [[]]
    for line in page.lines:
        rows = wrap(line, room)
        if screens[-1] and len(rows) <= ROWS < len(screens[-1]) + len(rows):
            screens.append([])
        for row in rows:
            if len(screens[-1]) == ROWS:
                screens.append([])
            screens[-1].append(row)
    return tuple(Page(page.title, tuple(rows), page.icon) for rows in screens)
