"""Older saved games, brought up to date. What an old version meant is stated here, and never changes."""

from itertools import count

from msgspec.structs import replace

from firmware.api.game import SavedGame, Setup
from firmware.api.moves import Answer, Move, Tap
from firmware.api.packs import Card

TRUSTING = "trusting"  # in the deal of a game that credits each letter to whoever signed last
_ROLES_1 = ("ghost", "murderer", "accomplice", "witness", "expert", "blackmailer", "detective")
_ROWS_1 = ("reason", "place", "means")


def by_name(card: Card) -> Card:
    """A role card that states no role of its own has the one that it is named after."""
    role = card.name.casefold()
    return replace(card, role=role) if card.kind == "role" and role in _ROLES_1 else card


def _role_cards_1(setup: Setup) -> list[str]:
    roles = ["ghost"]
    if "coop" not in setup.options:
        roles += ["murderer"]
        roles += ["accomplice", "witness"] * (setup.players >= 7)
        roles += ["accomplice", "expert"] * (setup.players >= 10)
        roles += ["blackmailer"] * ("blackmailer" in setup.options)
    roles += ["detective"] * (setup.players + ("discard-role" in setup.options) - len(roles))
    plain = ("witness", "expert") if "first-game" in setup.options else ()
    return ["detective" if role in plain else role for role in roles]


def _move_from_1(move: Move, setup: Setup) -> Move:
    if isinstance(move, Tap):
        return Tap(by_name(move.card))
    values, unread = move.values, count(1)
    if move.ask == "row":
        values = (_ROWS_1[int(values[0])],)
    elif move.ask == "answer":
        values = tuple(value.lower().replace(" ", "-") for value in values)
    elif move.ask == "hints":
        values = tuple(f"?{next(unread)}" if value.startswith("?") else value for value in values)
    elif move.ask == "radio pass" and "coop" not in setup.options:
        values = ("pass",)
    return Answer(move.seat, move.ask.lower().replace(" ", "-"), values)


def from_1(saved: SavedGame) -> SavedGame:
    """Version 1 stored shuffles as places in lists, had words for ids, and took a signature on trust."""
    setup, deal = saved.setup, saved.deal
    cards, characters = _role_cards_1(setup), setup.pack.of_kind("character")
    roles = [cards[index] for index in deal["roles"]]
    if len(roles) > setup.players:
        del roles[-2 if roles[-1] == "ghost" else -1]
    return SavedGame(
        replace(setup, pack=setup.pack.upgraded(by_name)),
        {
            "roles": tuple(roles),
            TRUSTING: (),
            "characters": tuple(characters[index].id for index in deal["characters"]),
            **{row: tuple(index + 1 for index in deal[row]) for row in _ROWS_1},
        },
        tuple(_move_from_1(move, setup) for move in saved.moves),
    )
