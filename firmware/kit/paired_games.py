"""A game's part in the secrecy test: two games that differ only in what one viewer may not know.

Each game's folder has a `paired_games.py` with `PAIRED_GAMES`. It states what may be known from the rulebook,
never from the game's own code.
"""

from collections.abc import Iterator, Sequence
from random import Random
from typing import Any, Generic, TypeVar

from firmware.api.game import Deal, Game, Setup, State
from firmware.api.moves import Move
from firmware.api.packs import Card
from firmware.kit.dry_run import DryRun

Item = TypeVar("Item")


def rotated(items: Sequence[Item]) -> dict[Item, Item]:
    return dict(zip(items, [*items[1:], *items[:1]], strict=True))


class PairedGames(Generic[State]):
    """Plays the first game of a pair, and makes the second from it. The viewer TABLE is an onlooker."""

    def __init__(self, game: Game[State], setup: Setup, seed: int, viewer: Any) -> None:
        self.game, self.setup, self.rng = game, setup, Random(seed)
        self.first = DryRun(game, setup, seed)
        self.viewer = self.find_viewer(viewer)
        self.deal = self.first.deal
        self.trace: list[tuple[State, Move]] = []
        while self.first.record is None:
            if move := self.amend(self.first.state, self.first.demo_move()):
                self.trace.append((self.first.state, move))
                self.first.play(move)

    def find_viewer(self, viewer: Any) -> int:
        return int(viewer)

    def amend(self, state: State, move: Move) -> Move | None:
        """A chance to keep the first game from a move that would rightly end the comparison."""
        return move

    def other_deal(self) -> Deal:
        return self.deal

    def pairs(self) -> Iterator[tuple[Move, Move]]:
        """The moves of both games, side by side."""
        raise NotImplementedError

    def rightly_differ(self, one: State, other: State) -> bool:
        """Whether the rules have now told the viewer something that differs."""
        raise NotImplementedError

    def probes(self, state: State) -> Sequence[Card]:
        """Cards that the viewer could tap just to see what the box says."""
        return ()
