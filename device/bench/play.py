"""Figures of play: presses, brightness and balance. These are counts, so tests assert them too."""

from collections import Counter
from collections.abc import Iterator
from random import Random
from typing import Any

from device.demo.run import demo_table
from device.panels.draw import draw
from device.panels.screens import Frame, Text
from device.storage.shelf import HOUSE, bundled, no_cards
from device.storage.store import Store
from firmware.games import GAMES
from firmware.protocol import TABLE, Answer, Chair, Game, Record
from hal.frames import lit

LETTERS, NOISES = "ghost-letters", "noises-at-night"


def play_by_rules(game: Game[Any], players: int, options: tuple[str, ...], seed: int) -> Record:
    """The demo players straight against the rules, with no buttons between: the same games, much sooner."""
    rng = Random(seed)
    setup = game.set_up(players, options, bundled(game.name).get(HOUSE, no_cards(game.name)))
    state = game.start(setup, game.shuffle(setup, rng))
    while (record := game.record(state)) is None:
        public = game.view(state, TABLE)
        anyone = rng.sample(setup.seats, players) if public.ask is None or setup.untagged else ()
        for seat in (*(public.waiting or anyone), TABLE):
            view = game.view(state, seat) if seat else public
            if move := game.demo(Chair(seat, view, game.hand(state, seat, seed) if seat else ()), rng):
                state = game.play(state, move, view if isinstance(move, Answer) else public)
                break
        else:
            raise AssertionError(f"nobody can move at {public.title!r}")
    return record


def shares(players: int, games: int) -> tuple[dict[str, float], float, float]:
    """As multiples of a fair share: each character's wins per game played, seat 1's, and the first player's."""
    wins: dict[str, float] = {}
    played: Counter[str] = Counter()
    seat_one = first = 0.0
    for seed in range(games):
        record = play_by_rules(GAMES[NOISES], players, (), seed)
        share = {seat: 1 / len(record["winners"]) for seat in record["winners"]}
        for seat, identity in enumerate(record["identities"], 1):
            played[identity["name"]] += 1
            wins[identity["name"]] = wins.get(identity["name"], 0) + share.get(seat, 0)
        seat_one += share.get(1, 0)
        first += share.get(record["rounds"][0]["first"], 0)
    return (
        {name: players * wins[name] / played[name] for name in played},
        players * seat_one / games,
        players * first / games,
    )


def balance(scale: float) -> Iterator[tuple[object, ...]]:
    games = int(2400 * scale)
    for players in GAMES[NOISES].players:
        characters, seat_one, first = shares(players, games)
        ranked = [f"{name} {share:.2f}" for name, share in sorted(characters.items(), key=lambda item: item[1])]
        yield players, games, ranked[-1], ranked[0], f"{seat_one:.2f}", f"{first:.2f}"


def opening_presses(seed: int) -> tuple[int, int, float, float]:
    """With 7 pods and dealt roles: the busiest seat's and the box's presses up to the first letter, and then
    the taps and presses per letter."""
    players = demo_table(Store(None, pretend=True), "mock", 7, Random(seed))
    hands = players.hands
    players.start(LETTERS, 7, ())
    players.perform(hands.answer(Answer(TABLE, "deal", ("deal",))))
    session = players.table.session
    assert session is not None
    players.play_on(until=lambda: session.view(TABLE).title.startswith("Letters"))
    before, taps = hands.presses.copy(), hands.taps
    players.play_on(until=lambda: not session.view(TABLE).title.startswith("Letters"))
    signing = (hands.presses - before).total() / 7
    return max(before[seat] for seat in range(1, 8)) + 1, before[TABLE], (hands.taps - taps) / 7, signing


def brightness_spread(players: int, options: tuple[str, ...], seed: int) -> float:
    """Between the seats of one game, on their most unlike secret page."""
    seated = demo_table(Store(None, pretend=True), "mock", players, Random(seed))
    seated.start(LETTERS, players, options)
    session = seated.table.session
    assert session is not None
    seated.play_on(until=lambda: session.view(TABLE).title.startswith("Vote"))
    spread = 0.0
    for pages in zip(*(session.view(seat).secrets for seat in session.setup.seats), strict=True):
        counts = [
            lit(draw(Text(Frame(page.title, "12", "<>1/6", secret=True), page.lines, page.icon)).frame)
            for page in pages
        ]
        spread = max(spread, max(counts) / min(counts) - 1)
    return spread


def presses(scale: float) -> Iterator[tuple[object, ...]]:
    runs = [opening_presses(seed) for seed in range(int(100 * scale))]
    seat, box, taps, signing = (max(column) for column in zip(*runs, strict=True))
    yield "a letter", f"{taps:g} tap, {signing:g} press", "1 tap, at most 1 press"
    yield (
        "menu to first letter, 7 pods, dealt roles: busiest seat",
        f"{seat} presses (and {box} on the box)",
        "25",
    )
    options = ("blackmailer", "characters", "hint-murderer")
    spread = max(brightness_spread(12, options, seed) for seed in range(int(20 * scale)))
    yield "lit pixels on a secret page, between roles", f"{spread:.1%}", "15%"
