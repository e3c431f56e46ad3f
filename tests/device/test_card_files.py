"""Card lists from other alphabets and from workbooks."""

import csv
import datetime
import io
import re
import subprocess

import pytest
import xlsxwriter
import xlwt
from odf import opendocument, text
from odf import table as odf_table
from python_calamine import CalamineWorkbook

from device.cards.card_list import read_card_list
from device.cards.import_export import import_cards
from device.catalogue.pack_file import read_pack
from device.panels.draw import draw
from device.storage.library import Library
from device.system.errors import InputError
from firmware.api.packs import with_ids
from tests.command import refused, succeeds
from tests.device.test_cards import CLEAN
from tests.mock_table import LETTERS, NOISES, MockTable, open_store
from tests.rules import GAMES


def listing(names):
    return "name;kind\r\n" + "".join(f"{name};clue\r\n" for name in names)


def names_in(cards):
    return [row["name"] for row in csv.DictReader(cards.export().splitlines())]


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1251", ["Маяк", "Перчатка", "Старое письмо"]),
        ("cp1250", ["Żółw", "Książka", "Świecznik", "Łańcuch"]),
        ("cp1253", ["Άγκυρα", "Φάρος", "Παλιό γράμμα"]),
        ("cp932", ["灯台", "古い手紙", "ろうそく"]),
        ("cp1252", ["Crème brûlée", "Château"]),
        ("cp1252", ["Schlüssel", "Straße", "Wizard’s hat"]),
        ("cp1252", ["Niño", "Araña"]),
    ],
)
def test_excels_plain_csv_is_read_and_the_guess_is_told(cards, encoding, names):
    told = cards.load(listing(names).encode(encoding))
    assert names_in(cards) == names
    assert all(words in told for words in ("is not Unicode", encoding[2:], names[0], "--encoding"))


def test_the_encoding_can_be_given_and_unicode_needs_no_word(cards):
    assert "Unicode" not in cards.load(listing(["Жук"])) + cards.load(listing(["Жук"]).encode("utf-16"))
    command = ("cards", "import", cards.file(listing(["Оса"]).encode("cp866")), *cards.where(), "--encoding")
    assert "Unicode" not in succeeds(*command, "cp866") and names_in(cards) == ["Оса"]
    for name, cause in (
        ("klingon", "is not an encoding"),
        ("base64", "is not an encoding"),
        ("utf-8", "not text in utf-8"),
    ):
        assert cause in refused(*command, name)


def test_a_configuration_that_is_not_unicode_is_told_too(tmp_path, caplog):
    (tmp_path / "config.toml").write_bytes('[table]\nname = "Café"\n'.encode("cp1252"))
    succeeds("demo", "ghosts", "--data", tmp_path)
    assert 'config.toml is not Unicode, so it was read as Windows-1252: "Café"' in caplog.text


def workbook(kind, sheets):
    file = io.BytesIO()
    if kind == "ods":
        book = opendocument.OpenDocumentSpreadsheet()
        for title, rows in sheets.items():
            book.spreadsheet.addElement(sheet := odf_table.Table(name=title))
            for cells in rows:
                sheet.addElement(row := odf_table.TableRow())
                for cell in cells or [""]:
                    kinds = {"valuetype": "string"} if isinstance(cell, str) else {"valuetype": "float", "value": cell}
                    row.addElement(element := odf_table.TableCell(**kinds))
                    element.addElement(text.P(text=str(cell)))
        book.save(file)
        return file.getvalue()
    book = xlwt.Workbook() if kind == "xls" else xlsxwriter.Workbook(file, {"default_date_format": "d-mmm"})
    for title, rows in sheets.items():
        sheet = book.add_sheet(title) if kind == "xls" else book.add_worksheet(title)
        for row, cells in enumerate(rows):
            for column, cell in enumerate(cells):
                sheet.write(row, column, cell)
    book.save(file) if kind == "xls" else book.close()
    return file.getvalue()


KINDS = pytest.mark.parametrize("kind", ["xlsx", "xls", "ods"])


@KINDS
def test_a_workbook_is_taken_as_it_is(cards, kind):
    rows = [["My cards"], [], *(["", *row] for row in csv.reader(CLEAN.splitlines()))]
    told = cards.load(workbook(kind, {"Notes": [["to buy"]], "Cards": rows, "Old": rows[:4]}))
    assert cards.export() == CLEAN and "Only the sheet Cards was read, not Old." in told


@KINDS
def test_numbers_in_a_workbook_are_read_as_typed_or_refused(cards, kind):
    cards.load(workbook(kind, {"A": [["name", "kind", "uid", "copy"], [1984, "clue", 12345678, 1], [2.5, "clue"]]}))
    assert cards.export().splitlines()[1:] == ["1984,clue,12345678,,", "2.5,clue,,,"]
    rows = [["name", "kind", "uid"], ["A", "clue", 4123456789012], ["B", "clue", 123456e2], ["C", "clue", 1234e56]]
    report = cards.refuses(workbook(kind, {"A": rows})).splitlines()[1:]
    assert [line[:8] for line in report] == ["  row 2:", "  row 3:", "  row 4:"] and all(
        "as text" in line for line in report
    )


