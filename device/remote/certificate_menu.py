"""The fingerprint of the box's certificate, for the owner to compare with the one that a browser shows."""

from collections.abc import Sequence

from device.core.activity import Addon
from device.panels.menus import MenuItem
from device.panels.offer import Offer
from firmware.api.moves import TABLE
from firmware.api.prompts import Action, Page, Read
from firmware.api.text import Verbatim, msg

_IN_A_LINE = 6  # bytes


class SeeFingerprint(Action, frozen=True):
    pass


class CertificateMenu(Addon):
    def __init__(self, fingerprint: str) -> None:
        parts = fingerprint.split()
        lines = tuple(Verbatim(" ".join(parts[at : at + _IN_A_LINE])) for at in range(0, len(parts), _IN_A_LINE))
        page = Page(msg("SHA-256 fingerprint"), lines)
        self._offer = Offer(TABLE, Read(SeeFingerprint(), label=msg("Certificate"), aside=True, pages=(page,)))

    def entries(self, viewer: int) -> Sequence[MenuItem]:
        return (self._offer,) if viewer == TABLE else ()
