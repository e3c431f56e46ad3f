"""One screen and its five buttons. Cursors, scrolling and peeking live here, never in a game's state."""

from collections.abc import Callable
from dataclasses import dataclass

from device.panels.lettering import Leaf, Lettering
from device.panels.menus import SECRETS, Entries, Group, Menu, find
from device.panels.offer import Offer
from device.panels.walk import Values, Walk
from firmware.api.moves import Refusal
from firmware.api.prompts import GO_ON, ChooseSeveral, Page, Read, View
from firmware.api.text import BLANK, Text, msg
from hal.ports import BOX

HAND_OVER = 0.5  # the box ignores peek this long after it changes seat, so a fumble shows nothing
PEEK_LIMIT = 30.0  # a secret hides itself after this long without a press, in case peek is stuck
_TO_SCAN = 30.0
_STEP = {"prev": -1, "next": 1}


@dataclass(frozen=True)
class Submit:
    offer: Offer
    values: Values


@dataclass(frozen=True)
class Feel:
    """Counts to pass on through the motor. With none, it just marks a step taken."""

    counts: tuple[int, ...] = ()
    legend: Text = BLANK
    public: bool = False  # so the box, which has no motor, may sound it out


class Panel:
    def __init__(self, number: int, lettering: Lettering, pictures: Callable[[str], bytes]) -> None:
        self.number = number
        self.pictures = pictures
        self.lettering = lettering
        self.view = View(BLANK)
        self.warning = False
        self.dark = False  # the text is spoken whole, so there is no need to page through it
        self.timer: Text = BLANK
        self.main: Walk | None = None  # the prompt that the view asks
        self.action: Walk | None = None  # one picked from the menu, on top of it
        self.menu: Menu | None = None
        self.notices: list[Leaf] = []
        self.peeking = False
        self.entries: Entries = tuple
        self.leaf = self.secret_page = 0
        self.at_secrets = False  # peek shows the secret pages although a secret prompt is open
        self.notice_until = self.peek_from = self._touched = 0.0
        self._notices_pass = False

    @property
    def walk(self) -> Walk | None:
        return self.action or (None if self.menu else self.main)

    @property
    def counting(self) -> bool:
        """Whether a secret prompt is open."""
        return self.walk is not None and self.walk.secret

    def update(self, view: View, offer: Offer | None, entries: Entries, now: float) -> None:
        before = self.walk
        if (view.title, view.lines, view.lesson) != (self.view.title, self.view.lines, self.view.lesson):
            self.leaf = 0
        self.view, self.entries = view, entries
        if self.menu:
            self.menu.root = entries
        if offer != (self.main.offer if self.main else None):
            old, self.main = self.main, Walk(offer, self._split) if offer else None
            if old and offer and self.main and isinstance(offer.prompt, ChooseSeveral) and old.offer.key == offer.key:
                self.main.step.ticked |= old.step.ticked - set(getattr(old.offer.prompt, "ticked", ()))
            if self._notices_pass:
                self.notices.clear()
        if self.action and not find(entries(), self.action.offer.__eq__):
            self.action = self.menu = None
        self._changed_hands(before, now)

    def _changed_hands(self, before: Walk | None, now: float) -> None:
        if self.walk is not before:
            self.at_secrets = False
            if self.number == BOX:
                self.peeking = False
                if before and before.secret:
                    self.peek_from = now + HAND_OVER

    def answered(self, now: float) -> None:
        before = self.walk
        self.main = self.action = self.menu = None
        self._changed_hands(before, now)

    def notify(self, page: Page, now: float, *, passing: bool = False, lasting: bool = False) -> None:
        """Show a page for a while, or until a press. A passing one also goes when the question changes."""
        if passing or lasting or self._notices_pass:
            self.notices.clear()
        self._notices_pass = passing
        fresh = not self.notices
        self.notices += self.lettering.leaves(page)
        if lasting:
            self.notice_until = now + _TO_SCAN
        elif fresh:
            self._time_notice(now)

    def _time_notice(self, now: float) -> None:
        if self.notices:
            page, lines, _ = self.notices[0]
            self.notice_until = now + (_TO_SCAN if page.code else 1.5 + sum(map(len, lines)) / 20)

    def guard_peek(self, until: float) -> None:
        self.peeking, self.peek_from = False, until

    def tick(self, now: float) -> bool:
        """Whether time alone has changed the screen."""
        if self.notices and now >= self.notice_until:
            del self.notices[0]
            self._time_notice(now)
            return True
        lent = self.number == BOX and self.action is not None and self.action.secret
        if (self.peeking or lent) and now - self._touched > PEEK_LIMIT:
            self.peeking = True
            self.release("peek", now)
            return True
        return False

    def release(self, button: str, now: float) -> None:
        if button == "peek" and self.peeking:
            self.peeking = self.at_secrets = False
            if self.action and self.action.secret and self.action.offer.prompt.aside:
                self.action = self.menu = None

    def press(self, button: str, now: float, *, by_count: bool = False) -> Submit | Feel | None:
        """`by_count` lets a secret prompt be answered unseen. May raise a Refusal."""
        before, self._touched = self.walk, now
        try:
            if button == "peek":
                self._peek(now, by_count)
                return None
            if self.notices and not self.peeking:
                del self.notices[0]
                self._time_notice(now)
                return None
            if self.peeking and (self.at_secrets or not self.counting):
                return self._turn_secrets(button, by_count)
            if self.menu and not self.action:
                return self._in_menu(self.menu, button)
            if self.walk and self.walk.secret and not self.peeking:
                return self._unseen(self.walk, button, by_count)
            if self.walk and not self.reading:
                return self._in_walk(self.walk, button)
            return self._in_text(button)
        finally:
            self._changed_hands(before, now)

    def _peek(self, now: float, by_count: bool) -> None:
        if now < self.peek_from:
            return
        if self.counting or self.view.secrets:
            self.peeking, self.secret_page = True, 0
            self.notices.clear()
        elif any(isinstance(entry, Group) and entry.key == SECRETS for entry in self.entries()) and not by_count:
            self.notices.clear()
            self.menu, self.action = Menu(self.entries, SECRETS), None
        elif not by_count:
            raise Refusal(msg("There is no secret here."))

    def feel_secret(self) -> Feel | None:
        if not (self.peeking and self.view.secrets) or self.number == BOX:
            return None
        self.at_secrets |= self.dark or not self.counting  # with the light on, someone may be reading the question
        page = self.view.secrets[self.secret_page % len(self.view.secrets)]
        return Feel(page.pulses, page.legend)

    def _turn_secrets(self, button: str, by_count: bool) -> Feel | None:
        if button == "back":
            self.at_secrets = False
            return None
        self.secret_page += _STEP.get(button, 1)
        return self.feel_secret() if by_count else None

    def _in_menu(self, menu: Menu, button: str) -> Submit | Feel | None:
        if button in _STEP:
            menu.move(_STEP[button])
        elif button == "back":
            if not menu.back():
                self.menu = None
        elif offer := menu.ok():
            prompt = offer.prompt
            if isinstance(prompt, Read) and prompt.bare and not prompt.then:
                return Submit(offer, ())
            self.action = Walk(offer, self._split)
            if isinstance(prompt, Read) and prompt.count is not None:
                return Feel((prompt.count,), public=True)
        return None

    def _unseen(self, walk: Walk, button: str, by_count: bool) -> Submit | Feel | None:
        step = walk.step
        if button == "back":
            if by_count and step.count:
                step.count = 0
                return Feel()
            self._leave()
        elif not by_count:
            raise Refusal(msg("Hold peek while you press."))
        elif button in _STEP:
            step.count = max(0, step.count + _STEP[button])
        else:
            if isinstance(step.prompt, Read) and step.count == 0:
                step.count = 1  # the first ok on a page pulses it out, and the second turns it
                return Feel(step.leaf.page.pulses)
            values = walk.ok_by_count()
            return Feel() if values is None else Submit(walk.offer, values)
        return None

    def _in_walk(self, walk: Walk, button: str) -> Submit | None:
        if button in _STEP:
            walk.move(_STEP[button])
        elif button == "ok":
            if (values := walk.ok()) is not None:
                return Submit(walk.offer, values)
        elif not walk.back():
            if self.peeking and self.view.secrets and not self.action:
                self.at_secrets = True
            else:
                self.peeking = False
                self._leave()
        return None

    def _leave(self) -> None:
        if self.action:
            self.action = None
        else:
            self.menu = Menu(self.entries)

    @property
    def reading(self) -> bool:
        """Whether the prompt is a bare ok under the view's own text."""
        prompt = self.walk.step.prompt if self.walk else None
        return isinstance(prompt, Read) and prompt.bare

    def _split(self, page: Page, figure: str = "") -> tuple[Leaf, ...]:
        return self.lettering.leaves(page, figure, heard=self.dark)

    def leaves(self) -> tuple[tuple[Leaf, ...], int]:
        """All that there is to read, and how many screens of it say what is happening now."""
        now = self._split(Page(self.view.title, self.view.lines), self.view.figure)
        return now + self.lettering.leaves_of_all(self.view.pages, heard=self.dark), len(now)

    @property
    def bare_ok(self) -> Text:
        """What ok does under the view's own text."""
        prompt = self.walk.step.prompt if self.walk else None
        return prompt.ok or GO_ON if isinstance(prompt, Read) else BLANK

    @property
    def must_read_on(self) -> bool:
        skippable = self.dark or (self.walk is not None and self.walk.offer.prompt.optional and not self.view.lesson)
        return self.leaf + 1 < self.leaves()[1] and not skippable

    def _in_text(self, button: str) -> Submit | None:
        if button == "back":
            if self.leaf:
                self.leaf = 0
            else:
                self._leave()
        elif button in _STEP or self.must_read_on:
            self.leaf = (self.leaf + _STEP.get(button, 1)) % len(self.leaves()[0])
        elif self.walk:
            return self._in_walk(self.walk, button)
        elif not self.view.script:
            raise Refusal(
                msg("Tap a card, please.") if self.view.tap and not self.number else msg("Not your turn just now.")
            )
        return None
