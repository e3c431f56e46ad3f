"""Demo players at a table: who moves next, and whole games from the menu on."""

from collections.abc import Callable, Iterable, Sequence
from random import Random

from device.activities.play import Play
from device.demo.hands import Hands, Motions, Stuck
from device.storage.shelf import HOUSE
from device.table import Table
from firmware.games import GAMES
from firmware.protocol import TABLE, UNTAGGED, Answer, Chair, Move, Record
from hal.ports import BOX, Bench

_MOST_MOVES = 5_000


class DemoPlayers:
    def __init__(self, table: Table, bench: Bench, rng: Random, *, patient: bool = False) -> None:
        self.table = table
        self.hands = Hands(table, bench, patient=patient)
        self._rng = rng

    def next_move(self, seats: Iterable[int], *, work_the_box: bool) -> Move | None:
        """Each decides from its own view and its own cards alone."""
        table, session = self.table, self.table.session
        if session is None or session.over or (isinstance(table.activity, Play) and table.activity.paused):
            return None
        order = [seat for seat in seats if seat in session.setup.seats]
        self._rng.shuffle(order)
        for seat in (*order, TABLE) if work_the_box else order:
            chair = Chair(seat, session.view(seat), session.hand(seat) if seat else (), seat in table.panels)
            move = session.game.demo(chair, self._rng)
            if move is not None and (not isinstance(move, Answer) or self.hands.can_reach(move)):
                return move
        return None

    def motions(self, move: Move) -> Motions:
        if isinstance(move, Answer):
            return self.hands.answer(move)
        assert self.table.session is not None
        opening = self.table.session.entry.opening
        return self.hands.tap(self.table.store.library.pretend_tag(opening.game, opening.pack_name, move.card.id))

    def perform(self, motions: Motions) -> None:
        for seconds in motions:
            self.table.run_for(seconds)

    def start(self, game: str, players: int, options: Sequence[str], pack: str = HOUSE) -> None:
        """From wherever the box is, by way of its menu."""
        activity = self.table.activity
        if isinstance(activity, Play):
            over = activity.session.over
            ask, values = (
                ("@resume", ("end", "yes")) if activity.paused else ("@menu", ()) if over else ("@abandon", ("yes",))
            )
            self.perform(self.hands.answer(Answer(TABLE, ask, values)))
        implied = GAMES[game].settled(players, ())
        kit = [f"{UNTAGGED if UNTAGGED in options else 'tagged'}:{pack}"] if GAMES[game].kinds else []
        ticks = [option for option in dict.fromkeys(options) if option not in (UNTAGGED, *implied)]
        self.perform(self.hands.answer(Answer(TABLE, "menu", (game, str(players), *kit, *ticks))))

    def play_on(self, until: Callable[[], bool] = lambda: False) -> None:
        session = self.table.session
        if session is None:
            reasons = (line for notice in self.table.panels[BOX].notices for line in notice.lines)
            raise Stuck(" ".join(("No game has started.", *reasons)))
        for _ in range(_MOST_MOVES):
            if session.over or until():
                return
            move = self.next_move(session.setup.seats, work_the_box=True)
            if move is None:
                raise Stuck(f"nobody can move at {session.view(TABLE).title!r}")
            self.perform(self.motions(move))
        raise Stuck(f"the game does not get past {session.view(TABLE).title!r}")

    def play(self, game: str, players: int, options: Sequence[str] = ()) -> Record:
        self.start(game, players, options)
        self.play_on()
        assert self.table.session is not None and self.table.session.entry.record is not None
        return self.table.session.entry.record
