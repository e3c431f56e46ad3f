"""Older saved games, brought up to date. What an old version meant is stated here, and never changes."""

from msgspec.structs import replace

from firmware.api.game import SavedGame
from firmware.api.moves import TABLE, Answer, ask_of


def _id(words: str) -> str:
    return words.lower().replace(" ", "-")


def from_1(saved: SavedGame) -> SavedGame:
    """Version 1 had words for ids, and knew a character by its name."""
    answers = (move for move in saved.moves if isinstance(move, Answer))
    return replace(saved, moves=tuple(Answer(a.seat, _id(a.ask), tuple(map(_id, a.values))) for a in answers))


def from_2(saved: SavedGame) -> SavedGame:
    """In version 2 any seat could end the story."""
    moves = (replace(move, seat=TABLE) if ask_of(move) == "ending" else move for move in saved.moves)
    return replace(saved, moves=tuple(moves))
