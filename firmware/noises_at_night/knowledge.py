"""What lies open in the house, and what each seat alone knows."""

from functools import lru_cache

from msgspec import Struct

from firmware.noises_at_night import effects, scoring
from firmware.noises_at_night import state as s
from firmware.noises_at_night.state import House, Room
from firmware.packs import Card
from firmware.prompts import Page, Piece, Prompt, Read, Row


class OpenRoom(Struct, frozen=True):
    card: Card
    characters: tuple[Card, ...]
    column: tuple[Card | None, ...]  # None is face down


class Known(Struct, frozen=True):
    phase: str
    cast: tuple[Card, ...]
    rooms: tuple[OpenRoom, ...]
    plays: tuple[s.Played, ...]
    guesses: tuple[s.Guess, ...]
    timer: int
    identity: Card | None
    placing: Card | None  # the card that this seat has just tapped
    job: s.Job | None
    played_in: tuple[int, ...]


@lru_cache(maxsize=16)
def _open(room: Room) -> OpenRoom:
    return OpenRoom(room.card, room.characters, tuple(laid.card if laid.face_up else None for laid in room.column))


def known(house: House, viewer: int) -> Known:
    phase = house.phase
    return Known(
        type(phase).__name__,
        house.setup.pack.of_kind("character"),
        tuple(map(_open, house.rooms)),
        house.plays,
        house.guesses,
        house.round.timer if house.rounds else 0,
        house.identities[viewer - 1] if viewer and house.identities else None,
        phase.card if isinstance(phase, s.Place) and phase.turn.seat == viewer else None,
        phase.jobs[0] if isinstance(phase, s.Choose) else None,
        phase.turn.rooms if isinstance(phase, s.Place) else (),
    )


def secret_pages(house: House, seat: int) -> tuple[Page, ...]:
    if not seat or not house.identities:
        return ()
    identity, cast = house.identities[seat - 1], house.setup.pack.of_kind("character")
    home = house.room_of(identity)
    where = f"the {home.name}" if home else "your room"
    aim = f"Win with {s.symbol_of(identity) or 'your'} symbols, and cards in {where}."
    legend = "Your identity, in pulses: " + ", ".join(f"{n} {card.name}" for n, card in enumerate(cast, 1)) + "."
    who = Page("You are", (f"{identity.name}. {aim}",), "", (cast.index(identity) + 1,), legend)
    if not house.scores_itself:
        return (who,)
    score = scoring.score(house, seat)
    parts = (
        f"Points {score.points} + room {score.count.room_cards} +",
        f"symbols {score.count.symbols} + coins {score.count.coins}",
    )
    tens_and_ones = divmod(max(0, score.total), 10)
    return who, Page(f"Your total: {score.total}", parts, "", tens_and_ones, "Your total, in pulses: tens, then ones.")


def face_down(house: House, seat: int) -> tuple[Prompt, ...]:
    """Who played a card face down is public; its face is known to that player alone."""
    pages = tuple(
        Page("You laid face down", (laid.card.name, f"{room.name}, card {at}"))
        for room in house.rooms
        for at, laid in enumerate(room.column, 1)
        if laid.by == seat and not laid.face_up
    )
    return (Read("", "See your face-down cards.", "My face-down cards", secret=True, pages=pages),) if pages else ()


@lru_cache(maxsize=16)
def _room_page(room: OpenRoom) -> Page:
    cards = [
        f"{at} {card.name} ({', '.join(card.marks) or 'nothing'})" if card else f"{at} face down"
        for at, card in enumerate(room.column, 1)
    ]
    who = ", ".join(card.name for card in room.characters) or "nobody"
    return Page("A room", (f"{room.card.name}: {who}.", *map(effects.describe, room.card.effects), *cards))


def _points(house: House) -> list[str]:
    unmasked = house.unmasked
    return [f"Seat {n}: {house.points(n)}" + (f" ({unmasked[n]})" if n in unmasked else "") for n in house.setup.seats]


def open_pages(house: House) -> tuple[Page, ...]:
    pages = []
    if house.rounds:
        pages.append(Page("Points held", tuple(_points(house))))
        if event := house.round.event:
            pages.append(Page("The event", (event.name, *map(effects.describe, event.effects))))
    return (*pages, *(_room_page(_open(room)) for room in house.rooms))


@lru_cache(maxsize=16)
def _room_row(room: OpenRoom) -> Row:
    people = (Piece(card.name, card.icon, card.symbols, "token") for card in room.characters)
    cards = (
        Piece(card.name, card.icon, card.marks) if card else Piece("Face down", style="back") for card in room.column
    )
    return Row(room.card.name, (*people, *cards))


def board(house: House) -> tuple[Row, ...]:
    rows = tuple(_room_row(_open(room)) for room in house.rooms)
    if not house.rounds:
        return rows
    points = tuple(Piece(line, "star", (), "token") for line in _points(house))
    return (*rows, Row("Points", points))
