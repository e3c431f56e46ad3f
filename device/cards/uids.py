"""A UID as people and readers write it."""

import re
from collections.abc import Iterator
from contextlib import suppress

from device.storage.store import Store
from firmware.api.moves import Refusal
from firmware.api.text import BLANK, Text, Verbatim, msg
from hal.ports import UID_FORMATS, UID_LENGTHS

_FRENCH = str.maketrans("&é\"'(-è_çà§!qQ", "123456789068AA")  # what the keys give in a French or Belgian layout
_LEARNT = "uid format"


def hex_digits(text: str) -> str:
    """Without 0x and whatever stands between the bytes. Empty if it is not hexadecimal."""
    parts = re.split(r"[\s:\u2010-\u2015-]+", re.sub(r"\b0[xX]", "", text))
    digits = "".join(part.zfill(2) if len(parts) > 1 else part for part in parts)
    return digits if re.fullmatch(r"[0-9a-fA-F]+", digits) else ""


def _decimal(line: str) -> bytes | None:
    """Ten digits or fewer are four bytes, 17 are seven, and 25 are ten."""
    if re.fullmatch(r"[0-9]{5,25}", line):
        with suppress(OverflowError):
            return int(line).to_bytes(4 if len(line) <= 10 else 7 if len(line) <= 17 else 10, "little")
    return None


def _hexadecimal(line: str, zeros_dropped: int) -> bytes | None:
    digits = hex_digits(line)
    fitting = (n for n in UID_LENGTHS if 0 <= 2 * n - len(digits) <= zeros_dropped)
    return next((bytes.fromhex(digits.zfill(2 * n)) for n in fitting), None)


def uid_in(line: str, format: str) -> bytes | None:
    uid = _decimal(line) if format.startswith("decimal") else _hexadecimal(line, 2)
    return uid[::-1] if uid and format.endswith("reversed") else uid


def _as_keyed(line: str) -> str:
    """A reader sends the keys' positions, and the computer's layout may have made other signs of them."""
    if re.search(r"[0-9]", line := line.strip()):
        return line.strip("'=\"").translate(str.maketrans("qQ", "AA"))
    return line if _hexadecimal(line, 0) else line.translate(_FRENCH)


def _guess(line: str) -> str:
    """With nothing given or learnt. Nine digits can only be ten that lost a zero."""
    return "decimal" if re.fullmatch(r"[0-9]{9,10}", line) else "hex" if _hexadecimal(line, 1) else ""


class UidParser:
    """Makes UIDs of a typing reader's lines. Unless the format is given, a known card teaches it."""

    def __init__(self, store: Store, given: str = "") -> None:
        self._store = store
        self._given = given

    def _fitting(self, line: str, first: str) -> Iterator[tuple[str, bytes]]:
        """Each format in which the line is a card that the box knows."""
        for format in sorted(UID_FORMATS, key=lambda format: format != first):
            if (uid := uid_in(line, format)) and self._store.library.knows_in_this_order(uid):
                yield format, uid

    def read(self, typed: str) -> tuple[bytes, Text]:
        """The UID, and anything that people should be told. The line itself is never repeated: it may be a letter."""
        line, learnt = _as_keyed(typed), self._store.settings.get(_LEARNT, str, "")
        usual = self._given or learnt or _guess(line)
        format, uid = next(self._fitting(line, usual), ("", None))
        if uid and not self._given:
            if format != learnt:
                self._store.settings.set(_LEARNT, format)
            return uid, msg(
                "The reader types in the format {name}.", name=Verbatim(format)
            ) if format != usual else BLANK
        if usual and (uid := uid_in(line, usual)):
            odd = msg("That is a known card in another format. Give --uid-format {name}.", name=Verbatim(format))
            return uid, odd if format not in ("", usual) else BLANK
        if learnt and not self._given and _guess(line):
            raise Refusal(msg("This reader does not type as the last one did. Tap a known card, or give --uid-format."))
        raise Refusal(msg("What was typed is not a card's ID. Tap the card again, or check --uid-format."))
