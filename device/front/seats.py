"""The table as phones, the PIN and the metrics have it. Apart from `call`, use it only on the table's thread."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future
from queue import SimpleQueue
from typing import Any, NamedTuple, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from device.activities import Context
from device.activities.play import Undo
from device.cards.card_reports import card_report
from device.core.activity import Addon
from device.core.health import Health
from device.core.idle import Idle
from device.core.language_menu import SetLanguage
from device.core.offers import LookAtTable
from device.core.presenter import SORRY, Presenter
from device.core.table import Table
from device.locale.words import Names, Surface, Words, words_for
from device.panels.offer import Offer, key_of
from device.system.faults import Faults
from firmware.api.game import MenuEntry
from firmware.api.moves import PHOTO, TABLE, Answer, Refusal, ask_of, mover
from firmware.api.prompts import Page, Photos, View
from firmware.api.text import BLANK, Text, msg
from hal.ports import BOX, Event, RunOnTable

Result = TypeVar("Result")


def hand_over(events: "SimpleQueue[Event]", work: Callable[[], Result]) -> "Future[Result]":
    future: Future[Result] = Future()

    def run() -> None:
        if future.set_running_or_notify_cancel():
            try:
                future.set_result(work())
            except Exception as error:
                future.set_exception(error)

    events.put(RunOnTable(run))
    return future


class Question(NamedTuple):
    """What the table can see of a question that it is waiting for."""

    key: str
    phase: Text
    secret: bool
    moves: int  # that the seat has made


class Status(Struct, frozen=True):
    """What anyone who stands at the table can see."""

    box: str
    game: str  # the one in play or just over, if any
    sitting: int  # counts the games, so that a phone can tell one from the next
    title: Text
    phase: Text
    seats: range
    names: Names
    in_play: bool
    paused: bool
    teach: bool
    dark: bool
    seconds: float
    idle: float
    pods: list[int]
    phones: set[int]
    passed: list[int]
    troubles: tuple[Text, ...]
    saving: bool
    faults: int


class Front:
    def __init__(
        self,
        events: "SimpleQueue[Event]",
        table: Table,
        presenter: Presenter,
        context: Context,
        health: Health,
        faults: Faults,
        idle: Idle,
    ) -> None:
        self.now = idle.now
        self.kit = context.kit
        self.languages = context.roster.languages
        self.at_once = table.at_once
        self._events = events
        self._table = table
        self._presenter = presenter
        self._context = context
        self._health = health
        self._faults = faults
        self._idle = idle
        self._shown, self._shown_since = self.view(TABLE), self.now()
        self._session, self._sitting = table.session, 0
        self._moves: Counter[int] = Counter()
        self._pictured: tuple[object, tuple[str, ...]] = None, ()
        self._note_change()
        table.watchers.append(self._note_change)

    def call(self, work: Callable[[], Result]) -> "Future[Result]":
        """From any thread: have the table's thread do something."""
        return hand_over(self._events, work)

    def _note_change(self) -> None:
        self._sitting += self._table.session is not self._session
        self._session = self._table.session
        moves = self._session.entry.moves if self._session else ()
        self._moves = Counter(mover(move) for move in moves if ask_of(move) != PHOTO)  # a photo changes no question
        if (shown := self.view(TABLE)) != self._shown:
            self._shown, self._shown_since = shown, self.now()

    def status(self) -> Status:
        """In a game, idle time runs from the last change that all could see. From the last press, it would let
        anyone count the presses of a secret choice."""
        table, session, activity = self._table, self._table.session, self._table.activity
        return Status(
            box=self._context.store.settings.preferences.name,
            game=session.game.name if session else "",
            sitting=self._sitting,
            title=session.game.entry.title if session else BLANK,
            phase=table.offers.view(TABLE).title,
            seats=activity.seats,
            names=self._context.roster.names,
            in_play=table.in_play,
            paused=activity.paused is not None,
            teach=activity.teach,
            dark=activity.dark,
            seconds=session.seconds() if session else 0,
            idle=self.now() - self._shown_since if table.in_play else self._idle.seconds,
            pods=sorted(self._presenter.panels.keys() - {BOX}),
            phones=set(table.phones),
            passed=list(table.offers.passed),
            troubles=self._health.troubles(),
            saving=self._health.saving,
            faults=self._faults.count,
        )

    def totals(self) -> dict[str, tuple[int, float]]:
        """For each game on the menu: how many were finished, and their seconds."""
        store = self._context.store
        return {game: store.journal.totals().get(game, (0, 0)) for game in store.catalogue}

    def words(self, names: Names | None = None, language: str = "") -> Words:
        """For a page, with the table's names or those of a past game. Any thread may ask."""
        roster = self._context.roster
        its_own = self.languages.get(language) if language else None
        return words_for(Surface.WHOLE, its_own or roster.language, roster.names if names is None else names)

    def suggest_language(self, code: str) -> None:
        roster = self._context.roster
        if roster.has_no_language and code != roster.language.code:
            roster.set_language(TABLE, code)
            self.refresh()

    def view(self, seat: int) -> View:
        return replace(self._table.offers.view(seat), known=None)

    def offers(self, seat: int) -> list[Offer]:
        """The seat's question first, if it has one. A page shows what lies open, and has its own switch of language."""
        entries = (self._table.offers.own(seat), *self._table.offers.menu(seat))
        return [e for e in entries if isinstance(e, Offer) and not isinstance(e.prompt.id, LookAtTable | SetLanguage)]

    def moves_by(self, seat: int) -> int:
        return self._moves[seat]

    def question(self, seat: int) -> Question | None:
        ask = self._table.offers.view(seat).ask
        if ask is None or ask.optional:
            return None
        return Question(key_of(ask), self._table.offers.view(TABLE).title, ask.secret, self._moves[seat])

    def face(self, offer: Offer, *, covered: bool = False) -> object:
        """What makes an offer the same one as before. If it is `covered`, its own words may have no part in that."""
        prompt, view = offer.prompt, self._table.offers.view
        shown = (self._sitting, view(TABLE).title if covered else prompt)
        if isinstance(prompt.id, Undo):
            return shown, len(self._session.entry.moves if self._session else ())
        if prompt is view(offer.seat).ask or isinstance(prompt.id, str):
            return shown, view(TABLE).title, self._moves[offer.seat]
        return shown

    def submit(self, offer: Offer, values: tuple[str, ...]) -> None:
        """Raises a Refusal."""
        try:
            refusal = self._table.submit(offer, values, None)
        except Exception as error:
            self._faults.note("taking an answer", error)
            refusal = SORRY
        if refusal:
            raise Refusal(refusal)

    def pictures(self) -> tuple[tuple[str, ...], Photos]:
        """All that this game could show anyone: those of its whole pack, and the photos of its table."""
        session = self._table.session
        if session is None:
            return (), ()
        if session is not self._pictured[0]:
            self._pictured = session, tuple(sorted({card.picture for card in session.setup.pack.cards} - {""}))
        return self._pictured[1], session.view(TABLE).photos

    def add_photo(self, key: str, pictures: Sequence[str]) -> None:
        """Raises a Refusal."""
        if not self._table.in_play or self._table.activity.paused:
            raise Refusal(msg("The game is paused.") if self._table.in_play else msg("The game is over."))
        if (key, tuple(pictures)) not in self.view(TABLE).photos:  # a page that got no reply sends it again
            self._table.take_quietly(Answer(TABLE, PHOTO, (key, *pictures)))

    @property
    def timer(self) -> Text:
        return self._presenter.box.timer

    def games(self) -> list[MenuEntry]:
        return [game.entry for game in self._context.store.catalogue.values()]

    def watch_cards(self, watcher: Callable[[Callable[[], str]], None]) -> None:
        """It is told of each card that is read outside a game, and given a way to describe it."""
        self._table.on_card = lambda uid: watcher(lambda: card_report(self._context.store.library, uid))

    def check_names(self, names: Mapping[int, str]) -> None:
        self._context.roster.with_changes(names)

    def rename(self, names: Mapping[int, str]) -> None:
        self._context.roster.rename(names)

    def watch_seats(self, moved: Callable[[Mapping[int, int]], None]) -> None:
        self._context.roster.on_move.append(moved)

    def set_phones(self, seats: set[int]) -> bool:
        """Whether that is a change, which needs a refresh."""
        before, self._table.phones = self._table.phones, seats
        return seats != before

    def free_the_seats(self) -> None:
        self._table.part()

    def recall(self, key: str, kind: type[Result], default: Result) -> Result:
        return self._context.store.settings.get(key, kind, default)

    def remember(self, key: str, value: Any) -> None:
        self._context.store.settings.set(key, value)

    def join(self, extra: Addon, watcher: Callable[[], None] | None = None) -> None:
        """Add to the box's menus, and be told of each change."""
        table = self._table
        table.addons.append(extra)
        table.watchers += filter(None, [watcher])
        if extra.poster() and table.session is None:
            table.go(self._context.menu())
        self.refresh()

    def refresh(self) -> None:
        self._table.refresh()

    def interrupt(self) -> None:
        """Wake the box, and put an extra's question in front of whatever it has up only to be read."""
        box = self._presenter.box
        box.notices.clear()
        if box.action is None or (box.action.offer.prompt.aside and not box.action.secret):
            box.action = box.menu = None
        self._idle.touch()
        self.refresh()

    def announce(self, title: Text, *lines: Text) -> None:
        self._presenter.announce(title, *lines)

    def announce_to(self, seats: set[int], title: Text, line: Text) -> None:
        """Wake the table, and keep it on these seats' screens until someone has seen it."""
        self._idle.touch()
        self._presenter.announce_to(seats, title, line)

    def post(self, page: Page) -> None:
        self._presenter.post(page)
