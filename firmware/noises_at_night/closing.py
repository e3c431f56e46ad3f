"""The guided count, for cards that the box cannot see, and the final screen."""

from msgspec.structs import replace

from firmware.noises_at_night import scoring
from firmware.noises_at_night import state as s
from firmware.noises_at_night.state import Count, House
from firmware.packs import Card
from firmware.prompts import Choice, ChooseOne, EnterNumber, Page, Prompt, View, name_seats
from firmware.protocol import TABLE, Answer, Move, Refusal, put

_MOST = 60


def _to_count(house: House) -> int | None:
    """Each seat in turn, and then each of those who tie."""
    if len(house.counts) < house.setup.players:
        return len(house.counts) + 1
    tied = scoring.leaders(house)
    return next((seat for seat in tied if len(tied) > 1 and house.counts[seat - 1].at_home is None), None)


def apply(house: House, move: Move) -> House:
    seat = _to_count(house)
    assert isinstance(move, Answer) and seat is not None
    if move.ask == "tie-break":
        count = replace(house.counts[seat - 1], at_home=int(move.values[0]))
        if int(move.values[0]) > count.symbols:
            raise Refusal(f"There are only {count.symbols} in the whole house.")
    else:
        home = house.room_of(house.identities[seat - 1])
        room, *numbers = (home.card.id, str(len(home.column)), *move.values) if home else move.values
        count = Count(house.setup.pack.card("room", room).name, *map(int, numbers))
        if count.coins > count.symbols:
            raise Refusal("Coins cannot double more symbols than there are.")
    house = replace(house, counts=put(house.counts, seat - 1, count))
    return house if _to_count(house) else replace(house, phase=s.Over())


def counting_view(house: House, viewer: int) -> View:
    seat = _to_count(house)
    assert seat is not None
    identity = house.identities[seat - 1]
    symbols = f"{s.symbol_of(identity)} symbols".strip()
    ask: Prompt
    if len(house.counts) == house.setup.players:
        ask = EnterNumber("tie-break", f"A tie: face-up {symbols} in their own room?", high=_MOST)
    else:
        coins = EnterNumber("count", "Of those, how many are just above a coin?", high=_MOST)
        ask = EnterNumber("count", f"Face-up {symbols} for {identity.name}?", high=_MOST, then=coins)
        if not house.rooms:
            cards = EnterNumber("count", "Cards in that room, up or down?", high=_MOST, then=ask)
            rooms = tuple(
                Choice(room.id, room.name, room.icon, then=cards) for room in house.setup.pack.of_kind("room")
            )
            ask = ChooseOne("count", f"Where is {identity.name}?", choices=rooms)
    return View(
        f"Count for seat {seat}",
        (f"Seat {seat} is {identity.name}.",),
        ask if viewer in (TABLE, seat) else None,
        waiting=(seat,),
        help="Count on the table, and the box does the sums. A face-up coin doubles the card directly above it.",
    )


def final_view(house: House) -> View:
    winners = scoring.winners(house)
    scores = {seat: scoring.score(house, seat) for seat in house.setup.seats}
    tied = len(scoring.leaders(house)) > 1
    pages = []
    for seat in sorted(scores, key=lambda seat: -scores[seat].total):
        score, identity = scores[seat], house.identities[seat - 1]
        count = score.count
        lines = [
            f"{identity.name}, {count.room}",
            f"Points {score.points} + room {count.room_cards} +",
            f"symbols {count.symbols} + coins {count.coins}",
        ]
        if tied and seat in scoring.leaders(house):
            lines.append(f"Tie-break: {count.at_home} in their own room.")
        pages.append(Page(f"Seat {seat}: {score.total}", tuple(lines)))
    guesses = tuple(f"Seat {g.by} took {g.of} for {g.name}: {'right' if g.right else 'wrong'}." for g in house.guesses)
    pages.append(Page("The guesses", guesses or ("Nobody dared.",)))
    for room in house.rooms:
        if hidden := tuple(f"Seat {laid.by}: {laid.card.name}" for laid in room.column if not laid.face_up):
            pages.append(Page("Left face down", (f"{room.name}:", *hidden)))
    how = "share the win" if len(winners) > 1 else "wins on the tie-break" if tied else "wins"
    headline = f"{name_seats(winners)} {how}."
    totals = "Scores: " + ", ".join(str(score.total) for score in scores.values())
    return View("The final count", (headline, totals), pages=tuple(pages), help="Step through each score with next.")


def story(house: House, card: Card) -> Page:
    line = "It is in no room."
    for seat, identity in enumerate(house.identities, 1):
        if identity.id == card.id:
            line = f"Seat {seat}'s identity."
    for room in house.rooms:
        for laid in room.column:
            if laid.card.id == card.id:
                line = f"Seat {laid.by} played it. It ended face {'up' if laid.face_up else 'down'} in the {room.name}."
    return Page("A card's story", (card.name, line))
