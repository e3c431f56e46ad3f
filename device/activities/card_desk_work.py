"""Work that takes taps and is led from the card desk: naming stickers, tagging one card, and sorting a photo."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from device.activities import Context
from device.activities.tagging import ANY_CARD, FINISHED, CardWork
from device.cards.pack_editor import PackEditor
from device.core.activity import Activity
from device.locale.words import text_of
from device.storage.library import CHANGING_UID, is_changing
from device.system.errors import InputError
from firmware.api.moves import Refusal
from firmware.api.packs import Card
from firmware.api.prompts import View
from firmware.api.text import BLANK, Text, msg, plural

_TITLE = msg("The card desk")


class DeskWork(CardWork):
    """What comes of each tap is kept in `told`, for the desk to show."""

    def __init__(self, context: Context, editor: PackEditor) -> None:
        super().__init__(context)
        self.editor = editor
        self.told: Text = BLANK
        self.refused = False
        self.taps = 0

    def tap(self, uid: bytes) -> Activity:
        self.taps, self.refused = self.taps + 1, True
        try:
            if is_changing(uid):
                raise Refusal(CHANGING_UID)
            self._tapped(uid, self.editor.card_with(uid))
        except (Refusal, InputError) as error:
            self.told = text_of(error)
            raise
        self.refused = False
        return self

    def _tapped(self, uid: bytes, known: Card | None) -> None:
        raise NotImplementedError

    def _tell(self, told: Text) -> None:
        self.told, self.refused = told, False

    @property
    def request(self) -> Text:
        raise NotImplementedError

    def box_view(self) -> View:
        return View(_TITLE, (self.request,), FINISHED, ANY_CARD, help=msg("Follow the card desk on the host page."))


class Naming(DeskWork):
    """New stickers wait in line for their names. A known card can be renamed until the next tap."""

    def __init__(self, context: Context, editor: PackEditor) -> None:
        super().__init__(context, editor)
        self.waiting: dict[bytes, Card | None] = {}

    def _tapped(self, uid: bytes, known: Card | None) -> None:
        if known and any(card is None for card in self.waiting.values()):
            raise Refusal(msg("That is {card}. First name or skip the new stickers.", card=known.title))
        self.waiting = {other: None for other, card in self.waiting.items() if card is None} | {uid: known}
        self.told = BLANK

    def name(self, uid: bytes, name: str) -> Card | None:
        """With no name, it is skipped."""
        card = self.editor.name_sticker(uid, name) if name.strip() else None
        self.waiting.pop(uid, None)
        self._tell(msg("That sticker is on {card}.", card=card.words) if card else BLANK)
        return card

    @property
    def request(self) -> Text:
        if not self.waiting:
            return msg("Tap a card.")
        if known := next(iter(self.waiting.values())):
            return msg("That is {card}. Type a new name, if you like.", card=known.title)
        return plural("Type the new sticker's name.", "{n} new stickers wait. Name the first.", len(self.waiting))


class Tagging(DeskWork):
    def __init__(self, context: Context, editor: PackEditor, card: Card) -> None:
        super().__init__(context, editor)
        self._card: Card | None = card

    def _tapped(self, uid: bytes, known: Card | None) -> None:
        if self._card is None:
            raise Refusal(msg("The whole list is done."))
        if known is None and (self._card.id, 1) in self.editor.tags:
            self.editor.keep_the_pack("a change of tag")
        self.editor.tag(uid, self.editor.card(self._card.id))
        self.told, self._card = msg("That sticker is on {card}.", card=self._card.words), None

    @property
    def request(self) -> Text:
        return msg("Tap the new tag of {card}.", card=self._card.title) if self._card else msg("All done")


class _Given(NamedTuple):
    card: Card | None  # as it was; None for a place that was skipped
    was_listed: bool
    sticker: bytes | None  # that it got
    target: str


class Sorting(DeskWork):
    """The pictures of one photo go to their cards, in reading order. A known sticker says which card that is.
    Otherwise it is `target`, which moves down the list, or with no target a new numbered card."""

    def __init__(self, context: Context, editor: PackEditor, pictures: Sequence[str]) -> None:
        super().__init__(context, editor)
        self.pictures = pictures
        self.given: list[_Given] = []
        self.target = self._first_that_waits()

    def _first_that_waits(self) -> str:
        """For its picture, or else for its sticker."""
        pack, tags, done = self.editor.pack, self.editor.tags, {given.card.id for given in self.given if given.card}
        if pack.learns:
            return ""
        left = [card for card in pack.cards if card.id not in done]
        untagged = (card for card in left if self.editor.kit.is_tagged(card) and (card.id, 1) not in tags)
        return next((card.id for card in (*(card for card in left if not card.picture), *untagged)), "")

    def _next(self) -> Card:
        if len(self.given) == len(self.pictures):
            raise Refusal(msg("This photo is done. Take the next."))
        return self.editor.card(self.target) if self.target else self.editor.next_numbers(1)[0]

    def _tapped(self, uid: bytes, known: Card | None) -> None:
        card = self._next()
        if known and any(given.card and given.card.id == known.id for given in self.given):
            raise Refusal(msg("{card} has had its turn.", card=known.words))
        if not known and not self.editor.kit.is_tagged(card):
            raise Refusal(msg("{card} takes no sticker. Keep it without one.", card=card.words))
        if not known and (card.id, 1) in self.editor.tags:
            raise Refusal(msg("{card} has another sticker. Choose which card this is.", card=card.words))
        self._give(known or card, None if known else uid)

    def _give(self, card: Card, sticker: bytes | None) -> None:
        ids = [other.id for other in self.editor.pack.cards]
        self.editor.give_picture(card, self.pictures[len(self.given)])
        if sticker:
            self.editor.tag(sticker, card)
        self.given.append(_Given(card, card.id in ids, sticker, self.target))
        if self.target:
            self.target = next(iter(ids[ids.index(card.id) + 1 :]), "") or self._first_that_waits()
        self._tell(msg("Number {number} is {card}.", number=len(self.given), card=card.words))

    def keep(self) -> None:
        """Without a sticker."""
        self._give(self._next(), None)

    def keep_the_rest(self) -> None:
        """It stops at a card that has a picture, since the owner has not been shown that it would lose it."""
        for _ in self.pictures[len(self.given) :]:
            if (card := self._next()).picture:
                self._tell(msg("{card} has a picture already. Keep this one to replace it, or skip.", card=card.words))
                return
            self.keep()

    def skip(self) -> None:
        if len(self.given) < len(self.pictures):
            self.given.append(_Given(None, False, None, self.target))
        self._tell(BLANK)

    def undo(self) -> None:
        card, was_listed, sticker, target = self.given[-1] if self.given else (None, False, None, self.target)
        if sticker:
            self._library.unbind(sticker)
        if card and not was_listed:
            self.editor.remove(card.id, keep=False)
        elif card and card.id in (other.id for other in self.editor.pack.cards):
            self.editor.put(replace(self.editor.card(card.id), picture=card.picture))
        self.given, self.target = self.given[:-1], target
        self._tell(BLANK)

    @property
    def request(self) -> Text:
        if len(self.given) == len(self.pictures):
            return msg("This photo is done. Take the next.")
        place = {"number": len(self.given) + 1, "all": len(self.pictures)}
        if not self._context.equipment.reads:
            return msg("Which card is number {number} of {all} in the photo?", **place)
        return msg("Tap card {number} of {all} in the photo.", **place)
