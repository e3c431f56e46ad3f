"""One game in play: the rules, the journal, and the way back."""

from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from device.storage.journal import ABANDONED, FINISHED, Entry, Journal
from firmware.games import GAMES
from firmware.packs import Card
from firmware.prompts import Page, View
from firmware.protocol import TABLE, Answer, Move, Refusal, Saved, Setup, mover


class Session:
    def __init__(self, entry: Entry, journal: Journal, now: Callable[[], float]) -> None:
        opening = entry.opening
        self.entry = entry
        self.game = GAMES[opening.game]
        setup = Setup(opening.game, opening.players, opening.options, entry.pack)
        saved = self.game.upgraded(Saved(setup, opening.deal, tuple(entry.moves)), opening.steps)
        if opening.steps != self.game.version:  # it is stored afresh at its next save
            opening = entry.opening = replace(opening, deal=saved.deal, steps=self.game.version)
            entry.pack, entry.moves, entry.saved = saved.setup.pack, list(saved.moves), 0
        self.setup = saved.setup
        self._journal = journal
        self._now = now
        self._counted_to = now()
        self._past: list[tuple[Any, str]] = []  # the states that undo can reach, and what left each
        self._barrier = "Nothing has been done yet."
        self.state = self.game.start(self.setup, opening.deal)
        for move in entry.moves:
            before = self.game.view(self.state, mover(move))
            state = self.game.play(self.state, move, before)
            self._advance(state, move, before, self.game.view(state, TABLE))
        self._views = self._views_of(self.state)

    @property
    def over(self) -> bool:
        return self.entry.status == FINISHED

    def view(self, viewer: int) -> View:
        return self._views[viewer]

    def hand(self, seat: int) -> tuple[Card, ...]:
        return self.game.hand(self.state, seat, self.entry.opening.cardboard)

    def _views_of(self, state: Any) -> list[View]:
        return [self.game.view(state, viewer) for viewer in (TABLE, *self.setup.seats)]

    def play(self, move: Move) -> None:
        """All that a bug could trip over is worked out first, so a move that fails is never stored."""
        before = self.view(mover(move))
        state = self.game.play(self.state, move, before)
        views, record = self._views_of(state), self.game.record(state)
        self._views = views
        self._advance(state, move, before, views[TABLE])
        self.entry.moves.append(move)
        if record is not None:
            setup, last = self.setup, views[TABLE]
            self.entry.record = {
                "game": setup.game,
                "players": setup.players,
                "options": list(setup.options),
            } | record
            self.entry.recap = (Page(last.title, last.lines), *last.pages)
            self.entry.status = FINISHED
        self.save()

    def _advance(self, state: Any, move: Move, before: View, after: View) -> None:
        if isinstance(move, Answer):
            label = f"seat {move.seat}'s {move.ask}" if move.seat else f"the {move.ask}"
        else:
            label = f"the last {before.tap.id if before.tap else 'tap'}"
        self._past.append((self.state, label.replace("-", " ")))
        if after.revealed:
            self._past, self._barrier = [], after.revealed
        self.state = state

    def undoable(self, viewer: int) -> str:
        """What undo would take back. A seat may undo its own answer or a tap; the box, anything."""
        if self.over:
            raise Refusal("No going back. The game is over.")
        if not self._past:
            raise Refusal(f"No going back. {self._barrier}")
        if viewer != TABLE and mover(self.entry.moves[-1]) not in (TABLE, viewer):
            raise Refusal("The last move was another seat's. Undo it on the box.")
        return self._past[-1][1]

    def undo(self, viewer: int) -> str:
        self.undoable(viewer)
        self.state, label = self._past.pop()
        self._views = [replace(view, news=()) for view in self._views_of(self.state)]
        self.entry.moves.pop()
        self.entry.saved = min(self.entry.saved, len(self.entry.moves))
        self.save()
        return label

    def abandon(self) -> None:
        self.entry.status = ABANDONED
        self.save()

    def skip_idle_time(self) -> None:
        self._counted_to = self._now()

    def seconds(self) -> float:
        return self.entry.seconds + (0 if self.over else self._now() - self._counted_to)

    def save(self) -> None:
        now = self._now()
        self.entry.seconds += now - self._counted_to
        self._counted_to = now
        self._journal.save(self.entry)
