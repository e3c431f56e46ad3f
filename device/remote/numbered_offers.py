"""How a page's answer is taken exactly once, and only for the question that it was given to."""

import secrets
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from itertools import count
from typing import NamedTuple

from device.activities.play import Undo
from device.core.health import Health
from device.core.permissions import deed_of_answer
from device.core.presenter import SORRY
from device.core.table import Table
from device.panels.offer import Offer
from device.protocol.from_pages import SendAnswer
from device.remote.receipts import Receipt, Receipts
from device.system.faults import Faults
from firmware.api.moves import TABLE, Refusal
from firmware.api.prompts import Deed
from firmware.api.text import BLANK, Text, msg

MOVED_ON = msg("The game has moved on. Look again.")
_IS_IN = msg("Your answer is in.")
_NUMBERS_IN_A_RUN = 10**9


def new_run() -> int:
    return 1 + secrets.randbelow(10**6)


class _Numbered(NamedTuple):
    identity: object
    number: int


class NumberedOffers:
    """One viewer's offers. Each has a number, which lasts through any reconnection until the offer changes."""

    def __init__(self, table: Table, health: Health, faults: Faults, run: int) -> None:
        """`run` is another at each start, so that no number from before a restart fits."""
        self.by_number: dict[int, Offer] = {}
        self.receipts = Receipts()
        self._table = table
        self._health = health
        self._faults = faults
        self._run = run
        self._numbers = count(run * _NUMBERS_IN_A_RUN + 1)
        self._known: dict[Hashable, _Numbered] = {}

    def renew(self, offers: Iterable[Offer], *, in_public: bool) -> None:
        """On a page that is `in_public`, whether a secret offer keeps its number must not depend on its words."""
        before, self._known, self.by_number = self._known, {}, {}
        with_this_key = Counter[Hashable]()
        for offer in offers:
            with_this_key[offer.key] += 1
            place = offer.key, with_this_key[offer.key]
            identity = self._identity(offer, covered=in_public and offer.prompt.secret)
            unchanged = place in before and before[place].identity == identity
            number = before[place].number if unchanged else next(self._numbers)
            self._known[place] = _Numbered(identity, number)
            self.by_number[number] = offer

    def _identity(self, offer: Offer, *, covered: bool) -> object:
        """All that must stay the same for it to be the same question."""
        prompt, session, view = offer.prompt, self._table.session, self._table.offers.view
        shown = (self._table.game_number, view(TABLE).title if covered else prompt)
        if isinstance(prompt.id, Undo):
            return shown, len(session.entry.moves) if session else 0
        if isinstance(prompt.id, str) or prompt == view(offer.seat).ask:
            return shown, view(TABLE).title, session.moves_by[offer.seat] if session else 0
        return shown

    def mark_of(self, offer: Offer) -> str:
        """By this, an answer to a game's question finds it again after a restart."""
        session = self._table.session
        return session.mark(offer.seat, offer.prompt.id) if session and isinstance(offer.prompt.id, str) else ""

    def take(self, answer: SendAnswer, seats: Sequence[int]) -> Receipt:
        """The page answers for these seats. The first is its own."""
        if answer.turn and answer.turn // _NUMBERS_IN_A_RUN != self._run:
            return self.receipts.once(answer.id, lambda: self._from_before_a_restart(answer, seats))
        return self.receipts.once(answer.id, lambda: self._submit(self.by_number.get(answer.turn), answer))

    def _from_before_a_restart(self, answer: SendAnswer, seats: Sequence[int]) -> Text:
        """It counts even while the game waits to be carried on. It may also have been stored just in time."""
        session = self._table.session
        if session is None or not answer.mark:
            raise Refusal(msg("The table has restarted. Please do that again."))
        for seat in seats:
            if seat > session.setup.players:
                continue
            if session.was_last_answer(seat, answer.mark, answer.values):
                return _IS_IN
            for offer in self._table.offers.of_the_rules(seat, seats[0]):
                if self.mark_of(offer) == answer.mark:
                    self._submit(offer, answer)
                    return _IS_IN
        raise Refusal(MOVED_ON)

    def _submit(self, offer: Offer | None, answer: SendAnswer) -> Text:
        if offer is None or offer.prompt.aside:
            raise Refusal(MOVED_ON)
        was_asked = offer.prompt == self._table.offers.view(offer.seat).ask
        try:
            refusal = self._table.submit(offer, answer.values, None)
        except Exception as error:
            self._faults.note("taking an answer", error)
            refusal = SORRY
        if refusal:
            raise Refusal(refusal)
        self._known = {place: known for place, known in self._known.items() if known.number != answer.turn}
        if not self._health.saving:
            return msg("Taken, but not saved: the disk is full or read-only.")
        deed = deed_of_answer(offer, answer.values)
        if (offer.lead and deed is Deed.FINAL) or not (was_asked or offer.prompt.label):
            return BLANK  # the page shows what has come of it
        return _IS_IN if was_asked else msg("{action}: done.", action=offer.label)
