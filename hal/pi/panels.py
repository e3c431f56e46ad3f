"""The I2C worker: shares one bus among 13 screens and 12 pods, a page at a time, reading buttons between."""

import errno
from collections import deque
from collections.abc import Callable
from typing import Any

from hal.frames import BLANK, PAGES
from hal.pi.expander import Expander
from hal.pi.multiplexers import Multiplexers
from hal.pi.oled import Oled
from hal.ports import BOX, ButtonMoved, Light, PanelChanged
from hal.runner import Lane
from hal.wiring import CHANNELS, Panels

_EAGER, _LAZY = 0.012, 0.1  # from the end of one sweep of the buttons to the next
_WHILE_URGENT = 0.022  # still short enough for a 30 ms press
_LIVELY_FOR = 2.0
_LOOK_AGAIN = 1.0
_STALLS_RARELY = 25  # a look at a pod that holds SCL stalls the others for a time-out, so wait so many of those


class _Panel:
    def __init__(self, number: int, wiring: Panels, bus: Any) -> None:
        self.number = number
        self.oled = Oled(bus, wiring.screen_address, wiring.pod_chip if number else wiring.box_chip)
        self.expander = Expander(bus, wiring.expander_address) if number else None
        self.frame = BLANK  # `frame` and `level` are what is wanted; the main thread sets them
        self.level = Light.OFF
        self.urgency = 0
        self.present: bool | None = None
        self.look_at = float("-inf")

    @property
    def behind(self) -> bool:
        if self.level is Light.OFF:
            return self.oled.level is not Light.OFF
        return self.oled.frame != self.frame or self.oled.level is not self.level


class PanelBus:
    def __init__(self, wiring: Panels, bus: Any, pin_factory: Any, lane: Lane) -> None:
        self.eager = False
        self._lane = lane
        self._switch = Multiplexers(wiring, bus, pin_factory, lane)
        self._panels = {number: _Panel(number, wiring, bus) for number in range(wiring.pods + 1)}
        self._buzzes: deque[tuple[int, tuple[float, ...]]] = deque()
        self._swept_at = self._lively_until = float("-inf")
        self._urgencies = 0
        self._switch.reset()
        for panel in self._panels.values():
            self._look_for(panel)

    def show(self, number: int, frame: bytes, urgent: bool) -> None:
        if panel := self._panels.get(number):
            panel.frame = frame
            if urgent:
                self._urgencies += 1
                panel.urgency = self._urgencies
            self._lane.wake()

    def light(self, number: int, level: Light) -> None:
        if panel := self._panels.get(number):
            panel.level = level
            self._lane.wake()

    def buzz(self, number: int, pattern: tuple[float, ...]) -> None:
        self._buzzes.append((number, pattern))
        self._lane.wake()

    def step(self) -> float:
        now = self._lane.now()
        while self._buzzes:
            self._queue_buzz(*self._buzzes.popleft())
        behind = [panel for panel in self._panels.values() if panel.present and panel.behind]
        urgent = [panel for panel in behind if panel.urgency]
        pause = _WHILE_URGENT if urgent else _EAGER if self.eager or now < self._lively_until else _LAZY
        if now >= self._swept_at + pause:
            self._sweep()
            return 0.0 if behind else pause
        if behind:
            self._try(min(urgent, key=lambda panel: panel.urgency) if urgent else behind[0], self._draw)
            return 0.0
        return self._swept_at + pause - now

    def _queue_buzz(self, number: int, pattern: tuple[float, ...]) -> None:
        panel = self._panels.get(number)
        if panel and panel.present and (expander := panel.expander):
            if not pattern:
                self._try(panel, lambda _: expander.stop_motor())
            expander.pattern += [(index % 2 == 0, seconds) for index, seconds in enumerate(pattern)]
            self._lively_until = self._lane.now() + _LIVELY_FOR

    def _sweep(self) -> None:
        for panel in self._panels.values():
            if panel.present and panel.expander:
                self._try(panel, self._poll)
        now = self._lane.now()
        due = min((p for p in self._panels.values() if not p.present or p.number == BOX), key=lambda p: p.look_at)
        if now >= due.look_at:
            self._look_for(due)
        self._swept_at = self._lane.now()

    def _poll(self, panel: _Panel) -> None:
        assert panel.expander
        now = self._lane.now()
        moved = panel.expander.poll(now)
        for button, down in moved:
            self._lane.emit(ButtonMoved(panel.number, button, down))
        if moved or panel.expander.buzzing:
            self._lively_until = now + _LIVELY_FOR

    def _draw(self, panel: _Panel) -> None:
        """A screen is lit only once it holds the whole of the frame that is wanted."""
        level = panel.level
        if level is not Light.OFF and panel.oled.frame != panel.frame:
            panel.oled.send_page(panel.frame)
        else:
            panel.oled.set_light(level)
        if not panel.behind:
            panel.urgency = 0

    def _try(self, panel: _Panel, work: Callable[[_Panel], None]) -> None:
        try:
            self._open(panel)
            work(panel)
        except OSError:
            self._switch.reset()
            self._attach(panel)

    def _open(self, panel: _Panel) -> None:
        """If that fails, but works after a reset, the one that was open is at fault, and may have missed something."""
        before = self._switch.channel
        try:
            self._switch.open(panel.number)
        except OSError:
            if before is None:
                raise
            self._switch.reset()
            self._switch.open(panel.number)
            self._attach(self._panels[before], alone=True)
            self._switch.open(panel.number)

    def _look_for(self, panel: _Panel) -> None:
        panel.look_at = self._lane.now() + _LOOK_AGAIN
        if panel.present:
            self._try(panel, lambda box: box.oled.ping())
            return
        if panel.present is not None and not self._switch.reaches(panel.number) and panel.number in (1, CHANNELS):
            self._switch.reset()  # a hub may have been plugged in since
        self._attach(panel)

    def _attach(self, panel: _Panel, *, alone: bool = False) -> None:
        """Set a panel up from scratch, and tell if that changes whether it is there."""
        for button in panel.expander.held() if panel.expander and panel.present else ():
            self._lane.emit(ButtonMoved(panel.number, button, False))
        present, began = self._switch.reaches(panel.number), self._lane.now()
        try:
            if present:
                self._switch.open(panel.number) if alone else self._open(panel)
                panel.oled.start()
                if panel.expander:
                    panel.expander.start()
        except OSError as error:
            present = False
            if error.errno not in (errno.EREMOTEIO, errno.ENXIO) or panel.number == BOX:
                self._switch.reset()
                panel.look_at = (now := self._lane.now()) + max(_LOOK_AGAIN, (now - began) * _STALLS_RARELY)
        if present != panel.present and (present or panel.present or panel.number == BOX):
            self._lane.emit(PanelChanged(panel.number, present))
        panel.present = present

    def close(self) -> None:
        """Dark first, everywhere; then wipe what the chips hold."""

        def darken(panel: _Panel) -> None:
            panel.oled.set_light(Light.OFF)
            if panel.expander:
                panel.expander.stop_motor()

        def wipe(panel: _Panel) -> None:
            for _ in range(PAGES):
                panel.oled.send_page(BLANK)

        for work in (darken, wipe):
            for panel in self._panels.values():
                if panel.present:
                    self._try(panel, work)
        self._switch.close()
