"""The virtual table's side of the glass: who sits where, what they hold, and what the page should show."""

import base64
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from itertools import count
from random import Random
from typing import Any, TypeVar

from msgspec import Struct

from device.activities import ToMenu
from device.activities.play import start_game
from device.app import App
from device.demo.hands import IN_RANGE, Motions, Stuck
from device.demo.players import DemoPlayers
from device.front.seats import hand_over
from device.locale.words import Surface
from device.storage.library import pretend_uid
from device.system.errors import InputError
from device.web.present import page_data, row_data
from device.web.sounds import captions
from firmware.api.moves import TABLE, Answer, Refusal, mover
from firmware.api.packs import Card
from firmware.api.text import who
from hal.computer import Playlist
from hal.ports import BOX, BUTTONS, MOST_PODS, Bench

_BETWEEN_INPUTS = 0.03  # clicks that arrive together are spaced as a finger would space them
_SPARE_CARDS = 4
Result = TypeVar("Result")


class Button(Struct, tag="button"):
    panel: int
    button: str
    down: bool


class Drop(Struct, tag="drop"):
    seat: int
    card: str


class Sit(Struct, tag="sit"):
    seat: int
    human: bool


class Start(Struct, tag="start"):
    game: str
    players: int
    options: list[str]
    pods: bool
    teach: bool


class Pace(Struct, tag="pace"):
    quick: bool


Request = Button | Drop | Sit | Start | Pace


