"""A table on the bench, worked only by presses and taps, and read from its screens."""

from random import Random

from device.backends import open_bench
from device.demo.players import DemoPlayers
from device.panels.draw import draw
from device.panels.screens import Listing
from device.storage.library import pretend_uid
from device.storage.store import Store
from device.table import Table
from firmware.protocol import TABLE, Answer
from hal.ports import BOX

LETTERS, NOISES, GHOSTS = "ghost-letters", "noises-at-night", "ghosts"


class Sitting:
    def __init__(self, pods=0, *, hal="mock", data=None, seed=0, pretend=True, bench=None, store=None, **table):
        self.bench = bench or open_bench(hal, range(1, pods + 1) if isinstance(pods, int) else pods)
        self.store = store or Store(data, owner=True, pretend=pretend)
        self.table = Table(self.bench, self.store, rng=Random(seed), **table)
        self.players = DemoPlayers(self.table, self.bench, Random(seed))
        self.hands = self.players.hands
        self.wait(1.2)

    def close(self):
        self.store.database.close()

    @property
    def session(self):
        return self.table.session

    @property
    def moves(self):
        return list(self.session.entry.moves)

    @property
    def title(self):
        return self.table.offers.view(TABLE).title

    def wait(self, seconds):
        self.table.run_for(seconds)

    def press(self, panel, *buttons):
        for button in buttons:
            self.players.perform(self.hands.press(panel, button))

    def hold(self, panel, button):
        self.players.perform(self.hands.hold(panel, button))

    def let_go(self, panel, button):
        self.players.perform(self.hands.let_go(panel, button))

    def tap(self, card):
        if isinstance(card, str):
            card = pretend_uid(self.session.game.name, "house", card)
        self.players.perform(self.hands.tap(card))

    def answer(self, seat, ask, *values):
        self.players.perform(self.hands.answer(Answer(seat, ask, tuple(map(str, values)))))

    def clear(self, panel=BOX):
        self.players.perform(self.hands.clear(self.table.panels[panel], panel))

    def pick(self, panel, *labels):
        """From the menu behind back."""
        self.clear(panel)
        self.players.perform(self.hands.open(self.table.panels[panel], list(labels), panel))

    def start(self, game, players, *options, pack="house"):
        self.players.start(game, players, options, pack)
        return self

    def until(self, title):
        self.players.play_on(until=lambda: self.title.startswith(title))
        self.clear()
        return self

    def finish(self):
        self.players.play_on()
        return self.session.entry.record

    def text(self, panel=BOX):
        """What a screen says, once it is checked that its pixels really show that."""
        self.wait(0.4 if hasattr(self.bench, "rig") else 0)
        screen = self.table.panels[panel].screen()
        assert self.bench.seen(panel) == draw(screen).frame
        body = (screen.question, screen.items[screen.cursor].label) if isinstance(screen, Listing) else screen.lines
        frame = screen.frame
        return " ".join(filter(None, (frame.title, *body, frame.hint, frame.ok, frame.badge)))

    def said(self):
        """Since this was last asked."""
        phrases = [sound.caption for sound in self.bench.heard if sound and sound.speech]
        self.bench.heard.clear()
        return phrases
