"""One thread takes events off one queue, and owns all state."""

from collections.abc import Callable
from functools import partial

from device.core.buttons import Buttons
from device.core.health import Health
from device.core.presenter import PLEASE_CHECK, Presenter
from device.core.table import Table
from device.system.faults import Faults
from firmware.api.moves import Refusal
from firmware.api.text import BLANK, Quote, Text, msg, who
from hal.ports import BOX, ButtonMoved, Event, Hardware, PanelChanged, PartChanged, RunOnTable, TagSeen, TagTyped

TICK = 0.1


class Loop:
    def __init__(
        self,
        hardware: Hardware,
        table: Table,
        buttons: Buttons,
        presenter: Presenter,
        health: Health,
        faults: Faults,
        timers: Callable[[float], None],
        read_line: Callable[[str], bytes],
    ) -> None:
        self._hardware = hardware
        self._table = table
        self._buttons = buttons
        self._presenter = presenter
        self._health = health
        self._faults = faults
        self._timers = timers
        self._read_line = read_line
        table.watchers.append(self._follow)

    def take_stock(self) -> None:
        """Find out which pods there are before anything is drawn, so that no seat is called to the box."""
        others = []
        while event := self._hardware.wait(0):
            if isinstance(event, PanelChanged):
                self._plug(event.panel, event.present)
            else:
                others.append(event)
        for event in others:
            self._hardware.events.put(event)

    def run_for(self, seconds: float) -> None:
        until = self._hardware.now() + seconds
        while True:
            left = until - self._hardware.now()
            event = self._hardware.wait(max(0.0, min(TICK, left)))
            if event:
                self._guarded("handling an event", partial(self._handle, event))
            self._guarded("keeping time", self._tick)
            if left <= 1e-9 or (event is None and left <= TICK):
                return

    def _guarded(self, doing: str, work: Callable[[], None]) -> None:
        try:
            work()
        except Exception as error:
            self._faults.note(doing, error)
            self._presenter.apologise()

    def _handle(self, event: Event) -> None:
        panels = self._presenter.panels
        match event:
            case RunOnTable(run):
                run()
            case TagSeen(uid):
                self._table.tap(uid)
            case TagTyped(line):
                try:
                    self._table.tap(self._read_line(line))
                except Refusal as refusal:
                    self._table.refuse(BOX, refusal.reason)
            case ButtonMoved(number, button, down) if number in panels:
                (self._buttons.press if down else self._buttons.release)(panels[number], button)
            case PanelChanged(number, present):
                self._announce_pod(number, present)
                self._plug(number, present)
                self._table.refresh()
            case PartChanged(part, trouble):
                self._trouble(part, Quote(trouble), tell=part == "reader" or self._presenter.spoken)
                self._table.refresh()

    def _announce_pod(self, number: int, present: bool) -> None:
        """In a game, a pod that comes or goes moves its seat's secrets."""
        table = self._table
        if not (table.in_play and number in table.activity.seats) or present == (number in self._presenter.panels):
            return
        if present:
            table.announce(msg("{seat} now uses pod {pod}.", seat=who(number), pod=number), seen_on=number)
        elif number not in table.phones:
            table.announce(msg("{seat} now uses the box.", seat=who(number)), seen_on=BOX)

    def _plug(self, number: int, present: bool) -> None:
        if number == BOX:
            self._trouble("screen", BLANK if present else msg("The box's screen does not answer. Check its wires."))
        elif present:
            self._presenter.plug(number)
            self._trouble(f"pod {number}", BLANK)
        elif number in self._presenter.panels:
            self._presenter.unplug(number)
            self._buttons.forget(number)
            if number in self._table.activity.seats:
                lost = msg(
                    "Pod {pod} does not answer. Check its cable. {seat} can use the box meanwhile.",
                    pod=number,
                    seat=who(number),
                )
                self._trouble(f"pod {number}", lost)

    def _trouble(self, part: str, trouble: Text, *, tell: bool = True) -> None:
        self._health.note(part, trouble)
        if trouble and tell:
            self._presenter.announce(PLEASE_CHECK, trouble)

    def _follow(self) -> None:
        activity = self._table.activity
        self._hardware.attend(cards=activity.wants_cards, buttons=bool(activity.seats))
        if not self._table.in_play:
            self._faults.release()

    def _tick(self) -> None:
        now = self._hardware.now()
        self._buttons.tick(now)
        self._presenter.tick(now)
        self._timers(now)
        self._presenter.light()
