"""What a game is: a few pure functions over immutable state."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, Generic, TypeVar

from msgspec import Struct

from firmware.packs import Card, Pack
from firmware.prompts import ChooseOne, ChooseSeveral, EnterNumber, Page, Prompt, Read, View

TABLE = 0  # the viewer that stands for everyone; seats count from 1
UNTAGGED = "untagged"

State = TypeVar("State")
Item = TypeVar("Item")
Deal = dict[str, tuple[Any, ...]]  # what every shuffle dealt: roles, ids and seats, never places in a list
Record = dict[str, Any]


class Refusal(Exception):
    """A move or a set-up that the rules do not allow. The message is for the players."""


class Answer(Struct, frozen=True, tag="answer"):
    seat: int
    ask: str
    values: tuple[str, ...] = ()


class Tap(Struct, frozen=True, tag="tap"):
    card: Card


Move = Answer | Tap


class Setup(Struct, frozen=True):
    game: str
    players: int
    options: tuple[str, ...]
    pack: Pack

    @property
    def seats(self) -> range:
        return range(1, self.players + 1)

    @property
    def untagged(self) -> bool:
        return UNTAGGED in self.options

    def clockwise_from(self, seat: int) -> tuple[int, ...]:
        return tuple((seat - 1 + step) % self.players + 1 for step in range(self.players))


class Saved(Struct, frozen=True):
    """All that it takes to play a game again."""

    setup: Setup
    deal: Deal
    moves: tuple[Move, ...] = ()


class Chair(Struct, frozen=True):
    """All that a demo player has to go on."""

    seat: int
    view: View
    hand: tuple[Card, ...]
    has_panel: bool = True


class Tokens(Struct, frozen=True):
    """Pieces other than cards that a printed game needs."""

    label: str
    icon: str
    count: int = 1


@dataclass(frozen=True)
class Game(Generic[State]):
    name: str
    title: str
    icon: str
    pitch: str
    credit: str
    players: range
    options: Mapping[str, str]  # name to label
    settle: Callable[[int, frozenset[str]], frozenset[str]]  # adds implied options, or refuses
    shuffle: Callable[[Setup, Random], Deal]
    start: Callable[[Setup, Deal], State]
    apply: Callable[[State, Move], State]  # called through `play`, with a move that fits a prompt
    view: Callable[[State, int], View]
    record: Callable[[State], Record | None]  # None until the game is over
    demo: Callable[[Chair, Random], Move | None]
    upgrades: tuple[Callable[[Saved], Saved], ...] = ()  # from version 1 of its steps to 2, and so on
    by_name: Callable[[Card], Card] = lambda card: card
    guide: tuple[str, ...] | None = None  # the options of a guided first game, if it offers one
    kinds: tuple[str, ...] = ()  # of cards; a game with none has no pack
    tagged_kinds: tuple[str, ...] = ()
    spare_kinds: tuple[str, ...] = ()  # left out of a game unless they have tags
    card_fault: Callable[[Card], str] = lambda card: ""
    pack_fault: Callable[[Setup], str] = lambda setup: ""  # why this pack is not enough for this table
    describe: Callable[[Card], tuple[str, ...]] = lambda card: ()  # a card's rules text
    hand: Callable[[State, int, int], tuple[Card, ...]] = lambda state, seat, seed: ()  # pretend cardboard
    story: Callable[[State, Card], Page] | None = None  # a card's part in a finished game
    tokens: tuple[Tokens, ...] = ()
    token_kinds: tuple[str, ...] = ()  # cards that are printed as tokens too
    track: tuple[str, range] | None = None  # a numbered board to print
    prints_symbols: bool = False
    dark: bool = False  # played without light

    @property
    def version(self) -> int:
        return len(self.upgrades) + 1

    def upgraded(self, saved: Saved, version: int) -> Saved:
        if not 1 <= version <= self.version:
            raise ValueError(f"the steps have no version {version}")
        for upgrade in self.upgrades[version - 1 :]:
            saved = upgrade(saved)
        return saved

    def settled(self, players: int, options: Iterable[str]) -> tuple[str, ...]:
        """The options in full and in order, or a refusal that says why they cannot be played."""
        if players not in self.players:
            raise Refusal(f"{self.title} takes {self.players[0]} to {self.players[-1]} players, not {players}.")
        wanted = frozenset(options)
        for unknown in sorted(wanted - self.options.keys()):
            raise Refusal(f"{self.title} has no option {unknown!r}. It has: {', '.join(self.options)}.")
        return tuple(sorted(self.settle(players, wanted)))

    def allowed_options(self, players: int) -> list[str]:
        """Those that this many can choose, alone or with one other. The kit decides on `untagged`."""

        def can_play(options: set[str]) -> bool:
            try:
                self.settled(players, options)
            except Refusal:
                return False
            return True

        open_to_choice = [option for option in self.options if option not in (UNTAGGED, *self.settled(players, ()))]
        return [option for option in open_to_choice if any(can_play({option, other}) for other in self.options)]

    def set_up(self, players: int, options: Iterable[str], pack: Pack) -> Setup:
        setup = Setup(self.name, players, self.settled(players, options), pack)
        if fault := self.pack_fault(setup):
            raise Refusal(fault)
        return setup

    def play(self, state: State, move: Move, view: View | None = None) -> State:
        """Apply a move, or refuse it. `view` is the mover's, if the caller has it already."""
        check_move(view or self.view(state, mover(move)), move)
        return self.apply(state, move)


def mover(move: Move) -> int:
    return move.seat if isinstance(move, Answer) else TABLE


def check_move(view: View, move: Move) -> None:
    """Refuse whatever a view does not ask for. So no refusal here can tell more than the view does."""
    if isinstance(move, Tap):
        if view.tap is None:
            raise Refusal(view.no_tap)
        if move.card.kind != view.tap.kind:
            raise Refusal(f"That is not a {view.tap.kind} card.")
        return None
    for prompt in (view.ask, *view.actions):
        if prompt is not None and prompt.id and prompt.id == move.ask:
            return _check_values(prompt, move.values)
    raise Refusal("Nothing for you to do just now.")


def _check_values(prompt: Prompt | None, values: tuple[str, ...]) -> None:
    match prompt:
        case None if not values:
            return
        case Read():
            _check_values(prompt.then, values)
        case EnterNumber() if values:
            if values[0] not in map(str, range(prompt.low, prompt.high + 1)):
                raise Refusal(f"Give a number from {prompt.low} to {prompt.high}.")
            _check_values(prompt.then, values[1:])
        case ChooseOne() if values:
            _check_values(_follow(prompt, values[0]), values[1:])
        case ChooseSeveral() if len(set(values)) == len(values):
            if prompt.most is not None and len(values) > prompt.most:
                raise Refusal(f"Pick at most {prompt.most}.")
            for value in values:
                _follow(prompt, value)
        case _:
            raise Refusal("That answer does not fit the question.")


def _follow(prompt: ChooseOne | ChooseSeveral, key: str) -> Prompt | None:
    for choice in prompt.choices:
        if choice.key == key:
            if choice.barred:
                raise Refusal(choice.barred)
            return choice.then
    raise Refusal("That is not one of the choices.")


def shuffled(items: Sequence[Item], rng: Random) -> tuple[Item, ...]:
    return tuple(rng.sample(items, len(items)))


def put(items: Sequence[Item], index: int, item: Item) -> tuple[Item, ...]:
    return (*items[:index], item, *items[index + 1 :])
