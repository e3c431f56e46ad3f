"""The guided count, for cards that the box cannot see, and the final screen."""

from collections.abc import Iterator

from msgspec.structs import replace

from firmware.api.moves import TABLE, Answer, Move, Refusal
from firmware.api.packs import Card
from firmware.api.prompts import Choice, ChooseOne, EnterNumber, Page, Prompt, View
from firmware.api.text import Text, Varied, digits, listed, msg, who
from firmware.games.noises_at_night import scoring
from firmware.games.noises_at_night import state as s
from firmware.games.noises_at_night.state import Count, House
from firmware.kit.piles import put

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
            raise Refusal(msg("There are only {count} in the whole house.", count=count.symbols))
    else:
        home = house.room_of(house.identities[seat - 1])
        room, *numbers = (home.card.id, str(len(home.column)), *move.values) if home else move.values
        count = Count(house.setup.pack.card("room", room), *map(int, numbers))
        if count.coins > count.symbols:
            raise Refusal(msg("Coins cannot double more symbols than there are."))
    house = replace(house, counts=put(house.counts, seat - 1, count))
    return house if _to_count(house) else replace(house, phase=s.Over())


def counting_view(house: House, viewer: int) -> View:
    """Each number starts near the usual one, to save presses."""
    seat = _to_count(house)
    assert seat is not None
    identity = house.identities[seat - 1]
    symbols = msg("{symbol} symbols", symbol=s.symbol_name(identity)) if s.symbol_name(identity) else msg("symbols")
    ask: Prompt
    if len(house.counts) == house.setup.players:
        ask = EnterNumber("tie-break", msg("A tie: face-up {symbols} in their own room?", symbols=symbols), high=_MOST)
    else:
        coins = EnterNumber("count", msg("Of those, how many are just above a coin?"), high=_MOST)
        question = msg("Face-up {symbols} for {character}?", symbols=symbols, character=identity.title)
        played = s.CARDS_A_TURN * house.setup.players * len(house.rounds)
        ask = EnterNumber("count", question, high=_MOST, start=played // 6, then=coins)
        if not house.rooms:
            cards = EnterNumber("count", msg("Cards in that room, up or down?"), high=_MOST, then=ask)
            counted = {count.room: count.room_cards for count in house.counts}
            rooms = tuple(
                Choice(room.id, room.title, room.icon, then=replace(cards, start=counted.get(room, played // s.ROOMS)))
                for room in house.setup.pack.of_kind("room")
            )
            ask = ChooseOne("count", msg("Where is {character}?", character=identity.title), choices=rooms)
    return View(
        msg("Count for {seat}", seat=who(seat)),
        (msg("{seat} is {character}.", seat=who(seat), character=identity.title),),
        ask if viewer in (TABLE, seat) else None,
        waiting=(seat,) * (seat not in house.gone),
        help=msg("Count on the table, and the box does the sums. A face-up coin doubles the card directly above it."),
    )


def _pages(house: House, scores: dict[int, scoring.Score]) -> Iterator[Page]:
    leaders = scoring.leaders(house)
    for seat in sorted(scores, key=lambda seat: -scores[seat].total):
        score, identity = scores[seat], house.identities[seat - 1]
        lines = [msg("{character}, {room}", character=identity.title, room=score.count.room.title), *score.parts]
        if len(leaders) > 1 and seat in leaders:
            lines.append(msg("Tie-break: {count} in their own room.", count=score.count.at_home or 0))
        yield Page(msg("{seat}: {points}", seat=who(seat), points=score.total), tuple(lines), lead=True)
    guesses = tuple(
        msg(
            "{by} took {of} for {character}: {verdict}.",
            by=who(guess.by),
            of=who(guess.of),
            character=guess.card.title,
            verdict=msg("right") if guess.right else msg("wrong"),
        )
        for guess in house.guesses
    )
    yield Page(msg("The guesses"), guesses or (msg("Nobody dared."),), lead=True)
    for room in house.rooms:
        if hidden := [laid for laid in room.column if laid.by and not laid.face_up]:
            cards = (msg("{seat}: {card}", seat=who(laid.by), card=laid.card.title) for laid in hidden)
            yield Page(msg("Left face down"), (msg("{room}:", room=room.title), *cards))


def final_view(house: House) -> View:
    winners = scoring.winners(house)
    scores = {seat: scoring.score(house, seat) for seat in house.setup.seats}
    if len(winners) > 1:
        headline = msg("{seats} share the win.", seats=who(*winners))
    elif len(scoring.leaders(house)) > 1:
        headline = msg("{seat} wins on the tie-break.", seat=who(*winners))
    else:
        headline = msg("{seat} wins.", seat=who(*winners))
    totals = Varied(
        msg("Scores: {totals}", totals=listed(digits(score.total) for score in scores.values())),
        listed(msg("{seat}: {points}", seat=who(seat), points=score.total) for seat, score in scores.items()),
    )
    help = Varied(msg("Step through each score with next."), msg("These pages show how each score was made."))
    return View(msg("The final count"), (headline, totals), pages=tuple(_pages(house, scores)), help=help)


def story(house: House, card: Card) -> tuple[Text, ...]:
    line = msg("It is in no room.")
    for seat, identity in enumerate(house.identities, 1):
        if identity.id == card.id:
            line = msg("{seat}'s identity.", seat=who(seat))
    for room in house.rooms:
        for laid in room.column:
            if laid.card.id == card.id and not laid.by:
                line = msg("It ended face up in the {room}.", room=room.title)
            elif laid.card.id == card.id and laid.face_up:
                line = msg("{seat} played it. It ended face up in the {room}.", seat=who(laid.by), room=room.title)
            elif laid.card.id == card.id:
                line = msg("{seat} played it. It ended face down in the {room}.", seat=who(laid.by), room=room.title)
    return card.title, line
