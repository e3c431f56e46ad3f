"""A game at the table: cards become moves, and mistakes are cheap."""

from collections.abc import Iterable

from msgspec.structs import replace

from device.activities import Context, ToMenu
from device.activities.game_over import Rematch, rematch, what_next
from device.activities.lesson import EXPLAIN, Lesson, Teach
from device.core.activity import Activity, PauseReason
from device.core.health import Health
from device.core.session import Session
from device.panels.offer import Intent
from device.storage.journal import JournalEntry, Opening
from device.storage.library import is_changing
from device.system.errors import InputError
from device.system.faults import Faults
from firmware.api.lessons import rulebook
from firmware.api.moves import TABLE, Answer, Move, Refusal, Tap
from firmware.api.packs import CLUE, Card
from firmware.api.prompts import YES, Action, Choice, ChooseOne, Prompt, Read, View
from firmware.api.text import Quote, Text, msg
from firmware.kit.leaving import LEAVING


class Undo(Action, frozen=True):
    seat: int = TABLE


class Pause(Action, frozen=True):
    pass


class CarryOn(Action, frozen=True):
    pass


class Abandon(Action, frozen=True):
    pass


_ABANDON = ChooseOne(
    Abandon(),
    msg("End this game for good?"),
    msg("Abandon the game"),
    choices=(
        Choice("no", msg("No, play on"), "play", action=CarryOn()),
        Choice("yes", msg("Yes, abandon it"), "trash", action=Abandon()),
    ),
)
_PAUSE = Read(Pause(), label=msg("Pause"))
_WAYS_ON = (Choice("on", msg("Carry on"), "play"), Choice("end", msg("End this game"), "trash", then=_ABANDON))


