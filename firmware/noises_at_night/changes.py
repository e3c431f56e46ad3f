"""The five ways to change the house. Effects and players' corrections both use them."""

from collections.abc import Sequence
from functools import lru_cache

from msgspec.structs import replace

from firmware.noises_at_night.state import House, Laid, Room, is_mystery
from firmware.prompts import Choice, ChooseOne, Prompt, plural, seat_choices
from firmware.protocol import put

_VERBS = {"move": "Move", "turn": "Turn over", "discard": "Discard"}


def card_name(laid: Laid) -> str:
    return laid.card.name if laid.face_up else "a face-down card"


def _destinations(rooms: tuple[Room, ...], origin: int, ask: str) -> ChooseOne:
    choices = tuple(Choice(str(n), room.name, room.card.icon) for n, room in enumerate(rooms) if n != origin)
    return ChooseOne(ask, "To which room?", choices=choices)


def targets(
    rooms: tuple[Room, ...], do: str, ask: str, only: int | None = None, mysteries: bool = False
) -> tuple[Choice, ...]:
    """What can be changed. A face-down card is known only by its place, and is never a mystery object."""
    found = []
    for n, room in enumerate(rooms):
        if only not in (None, n):
            continue
        then = _destinations(rooms, n, ask) if do.startswith("move") else None
        if do == "move-character":
            found += [Choice(f"{n}:{at}", card.name, card.icon, then=then) for at, card in enumerate(room.characters)]
            continue
        cards = tuple(
            Choice(f"{n}:{at}", f"{at + 1} {laid.card.name if laid.face_up else 'Face down'}", then=then)
            for at, laid in enumerate(room.column)
            if not mysteries or (laid.face_up and is_mystery(laid.card))
        )
        if cards and only is None:
            found.append(
                Choice(f"room {n}", room.name, room.card.icon, then=ChooseOne(ask, "Which card?", choices=cards))
            )
        else:
            found += cards
    return tuple(found)


def question(do: str) -> str:
    return "Move whom?" if do == "move-character" else f"{_VERBS[do]} which card?"


def change(house: House, do: str, values: Sequence[str]) -> House:
    target, *to = (value for value in values if not value.startswith("room"))
    origin, at = map(int, target.split(":"))
    room, rooms = house.rooms[origin], house.rooms
    if do == "move-character":
        who, there = room.characters[at], rooms[int(to[0])]
        rooms = put(rooms, origin, replace(room, characters=room.characters[:at] + room.characters[at + 1 :]))
        rooms = put(rooms, int(to[0]), replace(there, characters=(*there.characters, who)))
        return tell(replace(house, rooms=rooms), f"Move {who.name} to the {there.name}.")
    laid = room.column[at]
    if do == "turn":
        turned = replace(laid, face_up=not laid.face_up)
        house = replace(house, rooms=put(rooms, origin, replace(room, column=put(room.column, at, turned))))
        if turned.face_up:
            house = replace(house, revealed="A card has been turned up.")
        return tell(house, f"Turn {laid.card.name} face {'up' if turned.face_up else 'down'} in the {room.name}.")
    rooms = put(rooms, origin, replace(room, column=room.column[:at] + room.column[at + 1 :]))
    if do == "discard":
        return tell(replace(house, rooms=rooms), f"Put {card_name(laid)} from the {room.name} under the deck.")
    there = rooms[int(to[0])]
    rooms = put(rooms, int(to[0]), replace(there, column=(*there.column, laid)))
    return tell(replace(house, rooms=rooms), f"Move {card_name(laid)} to the {there.name}.")


def add_points(house: House, seat: int, amount: int) -> House:
    return replace(house, adjustments=put(house.adjustments, seat - 1, house.adjustments[seat - 1] + amount))


def gain(amount: int) -> str:
    return f"{'+' if amount >= 0 else '-'}{plural(abs(amount), 'point')}"


def tell(house: House, line: str) -> House:
    return replace(house, news=(*house.news, line))


@lru_cache(maxsize=4)
def corrections(rooms: tuple[Room, ...], players: int) -> Prompt:
    """For effects that the pack does not describe, and for slips."""
    ask = "correction"
    amounts = ChooseOne(ask, "How many?", choices=tuple(Choice(str(n), gain(n)) for n in range(-9, 10) if n), start="1")
    who = ChooseOne(ask, "Whose points?", choices=seat_choices(range(1, players + 1), then=amounts))
    kinds = [Choice("points", "Add or take points", "coins", then=who)]
    for do, label, icon in (
        ("move", "Move a card", "arrow-right"),
        ("turn", "Turn a card", "rotate"),
        ("discard", "Discard a card", "trash"),
        ("move-character", "Move a character", "person-walking"),
    ):
        if choices := targets(rooms, do, ask):
            kinds.append(Choice(do, label, icon, then=ChooseOne(ask, question(do), choices=choices)))
    return ChooseOne(ask, "", "Tell the box", say="What has changed?", choices=tuple(kinds))


def correct(house: House, values: Sequence[str]) -> House:
    if values[0] != "points":
        return change(house, values[0], values[1:])
    seat, amount = int(values[1]), int(values[2])
    return tell(add_points(house, seat, amount), f"Seat {seat}: {gain(amount)}.")
