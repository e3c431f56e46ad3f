"""Older saved games, brought up to date. What an old version meant is stated here, and never changes."""

from collections.abc import Callable
from itertools import count

from msgspec.structs import replace

from firmware.api.game import Deal, SavedGame, Setup
from firmware.api.moves import TABLE, Answer, Move, Tap
from firmware.games.ghost_letters import senders
from firmware.games.ghost_letters.cards import by_name
from firmware.games.ghost_letters.state import AskOrder, GameState, in_the_box

_TRUSTING = "trusting"  # in version 2's deal, if the game began in version 1
_ROWS_1 = ("reason", "place", "means")


def _role_cards_1(setup: Setup) -> list[str]:
    roles = ["ghost"]
    if "coop" not in setup.options:
        roles += ["murderer"]
        if setup.players >= 7:
            roles += ["accomplice", "witness"]
        if setup.players >= 10:
            roles += ["accomplice", "expert"]
        if "blackmailer" in setup.options:
            roles += ["blackmailer"]
    cards = setup.players + 1 if "discard-role" in setup.options else setup.players
    roles += ["detective"] * (cards - len(roles))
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
            _TRUSTING: (),
            "characters": tuple(characters[index].id for index in deal["characters"]),
            **{row: tuple(index + 1 for index in deal[row]) for row in _ROWS_1},
        },
        tuple(_move_from_1(move, setup) for move in saved.moves),
    )


def from_2(
    start: Callable[[Setup, Deal], GameState], apply: Callable[[GameState, Move], GameState], saved: SavedGame
) -> SavedGame:
    """A game that began in version 1 credited each letter to whoever had signed for it, and to nobody else. So its
    signer now claims each letter, the table is not sure of the order, and the unsigned ones go on record as such."""
    if _TRUSTING not in saved.deal:
        return saved
    deal = {name: dealt for name, dealt in saved.deal.items() if name != _TRUSTING}
    state, moves, anonymous = start(saved.setup, deal), [], []
    for move in saved.moves:
        before = in_the_box(state)
        unsigned = [senders.letter_id(state, at) for at, one in enumerate(before) if not senders.presumed(one)]
        state = apply(state, move)
        moves.append(move)
        posted = in_the_box(state)
        if not posted:  # the hints are shown
            anonymous += unsigned
        if len(posted) > len(before) and (signer := posted[-1].signer) and not senders.certain(state, posted)[-1]:
            moves.append(Answer(signer, "claim", (str(len(posted)),)))
            state = apply(state, moves[-1])
        if isinstance(state.phase, AskOrder):
            moves.append(Answer(TABLE, "order", ("unsure",)))
            state = apply(state, moves[-1])
    return SavedGame(saved.setup, deal | {senders.ANONYMOUS: tuple(anonymous)}, tuple(moves))