class Stage:
    def __init__(self, app: App, bench: Bench) -> None:
        self._app, self._table, self._presenter = app, app.table, app.presenter
        self._catalogue = catalogue = app.store.catalogue
        self.playlist = Playlist()
        self._numbers = count(1)
        self._bench = bench
        self._players = DemoPlayers(app, bench, Random(), patient=True)
        self._humans = app.store.settings.get("sim humans", set[int], {1})
        self._inputs: deque[Button | Drop] = deque()
        self._motions: Motions | None = None
        self._input_at = self._demo_at = 0.0
        self._quick = False
        self._spoken_for = False  # a demo player has signed for the next card, so a person's card must wait
        self._frames: dict[int, str | None] = {}
        self._pulses: dict[int, tuple[int, list[float]]] = {}
        self._stickers = 0
        decks = [(name, *catalogue.usual_pack(name)) for name, game in catalogue.items() if game.cards.kinds]
        self._spare_deck = decks[0][:2] if decks else ("", "")
        self._spare = decks[0][2].cards[:_SPARE_CARDS] if decks else ()
        self._usual = next((game.entry.usual for game in catalogue.values()), 0)  # seats to show outside a game

    def call(self, work: Callable[[], Result]) -> "Future[Result]":
        return hand_over(self._bench.events, work)

    def games(self) -> list[dict[str, Any]]:
        words = self._app.roster.words(Surface.WHOLE)
        return [
            {
                "name": name,
                "title": words(entry.title),
                "icon": entry.icon,
                "pitch": words(entry.pitch),
                "players": {players: entry.allowed_options(players) for players in entry.players},
                "usual": entry.usual,
                "options": {option: words(label) for option, label in entry.options.items()},
            }
            for name, entry in ((name, game.entry) for name, game in self._catalogue.items())
        ]

    def request(self, request: Request) -> str:
        """Returns what was wrong with it, if anything."""
        match request:
            case Button() | Drop() if len(self._inputs) < 200:
                self._inputs.append(request)
            case Sit(seat, human) if 1 <= seat <= MOST_PODS:
                self._humans = self._humans | {seat} if human else self._humans - {seat}
                self._app.store.settings.set("sim humans", sorted(self._humans))
                self._stop_demo()
            case Pace(quick):
                self._quick = quick
            case Start() if request.game in self._catalogue:
                return self._start(request)
        return ""

    def _stop_demo(self) -> None:
        if self._motions is not None:
            self._motions = None
            for panel in self._presenter.panels:
                for button in BUTTONS if self._is_demo(panel) else ():
                    self._bench.set_button(panel, button, False)

    def _start(self, start: Start) -> str:
        app, table = self._app, self._table
        try:
            self._catalogue[start.game].entry.settled(start.players, start.options)
            self._stop_demo()
            table.go(table.activity.take(ToMenu()) if table.session else app.context.menu())
            for pod in range(1, MOST_PODS + 1):
                self._bench.plug(pod, start.pods)
            app.run_for(1.5)
            app.idle.touch()
            pack = self._catalogue.usual_pack(start.game)[0]
            table.go(start_game(app.context, start.game, start.players, start.options, pack, teach=start.teach))
        except Refusal as refusal:
            return app.roster.words(Surface.WHOLE)(refusal.reason)
        except InputError as error:
            return str(error)
        table.refresh(fresh=True)
        return ""

    def turn(self, seconds: float) -> None:
        """Let this much time pass, with the people's and the demo players' hands at work."""
        now = self._bench.now()
        if self._inputs and now >= self._input_at and not (self._spoken_for and isinstance(self._inputs[0], Drop)):
            self._input_at = now + _BETWEEN_INPUTS
            self._act(self._inputs.popleft())
        self._app.run_for(seconds)
        for _ in range(40 if self._quick else 1):
            if self._bench.now() >= self._demo_at:
                self._demo_at = self._bench.now() + self._demo_step()
            if self._quick and self._motions:
                self._app.run_for(self._demo_at - self._bench.now())

    def _act(self, action: Button | Drop) -> None:
        library, session = self._app.store.library, self._table.session
        if isinstance(action, Button):
            if action.button in BUTTONS and action.panel in self._presenter.panels:
                self._bench.set_button(action.panel, action.button, action.down)
        elif action.card == "sticker":
            self._stickers += 1
            self._bench.present(pretend_uid("", str(id(self)), str(self._stickers)), IN_RANGE)
        elif any(card.id == action.card for card in self._hand(action.seat)):
            game, pack = (session.game.name, session.entry.opening.pack_name) if session else self._spare_deck
            self._bench.present(library.pretend_tag(game, pack, action.card), IN_RANGE)

    def _demo_seats(self) -> list[int]:
        return [seat for seat in self._table.activity.seats if seat not in self._humans | self._table.phones]

    def _watching(self) -> bool:
        return len(self._demo_seats()) == len(self._table.activity.seats)

    def _is_demo(self, panel: int) -> bool:
        """Whether a panel is in a demo player's hands."""
        walk = self._presenter.panels[panel].walk
        return (panel or (walk.offer.seat if walk else TABLE)) in self._demo_seats()

    def _demo_step(self) -> float:
        if self._motions is None:
            move = self._players.next_move(self._demo_seats(), work_the_box=self._watching())
            box = self._presenter.panels[BOX]
            self._spoken_for = self._spoken_for and move is not None
            if move is None or (box.notices and not self._quick) or box.menu:
                return 0.2
            ask = self._table.offers.view(mover(move)).ask
            self._spoken_for = isinstance(move, Answer) and ask is not None and ask.optional
            self._motions = self._players.motions(move)
        try:
            return next(self._motions)
        except (StopIteration, Stuck, ValueError, IndexError):  # done, or someone has changed the question
            self._motions = None
            return (
                0.0 if self._quick else 2.0 if self._table.offers.view(TABLE).timed or self._presenter.spoken else 0.35
            )

    def _hand(self, seat: int) -> tuple[Card, ...]:
        """The box's own "hand" is spare cards outside a game, and after one the cards that were played."""
        session = self._table.session
        if session is None:
            return self._spare if seat == TABLE else ()
        if session.over:
            played = {move.card.id: move.card for move in session.entry.moves if hasattr(move, "card")}
            return tuple(played.values())[-7:] if seat == TABLE else ()
        return session.hand(seat) if seat in session.setup.seats else ()

    def _card_is_due(self, seat: int) -> bool:
        view = self._table.offers.view(seat)
        return view.tap is not None and (not view.waiting or seat in view.waiting)

    def _faces(self, seat: int) -> list[dict[str, Any]]:
        game = self._table.session.game if self._table.session else None
        words = self._app.roster.words(Surface.WHOLE)
        return [
            {
                "id": card.id,
                "name": words(card.title),
                "icon": card.icon,
                "marks": card.marks if game and game.cards.prints_symbols else (),
                "rules": words.all(game.cards.describe(card)) if game and seat else (),
            }
            for card in self._hand(seat)
        ]

    def _panel(self, number: int) -> dict[str, Any]:
        """What a demo player peeks at is not shown to the people who play against it."""
        panel, frame = self._presenter.panels[number], self._bench.seen(number)
        covered = not self._watching() and self._is_demo(number) and (panel.peeking or self._motions is not None)
        if not covered or frame is None:
            self._frames[number] = base64.b64encode(frame).decode() if frame else None
        if felt := self._bench.felt(number):
            self._pulses[number] = (
                next(self._numbers),
                [] if self._is_demo(number) and not self._watching() else felt,
            )
        walk = panel.walk
        return {
            "frame": self._frames.get(number),
            "asks": bool(
                walk and not self._is_demo(number) and (number == BOX or isinstance(walk.offer.prompt.id, str))
            ),
            "secret": panel.counting,
            "peeking": panel.peeking,
            "pulses": self._pulses.get(number),
        }

    def picture(self) -> dict[str, Any]:
        table, session = self._table, self._table.session
        for sound in self._bench.heard:
            self.playlist.play(sound)
        self._bench.heard.clear()
        view, demo = table.offers.view(TABLE), self._demo_seats()
        seats = table.activity.seats or range(1, self._usual + 1)
        presenter, words = self._presenter, self._app.roster.words(Surface.WHOLE)
        return {
            "game": words(session.game.entry.title) if session else "",
            "over": bool(session and session.over),
            "title": words(view.title),
            "lines": words.all(view.lines),
            "help": words(view.help),
            "board": [row_data(row, words) for row in view.board],
            "story": [page_data(page, words) for page in view.pages] if session and session.over else (),
            "tap": view.tap is not None,
            "waiting": view.waiting,
            "spoken": presenter.spoken,
            "dark": presenter.dark,
            "quick": self._quick,
            "box": self._panel(BOX),
            "spare": self._faces(TABLE),
            "seats": [
                {
                    "seat": seat,
                    "name": words(who(seat)),
                    "human": seat in self._humans,
                    "due": self._card_is_due(seat),
                    "phone": seat in table.phones,
                    "pod": self._panel(seat) if seat in presenter.panels else None,
                    "hand": self._faces(seat) if seat not in demo else (),
                }
                for seat in seats
            ],
            "sounds": captions(self.playlist),
        }
