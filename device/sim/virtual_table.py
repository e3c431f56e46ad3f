"""The virtual table's side of the glass: what the page asks for is done here, unless it is not that person's to do."""

import secrets
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, Literal, TypeVar

from msgspec import Struct

from device.activities import ToMenu
from device.activities.play import start_game
from device.app import App
from device.demo.presser import DOWN
from device.front.seats import hand_over
from device.locale.words import Surface, text_of
from device.sim.next_step import asked
from device.sim.participants import Participants
from device.sim.snapshot import Snapshots
from device.storage.library import pretend_uid
from device.system.errors import InputError
from device.web.phone.door import token_digest
from device.web.phone.phones import Phones
from firmware.api.moves import TABLE, Refusal
from firmware.api.text import BLANK, msg
from hal.ports import BOX, BUTTONS, MOST_PODS, VirtualHardware

_MOST_WAITING = 200
Result = TypeVar("Result")


class Button(Struct, tag="button"):
    panel: int
    button: str
    down: bool
    number: int = 0  # the page counts what it sends, and is told how far the table has got


class Drop(Struct, tag="drop"):
    seat: int
    card: str
    number: int = 0


class Sit(Struct, tag="sit"):
    seat: int
    person: bool


class Start(Struct, tag="start"):
    game: str
    players: int
    options: list[str]
    seat: int = 1  # or 0, to watch
    kit: Literal["phone", "pod", "box"] = "pod"
    guide: str = ""


class Pace(Struct, tag="pace"):
    quick: bool


Request = Button | Drop | Sit | Start | Pace


class VirtualTable:
    def __init__(self, app: App, hardware: VirtualHardware, phones: Phones) -> None:
        self._app, self._table, self._presenter = app, app.table, app.presenter
        self._catalogue, self._settings = app.store.catalogue, app.store.settings
        self._hardware = hardware
        self._phones = phones
        self._token = secrets.token_urlsafe(32)  # of the phone on the page
        self._participants = Participants(app, hardware, phones, token_digest(self._token))
        self._picture = Snapshots(app, hardware, self._participants)
        self.playlist = self._picture.playlist
        self._inputs: deque[Button | Drop] = deque()
        self._done = self._stickers = 0
        if self._table.in_play:
            self._equip(*self._settings.get("sim kit", tuple[int, str], (1, "pod")))

    def call(self, work: Callable[[], Result]) -> "Future[Result]":
        return hand_over(self._hardware.events, work)

    def games(self) -> list[dict[str, Any]]:
        words = self._app.roster.words(Surface.WHOLE)
        return [
            {
                "name": name,
                "title": words(game.entry.title),
                "icon": game.entry.icon,
                "pitch": words(game.entry.pitch),
                "players": {players: game.entry.allowed_options(players) for players in game.entry.players},
                "usual": game.entry.usual,
                "options": {option: words(label) for option, label in game.entry.options.items()},
                "guides": [
                    {"key": guide.key, "title": words(guide.title), "players": list(guide.players)}
                    for guide in game.entry.guides
                ],
            }
            for name, game in self._catalogue.items()
        ]

    def request(self, request: Request) -> str:
        """Returns what was wrong with it, if anything."""
        match request:
            case Button() | Drop() if len(self._inputs) < _MOST_WAITING:
                self._inputs.append(request)
            case Sit(seat, person) if 1 <= seat <= MOST_PODS:
                if not person and seat == self._phone_seat:
                    self._equip(TABLE, "pod")
                self._participants.hand_over(seat, to_a_person=person)
            case Pace(quick):
                self._participants.quick = quick
            case Start() if request.game in self._catalogue:
                try:
                    self._start(request)
                except (Refusal, InputError) as error:
                    return self._app.roster.words(Surface.WHOLE)(text_of(error))
        return ""

    @property
    def _phone_seat(self) -> int:
        return self._phones.door.seat_of(token_digest(self._token))

    def _equip(self, seat: int, kit: str) -> None:
        door, phone = self._phones.door, seat if kit == "phone" else TABLE
        self._settings.set("sim kit", (seat, kit))
        door.free([self._phone_seat], BLANK)
        if phone:
            door.give(phone, token_digest(self._token))
        for pod in range(1, MOST_PODS + 1):
            self._hardware.plug(pod, kit != "box" and pod != phone)
        self._app.run_for(1.5)
        self._presenter.box.notices.clear()  # that pods have been pulled out

    def _start(self, start: Start) -> None:
        app, table, game = self._app, self._table, self._catalogue[start.game]
        guide = next((guide for guide in game.entry.guides if guide.key == start.guide), None)
        options = game.entry.settled(start.players, guide.options if guide else start.options)
        if not 0 <= start.seat <= start.players or self._participants.is_guest(start.seat):
            raise Refusal(msg("That seat cannot be taken."))
        self._participants.seat_people({start.seat} - {TABLE})
        self._inputs.clear()
        table.go(table.activity.take(ToMenu()) if table.session else app.context.menu())
        self._equip(start.seat, start.kit)
        app.idle.touch()
        pack = self._catalogue.usual_pack(start.game)[0]
        table.go(start_game(app.context, start.game, start.players, options, pack, teach=guide is not None))
        table.refresh(fresh=True)

    def turn(self, seconds: float) -> None:
        """Let this much time pass, with the people's and the demo players' hands at work."""
        self._app.run_for(seconds)
        while self._inputs:
            self._participants.take_stock()
            action = self._inputs.popleft()
            self._press(action) if isinstance(action, Button) else self._drop(action)
            self._done = action.number
        self._participants.play()

    def _press(self, press: Button) -> None:
        """Of the box, a person may always have the menu."""
        panel = self._presenter.panels.get(press.panel)
        if panel is None or press.button not in BUTTONS:
            return
        if press.down and self._participants.has(panel):
            if (panel.number, press.button) != (BOX, "back"):
                return
            self._participants.leave(panel)
        if (press.button, press.down) == ("peek", True):
            self._app.run_for(max(0.0, panel.peek_from - self._hardware.now()))
        self._hardware.set_button(press.panel, press.button, press.down)
        self._app.run_for(DOWN)

    def _drop(self, drop: Drop) -> None:
        players, session = self._participants.players, self._table.session
        cards = self._participants.cards_due(drop.seat) if drop.seat else self._picture.spare_cards()
        if drop.card == "sticker" and session is None:
            self._stickers += 1
            players.perform(players.presser.tap(pretend_uid("", str(id(self)), str(self._stickers))))
        elif any(card.id == drop.card for card in cards):
            game, pack = (session.game.name, session.entry.opening.pack_name) if session else self._picture.spare_pack
            players.perform(players.presser.tap(self._app.store.library.pretend_tag(game, pack, drop.card)))

    def picture(self) -> dict[str, Any]:
        self._participants.take_stock()
        phone = {"token": self._token, "seat": self._phone_seat} if self._phone_seat else None
        return self._picture.take(asked(self._app, self._participants)) | {"phone": phone, "done": self._done}
