"""Tells the table, by ear and by touch, what has been taken, what refused, and whose turn it is."""

import math
from collections.abc import Callable, Mapping
from functools import partial

from device.panels.offer import key_of
from device.panels.panel import Panel, Pulses
from device.sound import cues
from device.sound.narrator import Narrator
from device.sound.phrases import Phrases, in_the_open, situation
from firmware.api.moves import TABLE
from firmware.api.prompts import View
from firmware.api.text import BLANK, Text, msg
from hal.ports import BOX, Motors

_BUTTONS = msg("Prev and next move, OK chooses, and back opens the menu. Tap peek to hear it again.")


class Feedback:
    def __init__(self, narrator: Narrator, motors: Motors, *, buttons: bool) -> None:
        self._buttons = buttons  # a page is not worked by ear, so only the game is read out
        self._narrator = narrator
        self._motors = motors
        self._asked: dict[int, tuple[Text, str, Text]] = {}
        self._called = TABLE
        self._situation: Callable[[], Phrases] = tuple
        self._lesson = 0
        self._floor: tuple[tuple[Text, ...], float, bool] | None = None  # who talks, since when, and if chimed

    def say(self, phrases: Phrases) -> None:
        self._narrator.say(phrases)

    def hush(self) -> None:
        self._narrator.hush()

    def follow(self, panel: Panel, *, aloud: bool = True) -> None:
        """Say what has changed on a panel."""
        self._narrator.follow(panel.number, in_the_open(panel) if self._buttons or panel.counting else (), aloud=aloud)

    def begin(self, going_dark: bool) -> None:
        self._lesson = 0
        self._narrator.forget()
        if going_dark and self._buttons:
            self._narrator.say((msg("The screens go dark."), _BUTTONS, msg("Ask for light in the menu.")))

    def turn(self, on: bool) -> None:
        self._narrator.hush()
        self._narrator.forget()
        if self._buttons:
            told = (msg("Eyes-free is on. Hold back to turn it off."), _BUTTONS) if on else (msg("Eyes-free is off."),)
            self._narrator.say(told)

    def note_lesson(self, telling: int) -> None:
        """Once the table has moved on, by phone too, the rest of an idea is not said."""
        if self._lesson and telling != self._lesson:
            self._narrator.hush()
            self._narrator.forget("table")
        self._lesson = telling

    def taken(self, panel: int | None) -> None:
        self._narrator.cue(cues.TAKEN)
        if panel:
            self._motors.buzz(panel, cues.BUZZES[cues.TAKEN])
        if panel is not None:
            self._narrator.forget(panel)

    def refused(self, panel: int, aloud: Text) -> None:
        if panel == BOX or aloud:
            self._narrator.cue(cues.REFUSED)
        self._motors.buzz(panel, cues.BUZZES[cues.REFUSED])
        self._narrator.say((aloud,))

    def pass_on(self, panel: int, feel: Pulses) -> None:
        self._narrator.say((feel.legend,))
        if panel == BOX:
            if feel.public:
                for _ in range(sum(feel.counts)):
                    self._narrator.cue(cues.BEAT)
            else:
                self._narrator.cue(cues.TAKEN)
            return
        self._motors.buzz(panel, ())
        self._motors.buzz(panel, cues.counted(feel.counts) or cues.BUZZES[cues.TAKEN])

    def tell(
        self, table: View, seats: Mapping[int, View], panels: Mapping[int, Panel], *, fresh: bool, spoken: bool
    ) -> None:
        asks = {seat: view.ask for seat, view in seats.items() if view.ask and not view.ask.optional}
        self._situation = partial(situation, table, asks.values() if self._buttons else ())
        asked = {seat: (table.title, key_of(ask), ask.text) for seat, ask in asks.items()}
        newly = [seat for seat in asked if asked[seat] != self._asked.get(seat)]
        self._asked = asked
        for seat, view in seats.items():
            if seat not in panels:
                continue
            if fresh:
                for touch in view.felt:
                    self._motors.buzz(seat, cues.BUZZES[touch])
            if seat in newly:
                self._motors.buzz(seat, cues.BUZZES[cues.YOUR_TURN])
        main = panels[BOX].main
        called = main.offer.seat if main and main.secret else TABLE
        if called not in (TABLE, self._called):
            self._narrator.cue(cues.YOUR_TURN)
        self._called = called
        if spoken:
            self._narrator.follow("table", self._situation())
            self.follow(panels[BOX])
            for number, panel in panels.items():
                if number != BOX:
                    alone = panel.main is not None and panel.main.offer.prompt != table.ask
                    self.follow(panel, aloud=number in newly and alone)
        elif table.lesson:
            self._narrator.follow("table", self._situation(), aloud=not self._narrator.muted)
        else:
            self._narrator.forget("table")

    def repeat(self, panel: Panel) -> None:
        self.hush()
        if not panel.menu:
            self._narrator.say(self._situation())
        self._narrator.say(in_the_open(panel))

    def time_talk(self, view: View, seconds: int, now: float) -> Text:
        """What the talk timer shows. It chimes once, gently, and never cuts anyone off."""
        if not (view.timed and seconds):
            self._floor = None
            return BLANK
        if self._floor is None or self._floor[0] != view.lines:
            self._floor = (view.lines, now, False)
        lines, since, chimed = self._floor
        left = seconds - (now - since)
        if left <= 0 and not chimed:
            self._floor = (lines, since, True)
            self._narrator.cue(cues.TIME_UP)
        return msg("{seconds}s", seconds=5 * math.ceil(left / 5)) if left > 0 else msg("time")
