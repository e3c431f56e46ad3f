"""How a game is taught. Its course is also its rulebook: the same rules, without the examples."""

from collections.abc import Iterable

from msgspec import Struct

from firmware.api.packs import Card
from firmware.api.prompts import Page, Piece, Row
from firmware.api.text import BLANK, Text


class Idea(Struct, frozen=True):
    """It is told once, as soon as the game reaches any step in `before`. With none, that is at the start."""

    before: tuple[str, ...]
    title: Text
    rules: tuple[Text, ...]
    example: Text = BLANK
    picture: tuple[Row, ...] = ()  # of the example


class Guide(Struct, frozen=True):
    """A first game, which the menu offers under "Learn to play"."""

    key: str
    title: Text
    players: range
    options: tuple[str, ...] = ()


def rulebook(course: Iterable[Idea]) -> tuple[Page, ...]:
    return tuple(Page(idea.title, idea.rules) for idea in course)


def shown(card: Card, style: str = "card", note: Text = BLANK, *, symbols: bool = False) -> Piece:
    return Piece(card.words, card.icon, card.marks if symbols else (), style, note)
