"""The mailbox by itself, for any game: it counts letters, and lists them when asked."""

from device.activities import Context, ToMenu, idle_view
from device.activities.tagging import ANY_CARD, CardWork
from device.catalogue.mailbox import ANY_GAME
from device.core.activity import Activity
from device.locale.words import Surface
from device.panels.offer import Intent
from device.storage.library import CHANGING_UID, Tagged, is_changing
from firmware.api.moves import TABLE, Refusal
from firmware.api.prompts import YES, Action, Page, Prompt, Read, View
from firmware.api.text import Text, Verbatim, msg, plural

MOST_LETTERS = 500
_HELP = msg("Post any tagged cards. Nothing is named until you ask, and the list never shows the order of posting.")


class OpenMailbox(Action, frozen=True):
    pass


class ListLetters(Action, frozen=True):
    pass


class HideLetters(Action, frozen=True):
    pass


class EmptyMailbox(Action, frozen=True):
    pass


class Mailbox(CardWork):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._letters: dict[Tagged | bytes, Text] = {}
        self._listed: tuple[Text, ...] = ()

    @property
    def has_letters(self) -> bool:
        return bool(self._letters)

    @property
    def _count(self) -> Text:
        return plural("{n} letter", "{n} letters", len(self._letters))

    def view(self, viewer: int) -> View:
        return self.box_view() if viewer == TABLE else idle_view(viewer, self._count)

    def box_view(self) -> View:
        title = ANY_GAME.entry.title
        if not self._letters:
            return View(title, (msg("Post a letter."),), tap=ANY_CARD, actions=(_LEAVE,), help=_HELP, figure="0")
        empty = Read(EmptyMailbox(), msg("Start again from none?"), msg("Empty the mailbox"), ok=YES)
        actions = (empty, Read(ToMenu(), msg("Forget these letters?"), _LEAVE.label, ok=YES))
        if self._listed:
            ask: Prompt = Read(HideLetters(), ok=msg("hide them"), pages=(Page(self._count, self._listed),))
            return View(title, (), ask, ANY_CARD, actions=actions, help=_HELP)
        ask, figure = Read(ListLetters(), ok=msg("list them")), str(len(self._letters))
        return View(title, (self._count,), ask, ANY_CARD, figure=figure, actions=actions, help=_HELP)

    def tap(self, uid: bytes) -> Activity:
        if is_changing(uid):
            raise Refusal(CHANGING_UID)
        tagged = self._library.find(uid)
        if (tagged or uid) in self._letters:
            raise Refusal(msg("That one is counted already."))
        if len(self._letters) >= MOST_LETTERS:
            raise Refusal(msg("The mailbox holds {most} letters. Empty it.", most=MOST_LETTERS))
        unknown = msg("Tag {id}", id=Verbatim(uid.hex().upper()))
        self._letters[tagged or uid] = self._library.card(tagged).title if tagged else unknown
        self._listed = ()
        return self

    def for_the_lead(self) -> View:
        return self.view(TABLE)

    def take(self, intent: Intent) -> Activity:
        match intent:
            case ListLetters():
                words = self._context.roster.words(Surface.WHOLE)
                self._listed = tuple(sorted(self._letters.values(), key=lambda name: words(name).casefold()))
            case HideLetters():
                self._listed = ()
            case EmptyMailbox():
                self._letters, self._listed = {}, ()
            case _:
                return self._context.menu()
        return self

    def left_alone(self, seconds: float) -> Activity | None:
        return None if self._letters else super().left_alone(seconds)


_LEAVE = Read(ToMenu(), label=msg("Back to the games"))
