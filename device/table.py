"""The loop: one thread takes events off one queue, and owns all state."""

import logging
from collections.abc import Callable
from functools import partial
from math import inf
from random import Random, SystemRandom

from device.activities import Activity, Context
from device.activities.lobby import Lobby
from device.activities.play import Play
from device.config import SoundConfig
from device.controls import Controls
from device.displays import Displays, light_level
from device.errors import InputError
from device.faults import Faults
from device.offers import Extra, Offers
from device.panels.panel import HAND_OVER, Feel, Panel, Submit
from device.panels.walk import Offer
from device.session import Session
from device.sound.herald import Herald
from device.sound.narrator import Narrator
from device.sound.voice import Voice
from device.storage.database import NOT_SAVING
from device.storage.store import Store
from firmware.prompts import Page, View
from firmware.protocol import TABLE, Answer, Refusal, check_move
from hal.ports import BOX, ButtonMoved, Call, Event, Hardware, Light, PanelChanged, PartChanged, TagSeen

TICK = 0.1
HOLD_BACK = 2.0  # turns eyes-free use on and off
HOLD_PEEK = 0.6  # eyes-free: shorter repeats the prompt, longer pulses out the secrets
BUG = "Something went wrong. Nothing is lost: try again, or undo."
_HOLDS = {"back": HOLD_BACK, "peek": HOLD_PEEK}
_JUST_STARTED = 2 * HOLD_BACK

log = logging.getLogger(__name__)


