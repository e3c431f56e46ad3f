"""Older saved games, brought up to date. What an old version meant is stated here, and never changes."""

from collections import Counter
from collections.abc import Callable
from itertools import count

from msgspec.structs import replace

from firmware.api.game import Deal, SavedGame, Setup
from firmware.api.moves import TABLE, Answer, Move, Tap, ask_of
from firmware.games.ghost_letters import senders
from firmware.games.ghost_letters.cards import by_name
from firmware.games.ghost_letters.posting import NOT_YET, UNSURE
from firmware.games.ghost_letters.state import AskOrder, GameState, in_the_box

_TRUSTING = "trusting"  # in version 2's deal, if the game began in version 1
_ROWS_1 = ("reason", "place", "means")
_AFTER_THE_ORDER = ("opening", "hints", "tapped-hints", "")  # the last is a tap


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


def _credited_in_2(state: GameState) -> list[int | None]:
    """Claims counted. So did signatures, from the last letter back to the first that was in doubt."""
    posted, due = in_the_box(state), senders.quota(state)
    found = [letter.claims[0] if len(letter.claims) == 1 else None for letter in posted]
    if any(len(letter.claims) > 1 for letter in posted):
        return found
    for at in reversed(range(len(posted))):
        if found[at] is None:
            signer = posted[at].signer
            if signer is None or signer in found[at:] or found.count(signer) >= due[signer]:
                break
            found[at] = signer
    left = due - Counter(filter(None, found))
    return [seat or next(iter(left)) for seat in found] if len(left) == 1 else found


def from_2(
    start: Callable[[Setup, Deal], GameState], apply: Callable[[GameState, Move], GameState], saved: SavedGame
) -> SavedGame:
    """Version 2 trusted signatures in more cases, and so asked less often about the order of posting. A game that
    began in version 1 trusted them all, and never asked. Each round that is closed keeps the senders that it had."""
    trusting = _TRUSTING in saved.deal
    deal = {name: dealt for name, dealt in saved.deal.items() if name != _TRUSTING}
    state, moves = start(saved.setup, deal), []

    def make(move: Move) -> None:
        nonlocal state
        state = apply(state, move)
        moves.append(move)

    for move in saved.moves:
        if isinstance(state.phase, AskOrder) and ask_of(move) in _AFTER_THE_ORDER:
            make(Answer(TABLE, "order", (UNSURE,)))
        before, posted = state, in_the_box(state)
        if isinstance(move, Answer) and move.ask == "signature" and any(move.seat not in one.claims for one in posted):
            move = replace(move, values=(NOT_YET,))
        make(move)
        if len(state.rounds) > len(before.rounds):
            settled = map(senders.presumed, posted) if trusting else _credited_in_2(before)
            deal[senders.settled_key(before)] = tuple(settled)
        now = in_the_box(state)
        if trusting and len(now) > len(posted) and (signer := now[-1].signer) and not senders.certain(state, now)[-1]:
            make(Answer(signer, "claim", (str(len(now)),)))
        if trusting and isinstance(state.phase, AskOrder):
            make(Answer(TABLE, "order", (UNSURE,)))
    return SavedGame(saved.setup, deal, tuple(moves))
