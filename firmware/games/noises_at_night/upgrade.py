"""Older saved games, brought up to date. What an old version meant is stated here, and never changes."""

from msgspec.structs import replace

from firmware.api.game import SavedGame
from firmware.api.moves import Answer, Move, Tap
from firmware.games.noises_at_night.cards import by_name


def from_1(saved: SavedGame) -> SavedGame:
    """Version 1 stored shuffles as places in lists, and had words for ids."""
    pack, deal = saved.setup.pack.upgraded(by_name), saved.deal
    rooms, characters = pack.of_kind("room"), pack.of_kind("character")
    bathroom = next((room for room in rooms if "bathroom" in room.traits), rooms[0])
    piles = {
        "rooms": [room for room in rooms if room is not bathroom],
        "layout": characters,
        "identities": characters,
        "events": pack.of_kind("event"),
    }
    dealt = {name: tuple(cards[index].id for index in deal[name]) for name, cards in piles.items()}

    def upgraded(move: Move) -> Move:
        if isinstance(move, Tap):
            return Tap(by_name(move.card))
        values = move.values
        if move.ask == "count" and len(values) == 4:  # it begins with a room's name
            values = (next(room.id for room in rooms if room.name == values[0]), *values[1:])
        return Answer(move.seat, move.ask.replace(" ", "-"), values)

    return SavedGame(
        replace(saved.setup, pack=pack),
        dealt
        | {
            "rooms": dealt["rooms"][:4],
            "identities": dealt["identities"][: saved.setup.players],
            "first": (deal["first"][0] + 1,),
        },
        tuple(map(upgraded, saved.moves)),
    )
