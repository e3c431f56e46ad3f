"""The guided count, for cards that the box cannot see, and the final screen."""

from collections.abc import Iterator

from msgspec.structs import replace

from firmware.api.moves import TABLE, Answer, Move, Refusal
from firmware.api.packs import Card
from firmware.api.prompts import Choice, ChooseOne, EnterNumber, Page, Prompt, View
from firmware.api.text import Text, Varied, digits, listed, msg, who
from firmware.games.noises_at_night import scoring
from firmware.games.noises_at_night import state as s
from firmware.games.noises_at_night.state import Count, GameState
from firmware.kit.piles import put

_MOST = 60


def _to_count(state: GameState) -> int | None:
    """Each seat in turn, and then each of those who tie."""
    if len(state.counts) < state.setup.players:
        return len(state.counts) + 1
    tied = scoring.leaders(state)
    return next((seat for seat in tied if len(tied) > 1 and state.counts[seat - 1].at_home is None), None)


def apply(state: GameState, move: Move) -> GameState:
    seat = _to_count(state)
    assert isinstance(move, Answer) and seat is not None
    if move.ask == "tie-break":
        count = replace(state.counts[seat - 1], at_home=int(move.values[0]))
        if int(move.values[0]) > count.symbols:
            raise Refusal(msg("There are only {count} in the whole house.", count=count.symbols))
    else:
        home = state.room_of(state.identities[seat - 1])
        room, *numbers = (home.card.id, str(len(home.column)), *move.values) if home else move.values
        count = Count(state.setup.pack.card("room", room), *map(int, numbers))
        if count.coins > count.symbols:
            raise Refusal(msg("Coins cannot double more symbols than there are."))
    state = replace(state, counts=put(state.counts, seat - 1, count))
    return state if _to_count(state) else replace(state, phase=s.Over())


def counting_view(state: GameState, viewer: int) -> View:
    """Each number starts near the usual one, to save presses."""
    seat = _to_count(state)
    assert seat is not None
    identity = state.identities[seat - 1]
    symbols = msg("{symbol} symbols", symbol=s.symbol_name(identity)) if s.symbol_name(identity) else msg("symbols")
    ask: Prompt
    if len(state.counts) == state.setup.players:
        ask = EnterNumber("tie-break", msg("A tie: face-up {symbols} in their own room?", symbols=symbols), high=_MOST)
    else:
        coins = EnterNumber("count", msg("Of those, how many are just above a coin?"), high=_MOST)
        question = msg("Face-up {symbols} for {character}?", symbols=symbols, character=identity.title)
        played = s.CARDS_A_TURN * state.setup.players * len(state.rounds)
        ask = EnterNumber("count", question, high=_MOST, start=played // 6, then=coins)
        if not state.rooms:
            cards = EnterNumber("count", msg("Cards in that room, up or down?"), high=_MOST, then=ask)
            counted = {count.room: count.room_cards for count in state.counts}
            rooms = tuple(
                Choice(room.id, room.title, room.icon, then=replace(cards, start=counted.get(room, played // s.ROOMS)))
                for room in state.setup.pack.of_kind("room")
            )
            ask = ChooseOne("count", msg("Where is {character}?", character=identity.title), choices=rooms)
    return View(
        msg("Count for {seat}", seat=who(seat)),
        (msg("{seat} is {character}.", seat=who(seat), character=identity.title),),
        ask if viewer in (TABLE, seat) else None,
        waiting=() if seat in state.gone else (seat,),
        help=msg("Count on the table, and the box does the sums. A face-up coin doubles the card directly above it."),
    )


def _pages(state: GameState, scores: dict[int, scoring.Score]) -> Iterator[Page]:
    leaders = scoring.leaders(state)
    for seat in sorted(scores, key=lambda seat: -scores[seat].total):
        score, identity = scores[seat], state.identities[seat - 1]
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
        for guess in state.guesses
    )
    yield Page(msg("The guesses"), guesses or (msg("Nobody dared."),), lead=True)
    for room in state.rooms:
        if hidden := [laid for laid in room.column if laid.by and not laid.face_up]:
            cards = (msg("{seat}: {card}", seat=who(laid.by), card=laid.card.title) for laid in hidden)
            yield Page(msg("Left face down"), (msg("{room}:", room=room.title), *cards))


def final_view(state: GameState) -> View:
    winners = scoring.winners(state)
    scores = {seat: scoring.score(state, seat) for seat in state.setup.seats}
    if len(winners) > 1:
        headline = msg("{seats} share the win.", seats=who(*winners))
    elif len(scoring.leaders(state)) > 1:
        headline = msg("{seat} wins on the tie-break.", seat=who(*winners))
    else:
        headline = msg("{seat} wins.", seat=who(*winners))
    totals = Varied(
        msg("Scores: {totals}", totals=listed(digits(score.total) for score in scores.values())),
        listed(msg("{seat}: {points}", seat=who(seat), points=score.total) for seat, score in scores.items()),
    )
    help = Varied(msg("Step through each score with next."), msg("These pages show how each score was made."))
    return View(msg("The final count"), (headline, totals), pages=tuple(_pages(state, scores)), help=help)


def story(state: GameState, card: Card) -> tuple[Text, ...]:
    line = msg("It is in no room.")
    for seat, identity in enumerate(state.identities, 1):
        if identity.id == card.id:
            line = msg("{seat}'s identity.", seat=who(seat))
    for room in state.rooms:
        for laid in room.column:
            if laid.card.id == card.id and not laid.by:
                line = msg("It ended face up in the {room}.", room=room.title)
            elif laid.card.id == card.id and laid.face_up:
                line = msg("{seat} played it. It ended face up in the {room}.", seat=who(laid.by), room=room.title)
            elif laid.card.id == card.id:
                line = msg("{seat} played it. It ended face down in the {room}.", seat=who(laid.by), room=room.title)
    return card.title, line
