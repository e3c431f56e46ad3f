"""The kinds of screen, as plain data with the words rendered."""

from msgspec import Struct

from device.panels.typeset import width
from hal.frames import WIDTH

BESIDE = 30  # the width given to an icon
FIGURE = 44


class Border(Struct, frozen=True):
    """What surrounds the body: where we are, whose panel it is, who must act, and which button."""

    title: str
    badge: str = ""
    hint: str = ""
    ok: str = ""
    arrows: bool = False  # before the hint
    secret: bool = False


class TextScreen(Struct, frozen=True):
    frame: Border
    lines: tuple[str, ...]
    icon: str = ""
    figure: str = ""
    code: str = ""
    picture: bytes = b""  # of the one card that it names


class ListItem(Struct, frozen=True):
    label: str
    icon: str = ""


class ListScreen(Struct, frozen=True):
    frame: Border
    question: str
    items: tuple[ListItem, ...]
    cursor: int
    picture: bytes = b""  # of the card under the cursor


Screen = TextScreen | ListScreen


def text_room(icon: str, figure: str) -> int:
    return WIDTH - (width(figure, FIGURE, "RobotoBold") + 4 if figure else BESIDE if icon else 0)
