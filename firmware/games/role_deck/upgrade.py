"""Older saved games, brought up to date. What an old version meant is stated here, and never changes."""

from collections.abc import Callable
from functools import reduce

from msgspec.structs import replace

from firmware.api.game import Deal, SavedGame, Setup
from firmware.api.moves import TABLE, Move, ask_of
from firmware.games.role_deck.state import GameState, Vote

BALLOTS_THAT_STAY = "ballots that stay"  # in the deal
_ANYONES_IN_1 = ("call", "nightfall", "ending", "outcome")


def from_1(
    start: Callable[[Setup, Deal], GameState], apply: Callable[[GameState, Move], GameState], saved: SavedGame
) -> SavedGame:
    """In version 1 any seat could make the table's moves, and a ballot was counted even if its player had left.
    A vote that has been counted keeps its result."""
    moves = tuple(replace(move, seat=TABLE) if ask_of(move) in _ANYONES_IN_1 else move for move in saved.moves)
    end = reduce(apply, moves, start(saved.setup, saved.deal | {BALLOTS_THAT_STAY: tuple(saved.setup.seats)}))
    still_voting = end.phase.voters if isinstance(end.phase, Vote) else ()
    staying = tuple(seat for seat in end.gone if seat not in still_voting)
    return SavedGame(saved.setup, saved.deal | {BALLOTS_THAT_STAY: staying}, moves)
