"""The rows of a card list's file: CSV however it was saved, a workbook as it is, or a bare list of names."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice

from msgspec import Struct

from device.cards.columns import columns_of
from device.system.errors import InputError
from device.system.spreadsheet import unprotect
from device.system.textfile import LARGEST_FILE, decode, refuse_if_large
from firmware.api.packs import tidy

_HEADER_WITHIN = 50  # rows
_WIDEST_HEADER = 200  # cells
_DELIMITERS = ",;\t|"
_WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # zip for .xlsx and .ods, and OLE for .xls
_LARGEST_SHEET = 2_000_000  # cells
_NO_NAME = re.compile(r"sep=.?|# .*|```.*")  # Excel's hint, a comment, or the fence round a pasted list
_END = "\0"  # a last row, which an open quote would swallow


class Header(Struct, frozen=True):
    row: int  # as a spreadsheet numbers it, or 0 if the file has none
    headings: tuple[str, ...]  # as they were typed
    columns: tuple[str, ...]  # which of ours each is, or nothing

    @property
    def fit(self) -> tuple[int, int]:
        return len(set(filter(None, self.columns))), len(self.headings)


_NO_HEADER = Header(0, ("name",), ("name",))


@dataclass(frozen=True)
class ListFile:
    """A cell is text, or in a workbook whatever the spreadsheet made of it: a number, a date, true or false."""

    header: Header
    rows: list[list[object]]  # all that follow it
    delimiter: str = ""
    assumed: str = ""  # the encoding, if it had to be guessed
    note: str = ""


def heading(cells: Sequence[object]) -> list[str]:
    return [tidy(str(cell)).casefold() for cell in cells]


def _header(rows: Iterable[Sequence[object]]) -> Header | None:
    """The first row that names the column of names and another of ours. Failing that, the first row that has anything
    in it, or the next, if it names only the column of names."""
    only_names, filled = None, 0
    for number, cells in enumerate(islice(rows, _HEADER_WITHIN), 1):
        headings = tuple(tidy(str(cell)[:200]) for cell in cells[:_WIDEST_HEADER])
        header = Header(number, headings, tuple(columns_of(headings)))
        if "name" in header.columns and header.fit[0] > 1:
            return header
        if "name" in header.columns and filled < 2:
            only_names = only_names or header
        if any(headings):
            filled += 1
    return only_names


def _is_a_bare_list(rows: Sequence[Sequence[object]]) -> bool:
    """A few names may have a comma in them. If most rows have two cells, it is a table that has lost its header."""
    widths = [width for cells in rows[:_HEADER_WITHIN] if (width := sum(map(bool, heading(cells))))]
    return bool(widths) and 2 * sum(width > 1 for width in widths) < len(widths)


def _from_text(data: bytes, name: str, encoding: str) -> ListFile | None:
    text, assumed = decode(data, name, encoding, is_csv=True)
    csv.field_size_limit(LARGEST_FILE + 2)

    def rows_by(delimiter: str) -> Iterable[list[str]]:
        return csv.reader(io.StringIO(f"{text}\n{_END}"), delimiter=delimiter, skipinitialspace=True)

    headers = {delimiter: header for delimiter in _DELIMITERS if (header := _header(rows_by(delimiter)))}
    if headers:
        delimiter = max(headers, key=lambda delimiter: headers[delimiter].fit)
        header = headers[delimiter]
    elif all(_is_a_bare_list(list(islice(rows_by(delimiter), _HEADER_WITHIN))) for delimiter in _DELIMITERS):
        header = _NO_HEADER
    else:
        return None
    if len(header.headings) == 1:
        delimiter = "\x1f"  # each line is one name, whatever is in it
    *rows, last = rows_by(delimiter)
    if last != [_END]:
        raise InputError(f"{name}, row {len(rows) + 1}: a quote is opened and never closed. Nothing was imported.")
    if len(header.headings) == 1:
        rows = [[cell.rstrip(_DELIMITERS) for cell in cells if not _NO_NAME.fullmatch(cell)] for cells in rows]
    cells: list[list[object]] = [[unprotect(cell.strip()) for cell in cells] for cells in rows[header.row :]]
    return ListFile(header, cells, delimiter, assumed)


def _from_workbook(data: bytes, name: str) -> ListFile | None:
    """The first sheet that has a whole header. Failing that, the first that has only names."""
    from python_calamine import CalamineError, CalamineWorkbook, PasswordError

    grids: dict[str, tuple[Header, list[list[object]]]] = {}
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for title in book.sheet_names:
            sheet = book.get_sheet_by_name(title)
            if (sheet.total_height + 1) * (sheet.total_width + 1) > _LARGEST_SHEET:
                raise InputError(f"{name}, sheet {title}: it spans over {_LARGEST_SHEET:,} cells, which is the limit.")
            rows: list[list[object]] = list(map(list, sheet.to_python(skip_empty_area=False)))
            if header := _header(rows):
                grids[title] = header, rows[header.row :]
            elif sheet.width == 1:
                grids[title] = _NO_HEADER, [cells[-1:] for cells in rows]
    except PasswordError:
        raise InputError(f"{name} has a password. Save a copy without one.") from None
    except CalamineError as error:
        raise InputError(f"{name} cannot be read as a workbook ({error}). Save it again as .xlsx or CSV.") from None
    whole = [title for title, (header, _) in grids.items() if header.fit[0] > 1]
    with_a_header = [title for title, (header, _) in grids.items() if header.row]
    if not grids:
        return None
    first, *others = whole or with_a_header or grids
    note = f"Only the sheet {first} was read, not {', '.join(others)}." if others else ""
    return ListFile(*grids[first], note=note)


def read_list_file(data: bytes, name: str, encoding: str) -> ListFile:
    refuse_if_large(data, name)
    grid = _from_workbook(data, name) if data.startswith(_WORKBOOK_MARKS) else _from_text(data, name, encoding)
    if grid is None:
        raise InputError(
            f"{name} has no header row with the column name. It may also have kind, quantity, uid, icon and symbols."
        )
    return grid
