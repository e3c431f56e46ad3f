"""The kinds of screen, as plain data with the words rendered."""

from msgspec import Struct

from device.panels.typeset import width
from hal.frames import WIDTH

BESIDE = 30  # the width given to an icon
FIGURE = 44


class Frame(Struct, frozen=True):
    """What surrounds the body: where we are, whose panel it is, who must act, and which button."""

    title: str
    badge: str = ""
    hint: str = ""
    ok: str = ""
    arrows: bool = False  # before the hint
    secret: bool = False


class Sheet(Struct, frozen=True):
    frame: Frame
    lines: tuple[str, ...]
    icon: str = ""
    figure: str = ""
    code: str = ""
    picture: bytes = b""  # of the one card that it names


class Item(Struct, frozen=True):
    label: str
    icon: str = ""


class Listing(Struct, frozen=True):
    frame: Frame
    question: str
    items: tuple[Item, ...]
    cursor: int
    picture: bytes = b""  # of the card under the cursor


Screen = Sheet | Listing


def text_room(icon: str, figure: str) -> int:
    return WIDTH - (width(figure, FIGURE, "RobotoBold") + 4 if figure else BESIDE if icon else 0)
