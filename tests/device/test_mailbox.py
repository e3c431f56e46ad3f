"""The mailbox by itself, and packs that belong to no game."""

import json
from itertools import permutations

import pytest

from device.activities import ToMenu, mailbox
from device.activities.mailbox import EmptyMailbox, ListLetters, OpenMailbox
from firmware.api.moves import TABLE
from tests.command import refused, succeeds
from tests.mock_table import MockTable

OWL, KEY, STRANGE = map(bytes.fromhex, ("04A1B2C3D4E580", "5A3C91E2", "DEADBEEF"))


@pytest.fixture
def where(cards, tmp_path):
    where = ("--pack", "party", "--data", tmp_path / "data")
    succeeds("cards", "import", cards.file(f"name,kind,uid\nOwl,bird,{OWL.hex()}\nKey,,{KEY.hex()}\n"), *where)
    return where


@pytest.fixture
def table(where):
    table = MockTable(2, data=where[-1], pretend=False)
    table.do(OpenMailbox())
    return table


def test_it_counts_letters_and_names_none_until_it_is_asked(table):
    for count, uid in enumerate((OWL, STRANGE, KEY), 1):
        table.tap(uid)
        assert f"{count} letter" in table.text() and f"{count} letter" in table.text(2) and "Owl" not in table.text()
    table.tap(OWL)
    assert "counted already" in table.text()
    table.do(ListLetters())
    (page,) = table.table.offers.view(TABLE).ask.pages
    assert table.words(page.title, *page.lines) == "3 letters Key Owl Tag DEADBEEF" and "Owl" in table.text()
    table.do(EmptyMailbox())
    assert "Post a letter" in table.text()


@pytest.mark.parametrize("spoken", [False, True])
def test_nothing_tells_the_order_of_posting(table, spoken):
    table.app.presenter.set_eyes_free(spoken)
    table.tap(OWL)
    table.do(EmptyMailbox())
    noticed = set()
    for order in permutations((OWL, KEY, STRANGE)):
        table.said()
        frames = [table.tap(uid) or table.hardware.seen(0) for uid in order]
        table.do(ListLetters())
        noticed.add((*frames, table.hardware.seen(0), *table.said()))
        table.do(EmptyMailbox())
    (only,) = noticed
    assert "Owl" in str(only) if spoken else len(set(only[:4])) == 4


def test_letters_wait_for_as_long_as_the_talk_takes_and_are_limited(table, monkeypatch):
    monkeypatch.setattr(mailbox, "MOST_LETTERS", 1)
    table.tap(OWL)
    table.wait(400)
    table.tap(KEY)
    assert "Empty it" in table.notices
    table.do(ToMenu())
    assert table.title == "Letterbox"


def test_a_pack_with_no_game_is_exported_scanned_printed_and_backed_up(where, tmp_path):
    listed = succeeds("cards", "export", *where)
    assert "Owl,bird,04A1B2C3D4E580" in listed
    seen = json.loads(succeeds("scan", *where[2:], stdin=OWL.hex()))
    assert (seen["game"], seen["pack"], seen["name"], seen["kind"]) == (None, "party", "Owl", "bird")
    succeeds("cards", "print", tmp_path / "party.pdf", *where)
    succeeds("backup", tmp_path / "all.zip", *where[2:])
    succeeds("restore", tmp_path / "all.zip", "--data", tmp_path / "other")
    assert succeeds("cards", "export", "--pack", "party", "--data", tmp_path / "other") == listed


def test_a_new_pack_needs_no_list_but_it_needs_a_name(tmp_path):
    where = ("--pack", "tarot", "--data", tmp_path)
    succeeds("cards", "enrol", "--reader", "keyboard", *where, stdin="DEADBEEF\n5A3C91E2\n")
    assert len(succeeds("cards", "export", *where).splitlines()) == 3
    assert "--pack" in refused("cards", "export", "--data", tmp_path)
