"""Tells the table, by ear and by touch, what has been taken, what refused, and whose turn it is."""

from collections.abc import Mapping

from device.offers import Offers
from device.panels.panel import Feel, Panel
from device.sound import cues
from device.sound.narrator import Narrator, situation
from firmware.prompts import Prompt, View
from firmware.protocol import TABLE
from hal.ports import BOX, Motors

_BUTTONS = "Prev and next move, OK chooses, and back opens the menu. Tap peek to hear it again."


def _asks(offers: Offers, seats: range) -> dict[int, Prompt]:
    asks = {seat: offers.view(seat).ask for seat in seats}
    return {seat: ask for seat, ask in asks.items() if ask and not ask.optional}


class Herald:
    def __init__(self, narrator: Narrator, motors: Motors) -> None:
        self._narrator = narrator
        self._motors = motors
        self._asked: dict[int, tuple[str, str, str]] = {}
        self._called = TABLE
        self._lessons: set[str] = set()
        self._floor: tuple[tuple[str, ...], float, bool] | None = None  # who talks, since when, and if chimed

    def begin(self, going_dark: bool) -> None:
        self._lessons.clear()
        self._narrator.forget()
        if going_dark:
            self._narrator.say(("The screens go dark.", _BUTTONS, "Ask for light in the menu."))

    def turn(self, on: bool) -> None:
        self._narrator.hush()
        self._narrator.forget()
        self._narrator.say(("Eyes-free is on. Hold back to turn it off.", _BUTTONS) if on else ("Eyes-free is off.",))

    def is_new_lesson(self, help: str) -> bool:
        new = bool(help) and help not in self._lessons
        self._lessons.add(help)
        return new

    def taken(self, panel: int | None) -> None:
        self._narrator.cue(cues.TAKEN)
        if panel:
            self._motors.buzz(panel, cues.BUZZES[cues.TAKEN])
        if panel is not None:
            self._narrator.forget(panel)

    def refused(self, panel: int, aloud: str) -> None:
        if panel == BOX or aloud:
            self._narrator.cue(cues.REFUSED)
        self._motors.buzz(panel, cues.BUZZES[cues.REFUSED])
        self._narrator.say((aloud,))

    def pass_on(self, panel: int, feel: Feel) -> None:
        self._narrator.say((feel.legend,))
        if panel == BOX:
            for cue in [cues.BEAT] * sum(feel.counts) if feel.public else [cues.TAKEN]:
                self._narrator.cue(cue)
            return
        self._motors.buzz(panel, ())
        self._motors.buzz(panel, cues.counted(feel.counts) or cues.BUZZES[cues.TAKEN])

    def tell(self, offers: Offers, seats: range, panels: Mapping[int, Panel], *, fresh: bool, spoken: bool) -> None:
        table, asks = offers.view(TABLE), _asks(offers, seats)
        asked = {seat: (table.title, ask.id, ask.text) for seat, ask in asks.items()}
        newly = [seat for seat in asked if asked[seat] != self._asked.get(seat)]
        self._asked = asked
        for seat in seats:
            for touch in offers.view(seat).felt if fresh and seat in panels else ():
                self._motors.buzz(seat, cues.BUZZES[touch])
            if seat in newly and seat in panels:
                self._motors.buzz(seat, cues.BUZZES[cues.YOUR_TURN])
        main = panels[BOX].main
        called = main.offer.seat if main and main.secret else TABLE
        if called not in (TABLE, self._called):
            self._narrator.cue(cues.YOUR_TURN)
        self._called = called
        if spoken:
            self._narrator.follow("table", situation(table, asks))
            self._narrator.follow(BOX, panels[BOX].spoken())
            for number, panel in panels.items():
                if number != BOX:
                    alone = panel.main is not None and panel.main.offer.prompt != table.ask
                    self._narrator.follow(number, panel.spoken(), aloud=number in newly and alone)

    def repeat(self, offers: Offers, seats: range, panel: Panel) -> None:
        if not panel.menu:
            self._narrator.say(situation(offers.view(TABLE), _asks(offers, seats)))
        self._narrator.say(panel.spoken())

    def time_talk(self, view: View, seconds: int, now: float) -> str:
        """What the talk timer shows. It chimes once, gently, and never cuts anyone off."""
        if not (view.timed and seconds):
            self._floor = None
            return ""
        if self._floor is None or self._floor[0] != view.lines:
            self._floor = (view.lines, now, False)
        lines, since, chimed = self._floor
        left = seconds - (now - since)
        if left <= 0 and not chimed:
            self._floor = (lines, since, True)
            self._narrator.cue(cues.TIME_UP)
        return f"{-(-left // 5) * 5:.0f}s" if left > 0 else "time"
