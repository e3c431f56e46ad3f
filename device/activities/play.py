"""A game at the table: cards become moves, and mistakes are cheap."""

from msgspec.structs import replace

from device.activities import Activity, Context
from device.session import Session
from device.storage.library import is_changing
from firmware.packs import Card
from firmware.prompts import Choice, ChooseOne, Prompt, Read, View
from firmware.protocol import TABLE, Answer, Refusal, Tap

STILL_PLAYING = "Still playing?"
_ABANDON = ChooseOne(
    "@abandon",
    "End this game for good?",
    "Abandon the game",
    choices=(Choice("no", "No, play on", "play"), Choice("yes", "Yes, abandon it", "trash")),
)
_PAUSE = Read("@pause", "", "Pause")


class Play(Activity):
    def __init__(self, context: Context, session: Session, paused: str = "") -> None:
        self.session = session
        self.seats = session.setup.seats
        self.dark = session.game.dark
        self.paused = paused  # the title of the pause screen
        self._context = context
        self._cards = {card.id: card for card in session.setup.pack.cards}
        self._news: tuple[str, ...] | None = None  # in place of the game's own

    @property
    def wants_cards(self) -> bool:
        return self.session.over or self.session.view(TABLE).tap is not None

    @property
    def teach(self) -> bool:
        return self.session.entry.opening.teach and not self.paused

    def view(self, viewer: int) -> View:
        if self.paused:
            choices = (
                Choice("on", "Carry on", "play"),
                Choice("end", "End this game", "trash", then=_ABANDON),
            )
            ask = ChooseOne("@resume", self.session.game.title, optional=viewer != TABLE, choices=choices)
            return View(self.paused, ask=ask, help="The game is kept just as it was.")
        view = self.session.view(viewer)
        if self._news is not None:
            view = replace(view, news=self._news)
        if self.session.over:
            return replace(view, ask=Read("@menu", "", "menu", optional=True) if viewer == TABLE else None)
        return replace(view, actions=(*view.actions, self._undo(viewer), _PAUSE, _ABANDON))

    def _undo(self, viewer: int) -> Prompt:
        try:
            return Read("@undo", f"Take back {self.session.undoable(viewer)}?", "Undo")
        except Refusal as refusal:
            return Read("", str(refusal), "Undo")

    def answer(self, answer: Answer) -> Activity:
        news: tuple[str, ...] | None = ()
        match answer.ask, answer.values:
            case ("@abandon", ("yes",)) | ("@resume", ("end", "yes")):
                return self.abandon()
            case "@menu", _:
                return self._context.menu()
            case "@resume", _:
                self.paused = ""
                self.session.skip_idle_time()
            case "@pause", _:
                self.paused = "Paused"
            case "@undo", _:
                news = (f"Undone: {self.session.undo(answer.seat)}.",)
            case "@abandon", _:
                pass
            case _:
                self.session.play(answer)
                news = None
        self._news = news
        return self

    def abandon(self) -> Activity:
        if not self.session.over:
            self.session.abandon()
        return self._context.menu()

    def tap(self, uid: bytes) -> Activity:
        session, library = self.session, self._context.store.library
        if self.paused:
            raise Refusal("The game is paused.")
        if session.over:
            if session.game.story is None:
                return super().tap(uid)
            self._news = session.game.story(session.state, self._known(uid)).lines
            return self
        view = session.view(TABLE)
        if view.tap is None:
            raise Refusal(view.no_tap)
        if view.tap.kind == "clue" and session.setup.pack.learns and not is_changing(uid) and not library.find(uid):
            card = library.learn(uid, session.game.name, session.entry.opening.pack_name, self._context.rng)
            try:
                session.play(Tap(card))
            except Refusal:
                library.unbind(uid)
                raise
        else:
            session.play(Tap(self._known(uid)))
        self._news = None
        return self

    def _known(self, uid: bytes) -> Card:
        library = self._context.store.library
        tagged = library.identify(uid)
        if (tagged.game, tagged.pack) != (self.session.game.name, self.session.entry.opening.pack_name):
            raise Refusal("That card is from another pack.")
        return self._cards.get(tagged.card) or library.card(tagged)

    def left_alone(self, seconds: float) -> Activity | None:
        minutes = self._context.store.settings.preferences.reset_minutes
        if not minutes or seconds < 60 * minutes or self.paused == STILL_PLAYING:
            return None
        if self.session.over:
            return self._context.menu()
        self.paused = STILL_PLAYING
        return self
