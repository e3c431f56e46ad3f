"""Demo players straight against the rules, with no buttons between: the same games, much sooner."""

from random import Random
from typing import Generic

from firmware.api.game import DemoSeat, Game, Record, Setup, State
from firmware.api.moves import TABLE, Move
from firmware.api.prompts import View


class DryRun(Generic[State]):
    def __init__(self, game: Game[State], setup: Setup, seed: int) -> None:
        self.game, self.setup, self.seed, self.rng = game, setup, seed, Random(seed)
        self.deal = game.rules.shuffle(setup, self.rng)
        self.state = game.rules.start(setup, self.deal)

    def redeal(self, **dealt: tuple[object, ...]) -> None:
        self.deal |= dealt
        self.state = self.game.rules.start(self.setup, self.deal)

    def view(self, viewer: int = TABLE) -> View:
        return self.game.rules.view(self.state, viewer)

    @property
    def record(self) -> Record | None:
        return self.game.rules.record(self.state)

    def play(self, move: Move) -> None:
        self.state = self.game.rules.play(self.state, move)

    def demo_move(self) -> Move:
        """Those who are waited for go in seat order, as they do when the box is passed round."""
        seats, waiting = self.rng.sample(self.setup.seats, self.setup.players), self.view().waiting
        for seat in (*(seats if len(waiting) < 2 else waiting), TABLE):
            hand = self.game.demo.hand(self.state, seat, self.seed) if seat else ()
            if move := self.game.demo.decide(DemoSeat(seat, self.view(seat), hand), self.rng):
                return move
        raise AssertionError(f"nobody can move at {self.view().title}")

    def finish(self) -> Record:
        while (record := self.record) is None:
            self.play(self.demo_move())
        return record
