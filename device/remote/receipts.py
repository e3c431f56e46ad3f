"""A page sends a request again until it has a receipt. So a request that has one is not carried out again."""

from collections.abc import Callable
from typing import NamedTuple

from device.locale.words import Words
from device.protocol.to_pages import ReceiptData
from firmware.api.moves import Refusal
from firmware.api.text import Text

_MOST_KEPT = 32


class Receipt(NamedTuple):
    id: str
    taken: bool
    text: Text


def receipt_data(receipt: Receipt | None, words: Words) -> ReceiptData | None:
    return ReceiptData(receipt.id, receipt.taken, words(receipt.text)) if receipt else None


class Receipts:
    def __init__(self) -> None:
        self._given: dict[str, Receipt] = {}

    def once(self, id: str, work: Callable[[], Text]) -> Receipt:
        """The work returns what to tell, or raises a Refusal."""
        if id not in self._given:
            try:
                self._given[id] = Receipt(id, True, work())
            except Refusal as refusal:
                self._given[id] = Receipt(id, False, refusal.reason)
            if len(self._given) > _MOST_KEPT:
                del self._given[next(iter(self._given))]
        return self._given[id]