@KINDS
def test_a_broken_workbook_is_refused(cards, kind):
    whole = workbook(kind, {"A": [["name", "kind"], ["Owl", "clue"]]})
    for size in (9, 600, len(whole) // 2):
        assert "cannot be read as a workbook" in cards.refuses(whole[:size])


def test_a_name_that_became_a_date_is_refused(cards):
    rows = [["name", "kind"], [datetime.date(2026, 3, 3), "clue"]]
    assert "row 2: a spreadsheet has turned the name into 2026-03-03" in cards.refuses(workbook("xlsx", {"A": rows}))


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_an_export_for_excel_keeps_text_as_text_and_comes_back_whole(cards, tmp_path, suffix):
    cards.load("name,kind,uid\n=1+1,clue,04123456\nЖук,clue,1234E567\n")
    succeeds("cards", "export", *cards.where(), "--output", file := tmp_path / f"out.{suffix}")
    if suffix == "csv":
        assert file.read_bytes().decode().startswith("\ufeffname,kind,uid,icon,symbols\n'=1+1,clue,04:12:34:56,")
    else:
        assert CalamineWorkbook.from_path(file).get_sheet_by_index(0).to_python()[1][:3] == ["=1+1", "clue", "04123456"]
    cards.load(file.read_bytes(), data="other")
    assert cards.export(data="other") == cards.export()
    assert ".csv or .xlsx" in refused("cards", "export", *cards.where(), "--output", tmp_path / "out.txt")


@pytest.mark.parametrize(
    "rows",
    [
        'Owl,clue,"big\nFox,clue,\nBat,clue,\n',
        'Owl,clue,"big\nFox,clue,\nBat,clue,"small\nCat,clue,\n',
        '"Owl,clue,\nFox",clue,\nBat,clue,"x',
        'Owl,clue,"big\nFox,bird,',
    ],
)
def test_an_open_quote_is_refused_with_its_row(cards, rows):
    assert re.search(r"row [23]: a quote", cards.refuses(f"name,kind,notes\n{rows}"))


def test_a_cell_may_still_have_several_lines_and_a_name_an_inch_mark(cards):
    cards.load('name,kind,notes\nOwl,clue,"big,\nand brown, too"\n12" ruler,clue,\n"Fox" ,clue,\n')
    assert names_in(cards) == ["Owl", '12" ruler', "Fox"]


def test_a_pack_and_a_list_are_read_alike():
    toml = 'version = 1\ngame = "noises-at-night"\ntitle = "T"\ncards = [\n'
    toml += '{ name = " Cat", kind = "Character ", icon = "Cat", symbols = ["Paw"] },\n'
    toml += '{ name = "Mystery  Penny", symbols = ["PAW paw", "Coin"], effects = [{ do = "Points", who = "All" }] }]'
    listed = "name,kind,icon,symbols,effects\nCat,character,cat,paw,\n"
    listed += 'Mystery Penny,clue,,paw paw coin,"[{""do"":""points"",""who"":""all""}]"'
    from_list = with_ids(line.card for line in read_card_list(listed.encode(), "", GAMES[NOISES]).lines)
    assert read_pack(toml.encode(), "", GAMES[NOISES]).cards == from_list
    assert (from_list[1].symbols, from_list[1].coin) == (("paw", "paw"), True)


UNDRAWABLE = ["時計", "手紙", "ساعة", "رسالة", "🦉", "🦊", "Owl 🦉", "Owl 🦊"]


def test_names_that_cannot_be_drawn_get_a_warning_and_look_different_on_the_box(cards, tmp_path):
    uids = [bytes([4, n, 0, 0]) for n in range(len(UNDRAWABLE))]
    rows = "".join(f"{name},clue,{uid.hex()}\n" for name, uid in zip(UNDRAWABLE, uids, strict=True))
    assert re.search(r"Warning: .* 時計 as #\w{5}; .* and 5 more", cards.load(f"name,kind,uid\n{rows}Жук é,clue,\n"))
    assert (
        "Warning" in succeeds("cards", "rename", "Жук é", "虫", *cards.where()) and names_in(cards)[:-1] == UNDRAWABLE
    )
    table, frames = MockTable(data=tmp_path / "data"), set()
    for uid in uids:
        table.tap(uid)
        frames.add(draw(table.screen()).frame)
    assert len(frames) == len(uids) and "Owl #" in table.text()


@pytest.mark.needs("pdftotext")
def test_and_in_print(cards, tmp_path):
    cards.load(listing(UNDRAWABLE))
    assert "Warning" in succeeds("cards", "print", pdf := tmp_path / "out.pdf", *cards.where())
    assert len(set(re.findall(r"#\w{5}", subprocess.check_output(["pdftotext", pdf, "-"], text=True)))) == len(
        UNDRAWABLE
    )


def test_tags_that_another_pack_has_do_not_each_read_that_pack(tmp_path, monkeypatch):
    rows = "".join(f"Clue {n},clue,04{n:012X}\n" for n in range(3000))
    listed, reads, honest = read_card_list(f"name,kind,uid\n{rows}".encode(), "", GAMES[LETTERS]), [], Library.pack
    with open_store(tmp_path) as store:
        import_cards(store.library, listed, "", LETTERS, "first")
        monkeypatch.setattr(Library, "pack", lambda *given: reads.append(given) or honest(*given))
        with pytest.raises(InputError, match=r"row 3001: .* already on Clue 2999 \(Ghost Letters, first\)"):
            import_cards(store.library, listed, "", LETTERS, "second")
    assert len(reads) == 1
