"""How a page's answer is taken exactly once, and only for the question that it was given to."""

import secrets
from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from itertools import count

from device.front.seats import Front
from device.panels.offer import Offer
from device.web.messages import Receipt, Reply
from firmware.api.moves import Refusal
from firmware.api.text import Text, msg

MOVED_ON = msg("The game has moved on. Look again.")
_RUN = secrets.randbelow(10**6) * 10**9  # so that no number from before a restart fits
_RECEIPTS = 32


class Turns:
    """One viewer's offers. Each has a number, which lasts through any reconnection until the offer changes."""

    def __init__(self, front: Front) -> None:
        self.offers: dict[int, Offer] = {}
        self._front = front
        self._numbers = count(_RUN + 1)
        self._known: dict[Hashable, tuple[object, int]] = {}
        self._receipts: dict[str, Receipt] = {}

    def renew(self, offers: Iterable[tuple[Offer, object]]) -> None:
        """Each comes with its face: all that must stay the same for it to be the same question."""
        known: dict[Hashable, tuple[object, int]] = {}
        alike = Counter[Hashable]()
        self.offers = {}
        for offer, face in offers:
            alike[offer.key] += 1
            before = self._known.get(key := (offer.key, alike[offer.key]))
            known[key] = face, before[1] if before and before[0] == face else next(self._numbers)
            self.offers[known[key][1]] = offer
        self._known = known

    def once(self, id: str, work: Callable[[], Text]) -> Receipt:
        """A page sends again what it has no receipt for, so one that has a receipt is not done again."""
        if id not in self._receipts:
            try:
                receipt = Receipt(id, True, work())
            except Refusal as refusal:
                receipt = Receipt(id, False, refusal.reason)
            self._receipts = dict([*self._receipts.items(), (id, receipt)][-_RECEIPTS:])
        return self._receipts[id]

    def take(self, reply: Reply) -> Receipt:
        def submit() -> Text:
            offer = self.offers.get(reply.turn)
            if offer is None or offer.prompt.aside:
                raise Refusal(MOVED_ON)
            asked = offer.prompt is self._front.view(offer.seat).ask
            self._front.submit(offer, reply.values)
            self._known = {key: held for key, held in self._known.items() if held[1] != reply.turn}
            if not self._front.status().saving:
                return msg("Taken, but not saved: the disk is full or read-only.")
            return msg("Your answer is in.") if asked else msg("{action}: done.", action=offer.label)

        return self.once(reply.id, submit)
