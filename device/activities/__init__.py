"""What the box can be doing: the menu, a game, or work on cards. Each talks in the games' own prompts."""

from collections.abc import Callable
from dataclasses import dataclass, field
from random import Random

from device.storage.store import Store
from firmware.prompts import NO_CARD, Page, View
from firmware.protocol import Answer, Refusal


@dataclass(frozen=True)
class Context:
    store: Store
    rng: Random
    now: Callable[[], float]
    menu: Callable[[], "Activity"]
    posters: list[Callable[[], Page]] = field(default_factory=list)  # for the menu and the idle screen to show


class Activity:
    """`answer` and `tap` return what the box does next, or raise a Refusal and change nothing."""

    seats = range(0)
    dark = False

    @property
    def teach(self) -> bool:
        return False

    @property
    def wants_cards(self) -> bool:
        return False

    def view(self, viewer: int) -> View:
        raise NotImplementedError

    def answer(self, answer: Answer) -> "Activity":
        raise NotImplementedError

    def tap(self, uid: bytes) -> "Activity":
        raise Refusal(NO_CARD)

    def stirred(self, button: str) -> "Activity | None":
        """What to do instead, if a press should do only that."""
        return None

    def left_alone(self, seconds: float) -> "Activity | None":
        """What to do instead, when nobody has touched the table for this long."""
        return None


def bystander(viewer: int, line: str) -> View:
    return View(f"Seat {viewer}", (line,), help="Hold peek to see your secrets. Back opens the menu.")