class Table:
    def __init__(
        self,
        hardware: Hardware,
        store: Store,
        *,
        rng: Random | None = None,
        voice: Voice | None = None,
        power_off: Callable[[], None] | None = None,
    ) -> None:
        self.hardware = hardware
        self.store = store
        self.context = Context(store, rng or SystemRandom(), hardware.now, lambda: Lobby(self.context))
        self.panels = {BOX: Panel(BOX)}
        self.phones: set[int] = set()  # seats whose prompts go to a phone
        self.extras: list[Extra] = [Controls(self, power_off)]
        self.watchers: list[Callable[[], None]] = []  # told of each change of what is on offer
        self.on_refusal: Callable[[str], None] = lambda reason: None
        self.faults = Faults()
        self.light_asked = False
        voice = voice or Voice(SoundConfig(), None)
        self.narrator = Narrator(hardware.speaker, voice, lambda: store.settings.preferences.volume)
        self.herald = Herald(self.narrator, hardware)
        self._troubles: dict[str, str] = {}
        self._displays = Displays(hardware, self.faults)
        self._held: dict[tuple[int, str], float] = {}
        self._started = self._touched = hardware.now()
        self._saving = True
        self._moved = False
        self.panels[BOX].guard_peek(self._started + 2 * HAND_OVER)
        self.activity = self._resume()
        self._take_stock()
        self.refresh(fresh=isinstance(self.activity, Lobby))

    def _resume(self) -> Activity:
        try:
            if entry := self.store.journal.in_play():
                return Play(self.context, Session(entry, self.store.journal, self.hardware.now), "Welcome back")
        except Exception as error:
            self.faults.note("resuming a game", error)
            self.store.journal.give_up()
            self.store.database.notices.append("The last game could not be resumed. It is kept in the journal.")
        return Lobby(self.context)

    def start_over(self) -> None:
        """The store has been replaced under us."""
        self.go(self._resume())
        self.refresh()

    def _take_stock(self) -> None:
        """Find out which pods there are before anything is drawn, so that no seat is called to the box."""
        others = []
        while event := self.hardware.wait(0):
            if isinstance(event, PanelChanged):
                self._plug(event)
            else:
                others.append(event)
        for event in others:
            self.hardware.events.put(event)
        for problem in self.store.library.shelf.all_problems():
            log.warning("a pack is skipped: %s", problem)
            self.store.database.notices.append(f"A pack is skipped. {problem}")

    @property
    def session(self) -> Session | None:
        return self.activity.session if isinstance(self.activity, Play) else None

    @property
    def in_play(self) -> bool:
        return self.session is not None and not self.session.over

    @property
    def spoken(self) -> bool:
        return self.store.settings.preferences.eyes_free or self.activity.dark

    @property
    def dark(self) -> bool:
        """With no way to be heard, the box keeps its screens on."""
        return self.spoken and not self.light_asked and not self._cannot_speak()

    def _cannot_speak(self) -> list[str]:
        return [self._troubles[part] for part in ("speaker", "voice") if part in self._troubles]

    def troubles(self) -> tuple[str, ...]:
        packs = [problem for problems in self.store.library.shelf.problems.values() for problem in problems]
        return (*self._troubles.values(), *packs, *(() if self.store.database.saving else (NOT_SAVING,)))

    def run_for(self, seconds: float) -> None:
        until = self.hardware.now() + seconds
        while True:
            left = until - self.hardware.now()
            event = self.hardware.wait(max(0.0, min(TICK, left)))
            if event:
                self._guarded("handling an event", partial(self._handle, event))
            self._guarded("keeping time", self._tick)
            if left <= 1e-9 or (event is None and left <= TICK):
                return

    def _guarded(self, doing: str, work: Callable[[], None]) -> None:
        try:
            work()
        except Exception as error:
            self.faults.note(doing, error)
            self.panels[BOX].notify((Page("Sorry", (BUG,)),), self.hardware.now(), passing=True)
            self._displays.draw(self.panels[BOX])

    def _handle(self, event: Event) -> None:
        match event:
            case Call(run):
                run()
            case TagSeen(uid):
                self.touch()
                self.narrator.hush()
                self.panels[BOX].notices.clear()
                self.attempt(BOX, lambda: self.go(self.activity.tap(uid)))
            case ButtonMoved(number, button, True) if number in self.panels:
                self._press(self.panels[number], button)
            case ButtonMoved(number, button, False) if number in self.panels:
                self._release(self.panels[number], button)
            case PanelChanged():
                self._plug(event)
                self.refresh()
            case PartChanged(part, trouble):
                self._trouble(part, trouble, tell=part == "reader" or self.spoken)
                self.refresh()

    def _plug(self, event: PanelChanged) -> None:
        number = event.panel
        if number == BOX:
            self._trouble("screen", "" if event.present else "The box's screen does not answer. Check its wires.")
        elif event.present:
            self.panels[number] = Panel(number)
            self._trouble(f"pod {number}", "")
        elif self.panels.pop(number, None):
            if number in self.activity.seats:
                lost = f"Pod {number} does not answer. Check its cable. Seat {number} can use the box meanwhile."
                self._trouble(f"pod {number}", lost)
            self._held = {key: since for key, since in self._held.items() if key[0] != number}
            self._displays.wipe(number)  # or a secret would come back with the pod

    def _trouble(self, part: str, trouble: str, *, tell: bool = True) -> None:
        if not trouble:
            self._troubles.pop(part, None)
            return
        self._troubles[part] = trouble
        log.warning("%s", trouble)
        if tell:
            self.announce("Please check", trouble)

    def announce(self, title: str, *lines: str) -> None:
        """Something public, on the box and aloud."""
        if not self.dark:
            self.panels[BOX].notify((Page(title, lines),), self.hardware.now())
        if self.spoken and "voice" not in self._troubles:
            self.narrator.say(lines)

    @property
    def idle(self) -> float:
        return self.hardware.now() - self._touched

    def touch(self) -> None:
        self._touched = self.hardware.now()

    def _press(self, panel: Panel, button: str) -> None:
        now = self.hardware.now()
        waking = light_level(self.idle, self.store.settings.preferences) is Light.OFF and not self.dark
        self.touch()
        self._held[panel.number, button] = now
        if waking:
            return
        if instead := self.activity.stirred(button):
            self.go(instead)
            self.refresh()
            return
        if not (panel.counting and panel.number != BOX):  # one seat's counting must not cut the reading short
            self.narrator.hush()
        try:
            outcome = panel.press(button, now, by_count=self.spoken)
        except Refusal as refusal:
            self._refuse(panel.number, str(refusal))
            return
        if isinstance(outcome, Submit):
            self.submit(outcome.offer, outcome.answer, panel.number)
            return
        if isinstance(outcome, Feel):
            self.herald.pass_on(panel.number, outcome)
        self._displays.draw(panel, urgent=True)
        if self.spoken and button != "peek":
            self.narrator.follow(panel.number, panel.spoken())

    def _release(self, panel: Panel, button: str) -> None:
        brief = self._held.pop((panel.number, button), None) is not None
        if button == "peek":
            panel.release(button, self.hardware.now())
            self._displays.draw(panel, urgent=True)
            if self.spoken and brief:
                self.narrator.hush()
                self.herald.repeat(self.offers, self.activity.seats, panel)

    def _hold(self, panel: Panel, button: str) -> None:
        if button == "back":
            just_started = self.hardware.now() - self._started < _JUST_STARTED
            panel.menu = panel.action = None
            self.set_eyes_free(just_started or not self.store.settings.preferences.eyes_free)
            self.refresh()
        elif self.spoken and (feel := panel.feel_secret()):
            self.herald.pass_on(panel.number, feel)

    def set_eyes_free(self, on: bool) -> None:
        self.store.settings.prefer(eyes_free=on)
        self.light_asked = False
        self.herald.turn(on)
        if on and self._cannot_speak():
            self.announce("Please check", *self._cannot_speak())

    def submit(self, offer: Offer, answer: Answer, number: int | None) -> str:
        """Hand in an answer from a panel, or with no number from a phone. Returns the refusal, if any."""

        def take() -> None:
            if answer.ask:
                check_move(View("", ask=offer.prompt), answer)
                offer.take(answer)
            if number is not None:
                self.panels[number].answered(self.hardware.now())

        self.touch()
        return self.attempt(number, take)

    def attempt(self, number: int | None, change: Callable[[], None]) -> str:
        """The change is in the journal before anything acknowledges it."""
        self._moved = False
        try:
            change()
        except (Refusal, InputError) as refusal:
            if number is not None:
                self._refuse(number, str(refusal))
            return str(refusal)
        self.herald.taken(number)
        self.refresh(fresh=self._moved, first=number or BOX)
        return ""

    def go(self, activity: Activity) -> None:
        if activity is not self.activity:
            self.light_asked = self.light_asked and self.store.settings.preferences.eyes_free
            self.herald.begin(activity.dark and not self.store.settings.preferences.eyes_free)
            for panel in self.panels.values():
                panel.answered(self.hardware.now())
            if activity.dark and self._cannot_speak():
                self.announce("Please check", *self._cannot_speak())
        self.activity, self._moved = activity, True

    def _refuse(self, number: int, reason: str) -> None:
        panel = self.panels[number]
        self.on_refusal(reason)
        if not self.dark:
            panel.notify((Page("Just a moment", (reason,)),), self.hardware.now(), passing=True)
        self.herald.refused(number, reason if self.spoken and not (panel.counting and number != BOX) else "")
        self._displays.draw(panel, urgent=True)

    def refresh(self, *, fresh: bool = False, first: int = BOX) -> None:
        """Offer each panel what is now its own. `fresh` means that a move has just been made."""
        now, box, activity = self.hardware.now(), self.panels[BOX], self.activity
        offers = self.offers = Offers(activity, self._take, self.panels.keys() | self.phones, self.extras)
        for number, panel in self.panels.items():
            holder = box.main.offer if box.main else None
            offer = offers.own(number) if number else offers.on_the_box(holder, in_use=box.peeking)
            panel.dark = self.dark
            panel.update(offers.view(number), offer, partial(offers.menu, number), now)
        self._warn()
        view = offers.view(TABLE)
        if fresh and view.news:
            box.notices.clear()
            self.announce(view.title, *view.news)
        if activity.teach and self.herald.is_new_lesson(view.help):
            self.announce("How to play", view.help)
        self.hardware.attend(cards=activity.wants_cards, buttons=bool(activity.seats))
        self._displays.draw(self.panels.get(first, box), urgent=True)
        for panel in self.panels.values():
            self._displays.draw(panel)
        self._light()
        self.herald.tell(offers, activity.seats, self.panels, fresh=fresh, spoken=self.spoken)
        if not self.in_play:
            self.faults.release()
        for watcher in self.watchers:
            watcher()

    def _take(self, answer: Answer) -> None:
        self.go(self.activity.answer(answer))

    def _warn(self) -> None:
        database = self.store.database
        if self._saving and not database.saving:
            log.warning("%s", NOT_SAVING)
            database.notices.append(NOT_SAVING)
        self._saving = database.saving
        self.panels[BOX].warning = not database.saving
        while database.notices:
            self.announce("Please note", database.notices.pop(0))

    def _light(self) -> None:
        level = Light.OFF if self.dark else light_level(self.idle, self.store.settings.preferences)
        self._displays.light(self.panels, level)

    def _tick(self) -> None:
        now = self.hardware.now()
        for (number, button), since in list(self._held.items()):
            if now - since >= _HOLDS.get(button, inf) and (button == "peek" or number == BOX):
                del self._held[number, button]
                self._hold(self.panels[number], button)
        box = self.panels[BOX]
        timer = self.herald.time_talk(self.offers.view(TABLE), self.store.settings.preferences.talk_seconds, now)
        for panel in self.panels.values():
            if panel.tick(now) or (panel is box and timer != box.timer):
                box.timer = timer
                self._displays.draw(panel)
        if instead := self.activity.left_alone(self.idle):
            self.go(instead)
            self.refresh()
        for extra in self.extras:
            extra.tick(now)
        self._light()