class Play(Activity):
    session: Session

    def __init__(self, context: Context, entry: JournalEntry) -> None:
        store = context.store
        self.session = Session(entry, store.catalogue, store.journal, context.now, lambda: context.roster.names)
        self.seats = self.session.setup.seats
        self.dark = self.session.game.entry.dark
        self._context = context
        self._cards = {card.id: card for card in self.session.setup.pack.cards}
        self._news: tuple[Text, ...] | None = None  # if the last thing done was no move: what to tell instead
        game = self.session.game
        course = tuple(game.teacher.course(self.session.setup, store.catalogue.usual_pack(game.name)[1]))
        self.rules = rulebook(course)
        self._lesson = Lesson(course, self._step, self.session.been - {self._step}) if entry.opening.teach else None

    @property
    def _step(self) -> str:
        return self.session.game.teacher.step(self.session.view(TABLE))

    @property
    def _pupils(self) -> list[int]:
        away = (*self.session.view(TABLE).gone, *self._context.demo_seats())
        return [seat for seat in self.seats if seat not in away]

    @property
    def wants_cards(self) -> bool:
        return self.session.over or self.session.view(TABLE).tap is not None

    @property
    def teach(self) -> bool:
        return self._lesson is not None and not self.paused

    def view(self, viewer: int) -> View:
        if self.paused:
            ask = ChooseOne(CarryOn(), self.session.game.entry.title, optional=viewer != TABLE, choices=_WAYS_ON)
            return View(self.paused.value, ask=ask, help=msg("The game is kept just as it was."))
        view = self.session.view(viewer)
        if self._news is not None:
            view = replace(view, news=self._news, felt=())
        if self.session.over:
            return replace(view, ask=what_next(self.session, self._context) if viewer == TABLE else None)
        if self._lesson and self._lesson.idea:
            return self._lesson.view(view, viewer, self._pupils, (self._undo(viewer), _PAUSE, _ABANDON))
        actions = [action for action in view.actions if action.id != LEAVING]
        actions.append(self._undo(viewer))
        if self._lesson:
            actions.append(EXPLAIN)
        leaving = [action for action in view.actions if action.id == LEAVING]
        return replace(view, actions=(*actions, _PAUSE, *leaving, _ABANDON))

    def _undo(self, viewer: int) -> Prompt:
        try:
            move = self.session.undoable(viewer, self._context.demo_seats())
            return Read(Undo(viewer), msg("Take back {move}?", move=move), msg("Undo"), ok=YES)
        except Refusal as refusal:
            return Read(Undo(viewer), refusal.reason, msg("Undo"), aside=True)

    def take(self, intent: Intent) -> Activity:
        news: tuple[Text, ...] | None = ()
        match intent:
            case Answer():
                self._play(intent)
                news = self._keep_what_was_learnt()
            case Teach() if self._lesson:
                self._lesson.take(intent, self._pupils)
            case Rematch():
                return rematch(self.session, self._context, intent)
            case Abandon() | ToMenu():
                if not self.session.over:
                    self.session.abandon()
                return self._context.menu()
            case CarryOn():
                self.paused = None
                self.session.start_clock()
            case Pause():
                self.halt(PauseReason.ASKED)
                self.session.save()
            case Undo(seat):
                news = (msg("Undone: {move}.", move=self.session.undo(seat, self._context.demo_seats())),)
        self._news = news
        return self

    def _play(self, move: Move) -> None:
        """A card that is dropped during a lesson counts, since it is in the box."""
        self.session.play(move)
        if self._lesson:
            self._lesson.reach(self._step)

    def _keep_what_was_learnt(self) -> tuple[Text, ...] | None:
        """Returns what to tell, if it cannot be kept."""
        opening = self.session.entry.opening
        try:
            self._context.store.library.describe(opening.game, opening.pack_name, self.session.view(TABLE).learnt)
        except InputError as error:
            return (msg("The new cards are not saved. {reason}", reason=Quote(str(error))),)
        return None

    def halt(self, why: PauseReason, ago: float = 0) -> "Play":
        self.paused = why
        self.session.stop_clock(ago)
        return self

    def tap(self, uid: bytes) -> Activity:
        session, library = self.session, self._context.store.library
        if self.paused:
            raise Refusal(msg("The game is paused."))
        if session.over:
            if session.game.rules.story is None:
                return super().tap(uid)
            self._news = session.game.rules.story(session.state, self._known(uid))
            return self
        view = session.view(TABLE)
        if view.tap is None:
            raise Refusal(view.no_tap)
        if view.tap.kind == CLUE and session.setup.pack.learns and not is_changing(uid) and not library.find(uid):
            card = library.learn(uid, session.game.name, session.entry.opening.pack_name, self._context.rng)
            try:
                self._play(Tap(card))
            except Refusal:
                library.unbind(uid)
                raise
        else:
            self._play(Tap(self._known(uid)))
        self._news = None
        return self

    def _known(self, uid: bytes) -> Card:
        library = self._context.store.library
        tagged = library.identify(uid)
        if (tagged.game, tagged.pack) != (self.session.game.name, self.session.entry.opening.pack_name):
            raise Refusal(msg("That card is from another pack."))
        card = self._cards.get(tagged.card) or library.card(tagged)
        return replace(card, copy=tagged.copy)

    def left_alone(self, seconds: float) -> Activity | None:
        minutes = self._context.store.settings.preferences.reset_minutes
        if not minutes or seconds < 60 * minutes or self.paused is PauseReason.FORGOTTEN:
            return None
        return self._context.menu() if self.session.over else self.halt(PauseReason.FORGOTTEN, seconds)


def start_game(
    context: Context, name: str, players: int, options: Iterable[str], pack_name: str, teach: bool = False
) -> Play:
    store = context.store
    game, library = store.catalogue[name], store.library
    pack = library.pack(name, pack_name)
    if not library.pretend:
        tagged = {card for card, _ in library.tags(name, pack_name)}
        cards = (card for card in pack.cards if card.kind not in game.cards.spare_kinds or card.id in tagged)
        pack = replace(pack, cards=tuple(cards))
    setup = game.set_up(players, options, pack)
    teach = teach or store.settings.preferences.teach
    deal, cardboard = game.rules.shuffle(setup, context.rng), context.rng.getrandbits(48)
    opening = Opening(
        name,
        players,
        setup.options,
        pack_name,
        deal,
        teach,
        library.pretend,
        cardboard,
        game.rules.version,
        deck=game.deck,
    )
    play = Play(context, JournalEntry(opening, pack))
    play.session.save()
    return play


def resume(context: Context, health: Health, faults: Faults) -> Activity:
    """The game that was in play, or else the menu. A laptop does not take up one from its virtual table."""
    try:
        entry = context.store.journal.in_play()
        if entry and (context.equipment.screen or not entry.opening.pretend or context.store.library.pretend):
            return Play(context, entry).halt(PauseReason.RESTARTED)
    except Exception as error:
        faults.note("resuming a game", error)
        context.store.journal.give_up()
        health.tell(msg("The last game could not be resumed. It is kept, and will be tried again after an upgrade."))
    return context.menu()
