"""Reading a card list: CSV, however it was saved."""

import csv
import io
import re
import unicodedata
from dataclasses import dataclass
from typing import Any

import msgspec
from msgspec.structs import replace

from device.catalogue.packfile import fault_of
from device.storage.library import MOST_COPIES, is_changing
from device.system.errors import InputError
from device.system.spreadsheet import unprotect
from device.system.textfile import LARGEST_FILE, decode
from firmware.api.game import Game
from firmware.api.packs import MOST_CARDS, Card, Effect, tidy

COLUMNS = ("name", "kind", "uid", "icon", "symbols")
EXTRA_COLUMNS = ("copy", "text", "effects", "role", "traits")
COIN = "coin"  # listed among the symbols
_HEADER_WITHIN = 50


@dataclass(frozen=True)
class Line:
    row: int  # as a spreadsheet numbers it
    card: Card
    uid: bytes | None
    copy: int


@dataclass(frozen=True)
class CardList:
    columns: frozenset[str]
    lines: list[Line]
    faults: list[tuple[int, str]]


def parse_uid(cell: str) -> bytes:
    """Raises a ValueError that names the cause."""
    text = cell.strip().removeprefix("'").removeprefix('="').removesuffix('"')
    as_text = "Format the column as text, and enter it again"
    if re.fullmatch(r"\d+([.,]\d+)?E\+\d+|\d[.,]\d+E\d+|\d+[.,]0+|\d{1,3}([.,]\d{3})+", text, re.IGNORECASE):
        raise ValueError(f"a spreadsheet has turned the UID into the number {text}, and digits may be lost. {as_text}")
    parts = re.split(r"[\s:\u2010-\u2015-]+", re.sub(r"\b0[xX]", "", text))
    digits = "".join(part.zfill(2) if len(parts) > 1 else part for part in parts)
    if not re.fullmatch(r"[0-9a-fA-F]+", digits):
        raise ValueError(f"the UID {cell!r} is not hexadecimal")
    if len(digits) not in (8, 14, 20):
        lost = f". A spreadsheet may have dropped its leading zeros. {as_text}" if text.isdecimal() else ""
        raise ValueError(f"the UID {cell!r} has {len(digits)} digits, not 8, 14 or 20{lost}")
    if is_changing(uid := bytes.fromhex(digits)):
        raise ValueError(f"the UID {cell!r} is from a phone or a bank card, and changes at every tap")
    return uid


def _find_header(text: str, name: str) -> tuple[str, int, list[str]]:
    """The separator is whichever makes a row that names both required columns."""
    for delimiter in ",;\t|":
        rows = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
        for number, cells in zip(range(1, _HEADER_WITHIN + 1), rows, strict=False):
            names = [tidy(cell).casefold() for cell in cells]
            if {"name", "kind"} <= set(names):
                return delimiter, number, names
    raise InputError(
        f"{name} has no header row with the columns name and kind. It may also have uid, icon and symbols."
    )


def read_card_list(data: bytes, name: str, game: Game[Any]) -> CardList:
    text = decode(data, name)
    csv.field_size_limit(LARGEST_FILE)
    delimiter, header_row, header = _find_header(text, name)
    columns = frozenset(header) & {*COLUMNS, *EXTRA_COLUMNS}
    for column in columns:
        if header.count(column) > 1:
            raise InputError(f"{name}, row {header_row}: there are two columns named {column}.")
    rows = []
    for number, cells in enumerate(csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True), 1):
        if number > header_row and any(map(tidy, cells)) and [tidy(cell).casefold() for cell in cells] != header:
            rows.append((number, cells))
            if len(rows) > MOST_CARDS:
                raise InputError(f"{name} has more than {MOST_CARDS:,} cards, which is the limit.")
    if not rows:
        raise InputError(f"{name} has no cards under its header.")
    lines, faults = [], []
    for number, cells in rows:
        if any(map(tidy, cells[len(header) :])):
            faults.append(
                (
                    number,
                    f"it has more cells than the header; put quotes round a name with {delimiter!r} in it",
                )
            )
            continue
        line, causes = _read_line(
            number, dict(zip(header, (unprotect(tidy(cell)) for cell in cells), strict=False)), game
        )
        lines.append(line)
        faults += [(number, cause) for cause in causes]
    return CardList(columns, lines, faults)


def _read_line(row: int, cells: dict[str, str], game: Game[Any]) -> tuple[Line, list[str]]:
    causes, uid = [], None
    effects: tuple[Effect, ...] = ()
    try:
        uid = parse_uid(cells["uid"]) if cells.get("uid") else None
    except ValueError as error:
        causes.append(str(error))
    try:
        effects = msgspec.json.decode(cells.get("effects") or "[]", type=tuple[Effect, ...])
    except msgspec.DecodeError as error:
        causes.append(f"the effects cannot be read: {error}")
    copy = re.sub(r"[.,]0+$", "", cells.get("copy") or "1")
    if copy not in map(str, range(1, MOST_COPIES + 1)):
        causes.append(f"copy is {copy!r}; it must be a number from 1 to {MOST_COPIES}")
        copy = "1"
    symbols = re.findall(r"[^\s,;|+/]+", cells.get("symbols", "").casefold())
    card = Card(
        cells.get("name", ""),
        unicodedata.normalize("NFKC", cells.get("kind", "")).casefold().rstrip("."),
        icon=cells.get("icon", "").casefold(),
        symbols=tuple(symbol for symbol in symbols if symbol != COIN),
        coin=COIN in symbols,
        text=cells.get("text", ""),
        effects=effects,
    )
    implied = game.cards.by_name(card)
    traits = tuple(re.findall(r"[^\s,;|+/]+", cells["traits"].casefold())) if "traits" in cells else implied.traits
    card = replace(card, role=cells.get("role", "").casefold() or implied.role, traits=traits)
    return Line(row, card, uid, int(copy)), [*filter(None, [fault_of(game, card)]), *causes]
