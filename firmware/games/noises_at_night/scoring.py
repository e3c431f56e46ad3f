"""Totals, coins, the tie-break, and the record."""

from itertools import pairwise

from msgspec import Struct
from msgspec.structs import replace

from firmware.api.game import Record
from firmware.api.text import Text, msg
from firmware.games.noises_at_night.state import Count, GameState, LaidCard, Over, symbol_of

ROOM_CARDS = "room cards"  # in the deal of an older saved game that ended with two counts for one room: each seat's


class Score(Struct, frozen=True):
    points: int
    count: Count

    @property
    def total(self) -> int:
        return self.points + self.count.symbols + self.count.coins + self.count.room_cards

    @property
    def parts(self) -> tuple[Text, ...]:
        count = self.count
        return (
            msg("Points {points} + room {room} +", points=self.points, room=count.room_cards),
            msg("symbols {symbols} + coins {coins}", symbols=count.symbols, coins=count.coins),
        )


def symbols_in(column: tuple[LaidCard, ...], symbol: str) -> int:
    return sum(laid.card.symbols.count(symbol) for laid in column if laid.face_up)


def coin_bonus(column: tuple[LaidCard, ...], symbol: str) -> int:
    """A face-up coin doubles the symbols of the card directly above it, unless that is a coin too."""
    pairs = pairwise(column)
    doubled = tuple(above for above, below in pairs if below.face_up and below.card.coin and not above.card.coin)
    return symbols_in(doubled, symbol)


def count_for(state: GameState, seat: int) -> Count:
    if settled := state.deal.get(ROOM_CARDS):
        return replace(state.counts[seat - 1], room_cards=settled[seat - 1])
    if not state.scores_itself:
        return state.counts[seat - 1]
    identity = state.identities[seat - 1]
    symbol, home = symbol_of(identity), state.room_of(identity)
    assert home is not None
    return Count(
        home.card,
        len(home.column),
        sum(symbols_in(room.column, symbol) for room in state.rooms),
        sum(coin_bonus(room.column, symbol) for room in state.rooms),
        symbols_in(home.column, symbol),
    )


def score(state: GameState, seat: int) -> Score:
    return Score(state.points(seat), count_for(state, seat))


def leaders(state: GameState) -> list[int]:
    totals = {seat: score(state, seat).total for seat in state.setup.seats if seat not in state.gone}
    return [seat for seat, total in totals.items() if total == max(totals.values())]


def winners(state: GameState) -> list[int]:
    at_home = {seat: count_for(state, seat).at_home or 0 for seat in leaders(state)}
    return [seat for seat, symbols in at_home.items() if symbols == max(at_home.values())]


def record(state: GameState) -> Record | None:
    if not isinstance(state.phase, Over):
        return None
    scores = [score(state, seat) for seat in state.setup.seats]
    rooms = {
        room.card.name: [
            {
                "name": laid.card.name,
                "symbols": list(laid.card.symbols),
                "face_up": laid.face_up,
                "coin": laid.card.coin,
            }
            for laid in room.column
        ]
        for room in state.rooms
    }
    return {
        "identities": [
            {"name": card.name, "symbol": symbol_of(card) or None, "room": result.count.room.name}
            for card, result in zip(state.identities, scores, strict=True)
        ],
        "rounds": [
            {
                "timer": past.timer,
                "first": past.first,
                "event": past.event.name if past.event else None,
                "guesses": [{"by": guess.by, "of": guess.of, "name": guess.card.name} for guess in past.guesses],
            }
            for past in state.rounds
        ],
        "rooms": None if state.setup.untagged else rooms,
        "adjustments": list(state.adjustments),
        "parts": [
            {
                "points": s.points,
                "symbols": s.count.symbols,
                "coins": s.count.coins,
                "room": s.count.room_cards,
                "tie_break": s.count.at_home,
            }
            for s in scores
        ],
        "scores": [result.total for result in scores],
        "winners": winners(state),
        **({"left": list(state.gone)} if state.gone else {}),
    }
