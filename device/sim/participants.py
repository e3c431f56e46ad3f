"""Who sits at the virtual table. Demo players have every seat that no person has, and leave room for those who do."""

from random import Random

from device.activities.lesson import GoOn
from device.app.wiring import App
from device.demo.players import DemoPlayers
from device.demo.presser import Motions, Stuck
from device.panels.panel import Panel
from firmware.api.moves import TABLE, Move, Refusal, Tap, mover
from firmware.api.packs import Card
from hal.ports import BOX, BUTTONS, VirtualHardware

_AFTER_A_MOVE, _AFTER_TALK, _TO_READ_AN_IDEA, _IDLE = 0.35, 2.0, 8.0, 0.1


class Participants:
    def __init__(self, app: App, hardware: VirtualHardware, own_phone: str) -> None:
        """`own_phone` is the key of the one on the page."""
        self.quick = False
        self.players = DemoPlayers(app, hardware, Random(), patient=True)
        self._app, self._table, self._presenter = app, app.table, app.presenter
        self._hardware = hardware
        self._own_phone = own_phone
        self._sitting = app.store.settings.get("sim humans", set[int], {1})
        self._motions: Motions | None = None
        self._working: Panel | None = None  # the panel that a demo player is in the middle of using
        self._due_at = 0.0
        self._as_of: object = None
        self._plan: Move | None = None
        self._cards: dict[int, tuple[Card, ...]] = {}

    @property
    def people(self) -> list[int]:
        """A guest keeps the seat, however long the phone is away."""
        activity = self._table.activity
        gone = self._table.offers.view(TABLE).gone
        return [seat for seat in activity.seats if seat not in gone and self.is_person(seat)]

    def is_person(self, seat: int) -> bool:
        return seat in self._sitting or seat in self._app.roster.phones

    def is_guest(self, seat: int) -> bool:
        return self._app.roster.phones.get(seat, self._own_phone) != self._own_phone

    def seat_people(self, seats: set[int]) -> None:
        self._sitting = seats
        self._app.store.settings.set("sim humans", sorted(seats))
        self.stop()

    def hand_over(self, seat: int, *, to_a_person: bool) -> None:
        self.seat_people(self._sitting | {seat} if to_a_person else self._sitting - {seat})

    def take_stock(self) -> None:
        """What the demo players mean to do, and which cards people may drop, once for each change at the table."""
        table = self._table
        demo_seats = {seat for seat in table.activity.seats if not self.is_person(seat)}
        if demo_seats != table.demo_seats:
            table.demo_seats = demo_seats
            table.refresh()
        if table.offers is not self._as_of:
            self._as_of = table.offers
            self._cards = {seat: self._playable(seat) for seat in self.people}
            waits = any(self._cards.values())  # or a person's card might go in under a demo player's signature
            self._plan = None if waits else self.players.next_move(sorted(demo_seats), work_the_box=not self.people)

    def _playable(self, seat: int) -> tuple[Card, ...]:
        session = self._table.session
        if session is None or self._table.offers.view(TABLE).tap is None:
            return ()

        def is_taken(card: Card) -> bool:
            try:
                return session.game.rules.play(session.state, Tap(card), session.view(TABLE)) is not None
            except Refusal:
                return False

        demo_seat = self.players.demo_seat(seat)
        return tuple(filter(is_taken, demo_seat.hand)) if session.game.demo.owes_a_card(demo_seat) else ()

    def cards_due(self, seat: int) -> tuple[Card, ...]:
        return self._cards.get(seat, ())

    @property
    def busy(self) -> bool:
        return self._motions is not None or self._plan is not None

    def has(self, panel: Panel) -> bool:
        """Whether a panel is in a demo player's hands, or asks what is a demo player's to answer."""
        demo_seats, waiting = self._table.demo_seats, self._table.offers.view(TABLE).waiting
        if panel.number != BOX or panel is self._working:
            return panel is self._working or panel.number in demo_seats
        if panel.answering is None:
            return False
        if seat := panel.answering.offer.seat:
            return seat in demo_seats
        of_the_game = panel.answering.offer.prompt == self._table.offers.view(TABLE).ask
        return of_the_game and self.busy and demo_seats.issuperset(waiting or self.people)

    def is_working(self, panel: Panel) -> bool:
        return panel is self._working

    def leave(self, panel: Panel) -> None:
        """Out of any answer that is half given, so that back opens the menu."""
        if panel is self._working:
            self.stop()
        panel.notices.clear()
        panel.screenful = 0
        while panel.main and panel.main.back():
            pass

    def open_menu(self) -> Panel | None:
        """One that a person has opened."""
        panels = (panel for panel in self._presenter.panels.values() if panel is not self._working)
        return next((panel for panel in panels if panel.menu or panel.action), None)

    def stop(self) -> None:
        if panel := self._working:
            for button in BUTTONS:
                self._hardware.set_button(panel.number, button, False)
            panel.menu = panel.action = None
            self._table.refresh()
        self._motions = self._working = self._as_of = None

    def play(self) -> None:
        """In a hurry, the table's clock is run on to each press."""
        for _ in range(40 if self.quick else 1):
            self.take_stock()
            if self._hardware.now() >= self._due_at:
                self._due_at = self._hardware.now() + self._step()
            if not (self.quick and (self._motions or (self.busy and not self.open_menu()))):
                break
            self._app.run_for(max(0.0, self._due_at - self._hardware.now()))
        if self.quick and self._table.offers.view(TABLE).script:
            self._app.run_for(2)
        self.take_stock()

    def _step(self) -> float:
        view = self._table.offers.view(TABLE)
        if self._motions is None:
            if self.open_menu() or (self._presenter.box.notices and not self.quick):
                return _IDLE
            if view.lesson and not self.people:
                self._motions, self._working = self.players.presser.do(TABLE, GoOn()), self._presenter.box
                return 0.0 if self.quick else _TO_READ_AN_IDEA
            if self._plan is None:
                return _IDLE
            self._motions = self.players.motions(self._plan)
            self._working = None if isinstance(self._plan, Tap) else self.players.presser.panel_of(mover(self._plan))
        try:
            return next(self._motions)
        except (StopIteration, Stuck, ValueError, IndexError):  # done, or someone has changed the question
            self.stop()
            if self.quick:
                return 0.0
            return _AFTER_TALK if view.timed or self._presenter.spoken else _AFTER_A_MOVE
