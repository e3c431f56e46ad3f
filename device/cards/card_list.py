"""Reading a card list: its rows as cards and tags."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import msgspec
from msgspec.structs import replace

from device.cards.columns import QUANTITY, plain
from device.cards.list_files import ListFile, heading, read_list_file
from device.cards.uids import hex_digits
from device.catalogue.pack_file import fault_of
from device.locale.languages import Languages
from device.locale.words import Surface, worded, words_for
from device.storage.library import MOST_COPIES, is_changing
from device.system.errors import InputError
from device.system.textfile import guess_note
from firmware.api.game import WithCards
from firmware.api.packs import CLUE, MOST_CARDS, Card, Effect, as_meant, tidy
from firmware.api.text import Verbatim, msg

NAME_THE_ENCODING = "import it again with --encoding NAME, such as windows-1252 (on the host page: Encoding)"
_AS_TEXT = "Format the column as text, and enter it again"


@dataclass(frozen=True)
class ListedCard:
    row: int  # as a spreadsheet numbers it
    card: Card
    uid: bytes | None
    copy: int


@dataclass(frozen=True)
class CardList:
    columns: frozenset[str]
    lines: list[ListedCard]
    faults: list[tuple[int, str]]
    notes: tuple[str, ...]  # what was assumed in reading it


def parse_uid(cell: str) -> bytes:
    """Raises a ValueError that names the cause."""
    text = cell.strip().removeprefix("'").removeprefix('="').removesuffix('"')
    if re.fullmatch(r"\d+([.,]\d+)?E\+\d+|\d[.,]\d+E\d+|\d+[.,]0+|\d{1,3}([.,]\d{3})+", text, re.IGNORECASE):
        raise ValueError(f"a spreadsheet has turned the UID into the number {text}, and digits may be lost. {_AS_TEXT}")
    if not (digits := hex_digits(text)):
        raise ValueError(f"the UID {cell!r} is not hexadecimal")
    if len(digits) not in (8, 14, 20):
        lost = f". A spreadsheet may have dropped its leading zeros. {_AS_TEXT}" if text.isdecimal() else ""
        raise ValueError(f"the UID {cell!r} has {len(digits)} digits, not 8, 14 or 20{lost}")
    if is_changing(uid := bytes.fromhex(digits)):
        raise ValueError(f"the UID {cell!r} is from a phone or a bank card, and changes at every tap")
    return uid


def _text(column: str, cell: object) -> str:
    """Raises a ValueError where a spreadsheet has made something else of what was typed."""
    if isinstance(cell, str):
        return tidy(cell)
    if isinstance(cell, bool) or not isinstance(cell, int | float):
        raise ValueError(f"a spreadsheet has turned the {column} into {cell}. {_AS_TEXT}")
    text = f"{cell:.15g}".upper()
    if column == "uid" and text.endswith("00"):  # it may have been typed as 123456E2
        raise ValueError(f"a spreadsheet has turned the UID into the number {text}, and digits may be lost. {_AS_TEXT}")
    return text


def _check_shape(grid: ListFile, cells: list[object], kinds: Collection[str]) -> None:
    """Two stray quotes make one cell of all the rows between them."""
    if not grid.delimiter:
        return
    later = (line for cell in cells for line in str(cell).split("\n")[1:] if grid.delimiter in line)
    if any(kind in kinds for line in later for kind in heading(line.replace('"', "").split(grid.delimiter))):
        raise ValueError("a quote is not closed, and has swallowed the rows that follow")
    if any(heading(cells[len(grid.header.columns) :])):
        raise ValueError(f"it has more cells than the header; put quotes round a name with {grid.delimiter!r} in it")


def _kinds_by_their_names(game: WithCards) -> dict[str, str]:
    languages = Languages()
    every_language = [words_for(Surface.WHOLE, languages.named(code), ()) for code in languages.names]
    return {plain(words(name)): kind for kind, name in game.cards.kinds.items() for words in every_language}


def _quantity(cell: str) -> int:
    """Raises a ValueError."""
    number = re.fullmatch(r"[x×]? ?(\d{1,5})(?:[.,]00?)? ?[x×]?", cell or "1", re.IGNORECASE)
    if not number:
        raise ValueError(f"the quantity is {cell!r}; it must be a whole number, up to {MOST_CARDS:,}")
    return int(number[1])


def _notes(grid: ListFile, name: str, rows: list[tuple[int, list[object]]]) -> list[str]:
    header, notes = grid.header, [grid.note]
    ignored = [
        typed or f"column {at + 1}"
        for at, (typed, column) in enumerate(zip(header.headings, header.columns, strict=True))
        if not column and (typed or any(any(heading(cells[at : at + 1])) for _, cells in rows))
    ]
    if ignored:
        notes.append(worded(msg("These columns were ignored: {columns}.", columns=Verbatim(", ".join(ignored)))))
    if not header.row:
        notes.append(worded(msg("{name} has no header, so each line was taken as a card's name.", name=Verbatim(name))))
    return notes


def read_card_list(data: bytes, name: str, game: WithCards, encoding: str = "") -> CardList:
    grid = read_list_file(data, name, encoding)
    header, columns = grid.header, frozenset(filter(None, grid.header.columns))
    for column in columns:
        if header.columns.count(column) > 1:
            raise InputError(f"{name}, row {header.row}: there are two columns named {column}.")
    repeated = heading(header.headings) if header.row else None
    numbered = enumerate(grid.rows, header.row + 1)
    rows = [(number, cells) for number, cells in numbered if any(words := heading(cells)) and words != repeated]
    too_many = InputError(f"{name} has more than {MOST_CARDS:,} cards, which is the limit.")
    if len(rows) > MOST_CARDS:
        raise too_many
    kinds, usual_kind = _kinds_by_their_names(game), CLUE if CLUE in game.cards.kinds else next(iter(game.cards.kinds))
    lines: list[ListedCard] = []
    faults = []
    for number, cells in rows:
        try:
            _check_shape(grid, cells, game.cards.kinds)
            given = {key: _text(key, cell) for key, cell in zip(header.columns, cells, strict=False) if key}
            if "kind" not in columns:
                given["kind"] = usual_kind
            elif not game.cards.any_kind:
                given["kind"] = kinds.get(plain(given.get("kind", "")), given.get("kind", ""))
            line, causes = _read_line(number, given, game)
            if quantity := _quantity(given.get(QUANTITY, "")):  # only the first has the row's tag
                lines += [line, *[ListedCard(number, line.card, None, line.copy)] * (quantity - 1)]
        except ValueError as error:
            causes = [str(error)]
        if len(lines) > MOST_CARDS:
            raise too_many
        faults += [(number, cause) for cause in causes]
    if not (lines or faults):
        raise InputError(f"{name} has no cards under its header.")
    guessed = guess_note(name, grid.assumed, [line.card.name for line in lines], NAME_THE_ENCODING)
    return CardList(columns, lines, faults, (guessed, *_notes(grid, name, rows)))


def _read_line(row: int, cells: dict[str, str], game: WithCards) -> tuple[ListedCard, list[str]]:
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
    fields: dict[str, Any] = {column: cells.get(column, "") for column in ("name", "kind", "icon", "text", "role")}
    card = as_meant(
        Card(**fields, symbols=(cells.get("symbols", ""),), traits=(cells.get("traits", ""),), effects=effects)
    )
    if game.cards.any_kind and not card.kind:
        card = replace(card, kind=CLUE)
    implied = game.cards.by_name(card)
    card = replace(card, role=card.role or implied.role, traits=card.traits if "traits" in cells else implied.traits)
    return ListedCard(row, card, uid, int(copy)), [*filter(None, [fault_of(game, card)]), *causes]
