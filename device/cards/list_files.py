"""The rows of a card list's file: CSV however it was saved, or a workbook as it is."""

import csv
import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from device.system.errors import InputError
from device.system.spreadsheet import unprotect
from device.system.textfile import LARGEST_FILE, decode, refuse_if_large
from firmware.api.packs import tidy

_HEADER_WITHIN = 50
_WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # zip for .xlsx and .ods, and OLE for .xls
_LARGEST_SHEET = 2_000_000  # cells
_END = "\0"  # a last row, which an open quote would swallow


@dataclass(frozen=True)
class ListFile:
    """A cell is text, or in a workbook whatever the spreadsheet made of it: a number, a date, true or false."""

    header: list[str]
    header_row: int
    rows: list[list[object]]  # all that follow it
    delimiter: str = ""
    assumed: str = ""  # the encoding, if it had to be guessed
    note: str = ""


def heading(cells: list[object] | list[str]) -> list[str]:
    return [tidy(str(cell)).casefold() for cell in cells]


def _header(rows: Iterator[list[object]] | Iterator[list[str]], needed: Sequence[str]) -> tuple[list[str], int] | None:
    """The first row that names the columns that are needed. The rows are left just after it."""
    for number, cells in zip(range(1, _HEADER_WITHIN + 1), rows, strict=False):
        if set(needed) <= set(names := heading(cells)):  # type: ignore[arg-type]
            return names, number
    return None


def _from_text(data: bytes, name: str, encoding: str, needed: Sequence[str]) -> ListFile | None:
    text, assumed = decode(data, name, encoding)
    csv.field_size_limit(LARGEST_FILE + 2)
    for delimiter in ",;\t|":
        reader = csv.reader(io.StringIO(f"{text}\n{_END}"), delimiter=delimiter, skipinitialspace=True)
        if found := _header(reader, needed):
            *rows, last = reader
            if last != [_END]:
                row = found[1] + len(rows) + 1
                raise InputError(f"{name}, row {row}: a quote is opened and never closed. Nothing was imported.")
            return ListFile(*found, [[unprotect(cell.strip()) for cell in cells] for cells in rows], delimiter, assumed)
    return None


def _from_workbook(data: bytes, name: str, needed: Sequence[str]) -> ListFile | None:
    """The first sheet that has the header."""
    from python_calamine import CalamineError, CalamineWorkbook, PasswordError

    grids = {}
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for title in book.sheet_names:
            sheet = book.get_sheet_by_name(title)
            if (sheet.total_height + 1) * (sheet.total_width + 1) > _LARGEST_SHEET:
                raise InputError(f"{name}, sheet {title}: it spans over {_LARGEST_SHEET:,} cells, which is the limit.")
            rows: Iterator[list[object]] = map(list, sheet.to_python(skip_empty_area=False))
            if found := _header(rows, needed):
                grids[title] = (*found, list(rows))
    except PasswordError:
        raise InputError(f"{name} has a password. Save a copy without one.") from None
    except CalamineError as error:
        raise InputError(f"{name} cannot be read as a workbook ({error}). Save it again as .xlsx or CSV.") from None
    if not grids:
        return None
    first, *others = grids
    note = f"Only the sheet {first} was read, not {', '.join(others)}." if others else ""
    return ListFile(*grids[first], note=note)


def read_list_file(data: bytes, name: str, encoding: str, needed: Sequence[str]) -> ListFile:
    refuse_if_large(data, name)
    is_workbook = data.startswith(_WORKBOOK_MARKS)
    grid = _from_workbook(data, name, needed) if is_workbook else _from_text(data, name, encoding, needed)
    if grid is None:
        columns = f"columns {' and '.join(needed)}" if len(needed) > 1 else f"column {needed[0]}"
        raise InputError(f"{name} has no header row with the {columns}. It may also have uid, icon and symbols.")
    return grid
