"""The final count as a show: who was who, and then every score, a card or a part at a time."""

from collections.abc import Iterator

from firmware.api.prompts import Scene
from firmware.api.text import Text, listed, msg, who
from firmware.games.noises_at_night import scoring
from firmware.games.noises_at_night.state import House, Room, symbol_of

Step = tuple[Text, tuple[tuple[int, int], ...], list[int]]  # what is counted, where it lies, and each seat's gain


def _worth(house: House, room: Room, at: int, seat: int) -> int:
    identity = house.identities[seat - 1]
    symbols = scoring.symbols_in(room.column[at : at + 1], symbol_of(identity))
    return (identity in room.characters) + symbols + scoring.coin_bonus(room.column[at : at + 2], symbol_of(identity))


def _cards(house: House) -> Iterator[Step]:
    for row, room in enumerate(house.rooms):
        for at, laid in enumerate(room.column):
            card = laid.card.title if laid.face_up else msg("Face down")
            gains = [_worth(house, room, at, seat) for seat in house.setup.seats]
            yield msg("{room}: {card}", room=room.card.words, card=card), ((row, len(room.characters) + at),), gains


def _parts(house: House) -> Iterator[Step]:
    yield msg("Cards in their rooms"), (), [count.room_cards for count in house.counts]
    yield msg("Their symbols"), (), [count.symbols for count in house.counts]
    yield msg("Doubled by coins"), (), [count.coins for count in house.counts]


def count_up(house: House) -> Iterator[Scene]:
    seats = house.setup.seats
    scores = tuple(map(house.points, seats))
    for seat, identity in zip(seats, house.identities, strict=True):
        home = (
            (row, room.characters.index(identity))
            for row, room in enumerate(house.rooms)
            if identity in room.characters
        )
        told = msg("{seat} is {character}.", seat=who(seat), character=identity.title)
        yield Scene(2.5, (msg("The final count"), told), lit=tuple(home), scores=scores)
    for what, lit, gains in _cards(house) if house.scores_itself else _parts(house):
        scores = tuple(map(sum, zip(scores, gains, strict=True)))
        won = [msg("{seat} +{gain}", seat=who(seat), gain=gain) for seat, gain in enumerate(gains, 1) if gain]
        if won:
            yield Scene(1.5 if lit else 4, (what, listed(won)), lit=lit, scores=scores)
