"""A game played straight against its rules."""

from random import Random

import pytest

from device.storage.shelf import HOUSE, bundled, no_cards
from firmware.games import GAMES
from firmware.protocol import TABLE, Answer, Chair, Refusal, Tap


def house_pack(game):
    return bundled(game).get(HOUSE, no_cards(game))


class Rules:
    def __init__(self, game, players, *options, pack=None, seed=0, **deal):
        self.game, self.seed, self.rng = GAMES[game], seed, Random(seed)
        self.setup = self.game.set_up(players, options, pack or house_pack(game))
        self.deal = self.game.shuffle(self.setup, self.rng) | deal
        self.state = self.game.start(self.setup, self.deal)

    def view(self, viewer=TABLE):
        return self.game.view(self.state, viewer)

    @property
    def text(self):
        view = self.view()
        return " ".join((view.title, *view.news, *view.lines))

    @property
    def record(self):
        return self.game.record(self.state)

    def secrets(self, seat):
        return " ".join(line for page in self.view(seat).secrets for line in (page.title, *page.lines)).replace(
            "\xa0", " "
        )

    def play(self, move):
        self.state = self.game.play(self.state, move)

    def do(self, seat, ask, *values):
        self.play(Answer(seat, ask, tuple(map(str, values))))

    def ok(self, seat=TABLE, *values):
        self.do(seat, self.view(seat).ask.id, *values)

    def card(self, name):
        return next(card for card in self.setup.pack.cards if name in (card.name, card.id))

    def tap(self, name):
        self.play(Tap(self.card(name)))

    def refuses(self, reason):
        return pytest.raises(Refusal, match=reason)

    def demo_move(self):
        """Those who are waited for go in seat order, as they do when the box is passed round."""
        seats = self.rng.sample(self.setup.seats, self.setup.players)
        for seat in (*(seats if len(self.view().waiting) < 2 else self.view().waiting), TABLE):
            hand = self.game.hand(self.state, seat, self.seed) if seat else ()
            if move := self.game.demo(Chair(seat, self.view(seat), hand), self.rng):
                return move
        raise AssertionError(f"nobody can move at {self.text!r}")

    def until(self, title):
        while not self.view().title.startswith(title):
            self.play(self.demo_move())
        return self
