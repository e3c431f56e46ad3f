"""The final count as a show: who was who, and then every score, a card or a part at a time."""

from collections.abc import Iterator

from firmware.api.prompts import Slide
from firmware.api.text import Text, listed, msg, who
from firmware.games.noises_at_night import scoring
from firmware.games.noises_at_night.state import GameState, Room, symbol_of

Step = tuple[Text, tuple[tuple[int, int], ...], list[int]]  # what is counted, where it lies, and each seat's gain


def _worth(state: GameState, room: Room, at: int, seat: int) -> int:
    identity = state.identities[seat - 1]
    symbols = scoring.symbols_in(room.column[at : at + 1], symbol_of(identity))
    for_the_room = 1 if identity in room.characters else 0
    return for_the_room + symbols + scoring.coin_bonus(room.column[at : at + 2], symbol_of(identity))


def _cards(state: GameState) -> Iterator[Step]:
    for row, room in enumerate(state.rooms):
        for at, laid in enumerate(room.column):
            card = laid.card.title if laid.face_up else msg("Face down")
            gains = [_worth(state, room, at, seat) for seat in state.setup.seats]
            yield msg("{room}: {card}", room=room.card.words, card=card), ((row, len(room.characters) + at),), gains


def _parts(state: GameState) -> Iterator[Step]:
    yield msg("Cards in their rooms"), (), [count.room_cards for count in state.counts]
    yield msg("Their symbols"), (), [count.symbols for count in state.counts]
    yield msg("Doubled by coins"), (), [count.coins for count in state.counts]


def count_up(state: GameState) -> Iterator[Slide]:
    seats = state.setup.seats
    scores = tuple(map(state.points, seats))
    for seat, identity in zip(seats, state.identities, strict=True):
        home = (
            (row, room.characters.index(identity))
            for row, room in enumerate(state.rooms)
            if identity in room.characters
        )
        told = msg("{seat} is {character}.", seat=who(seat), character=identity.title)
        yield Slide(2.5, (msg("The final count"), told), lit=tuple(home), scores=scores)
    steps = _cards(state) if state.scores_itself else _parts(state)
    for what, lit, gains in steps:
        scores = tuple(map(sum, zip(scores, gains, strict=True)))
        won = [msg("{seat} +{gain}", seat=who(seat), gain=gain) for seat, gain in enumerate(gains, 1) if gain]
        if won:
            yield Slide(1.5 if lit else 4, (what, listed(won)), lit=lit, scores=scores)
