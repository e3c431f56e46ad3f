"""One card is one card, however a reader gives its UID."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from device.cards.uids import uid_in
from hal.ports import UID_FORMATS, UID_LENGTHS
from tests.command import letterbox, succeeds

DECK = "name,kind,uid\nOwl,clue,04A1B2C3D4E580\nKey,clue,5A3C91E2\nMoth,clue,0A3C9100\nBell,clue,04FFB2C3D4E500\n"
ALIKE = "Crow,clue,04A1B2FFFFFF80\n"


@pytest.fixture
def scan(cards, tmp_path):
    def scan(*lines, flags=()):
        result = letterbox("scan", "--data", tmp_path / "data", *flags, stdin="".join(f"{line}\n" for line in lines))
        result.cards = [json.loads(line) for line in result.out.splitlines()]
        result.names = [card["name"] for card in result.cards]
        return result

    cards.load(DECK)
    return scan


def as_typed(uid, format):
    uid = uid[::-1] if format.endswith("reversed") else uid
    if format.startswith("hex"):
        return uid.hex()
    return str(int.from_bytes(uid, "little")).zfill({4: 10, 7: 17, 10: 25}[len(uid)])


@settings(max_examples=200)
@given(st.sampled_from(UID_LENGTHS).flatmap(lambda n: st.binary(min_size=n, max_size=n)), st.sampled_from(UID_FORMATS))
def test_any_uid_comes_back_from_any_format(uid, format):
    assert uid_in(as_typed(uid, format), format) == uid


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("04A1B2C3D4E580", "Owl"),
        ("04:a1:b2:c3:d4:e5:80", "Owl"),
        ("4A1B2C3D4E580", "Owl"),
        ("80E5D4C3B2A104", "Owl"),
        ("8804A1B2", "Owl"),
        ("B2A10488", "Owl"),
        ("2996896904", "Owl"),
        ("3801168986", "Key"),
        ("1513918946", "Key"),
        ("0009518090", "Moth"),
        ("9518090", "Moth"),
        ('"_à&&-_ç_-', "Key"),
        ('(Q"Cç&Eé', "Key"),
    ],
)
def test_a_known_card_is_known_however_it_is_typed(scan, line, name):
    result = scan(line)
    assert (result.status, result.names) == (0, [name]) and f"{name},clue,{result.cards[0]['uid']}" in DECK


@pytest.mark.parametrize("format", UID_FORMATS)
def test_a_known_card_teaches_the_format_in_which_new_ones_are_enrolled(scan, cards, format):
    scan(as_typed(bytes.fromhex("5A3C91E2"), format))
    new = as_typed(bytes.fromhex("04112233445566"), format)
    succeeds("cards", "enrol", "--replace", "Bell", "--reader", "keyboard", *cards.where(), stdin=new)
    assert "Bell,clue,04112233445566" in cards.export()


def test_a_learnt_format_is_told_once(scan):
    assert "hex-reversed" in scan("80E5D4C3B2A104").err and scan("E2913C5A").err == ""


def test_a_known_card_reversed_or_shortened_is_never_enrolled_as_another(scan, cards):
    before = cards.export()
    for line in ("80E5D4C3B2A104", "8804A1B2", "3801168986"):
        for flags in ((), ("--uid-format", "hex")):
            letterbox("cards", "enrol", "--replace", "Bell", "--reader=keyboard", *flags, *cards.where(), stdin=line)
            assert cards.export() == before


def test_a_card_enrolled_by_its_shortened_uid_is_known_to_a_reader_that_gives_all_of_it(cards, tmp_path):
    cards.load("name,kind,uid\nOwl,clue,8804A1B2\n")
    assert json.loads(succeeds("scan", "--data", tmp_path / "data", stdin="04A1B2C3D4E580"))["name"] == "Owl"


def test_a_shortened_uid_that_fits_two_cards_names_neither_and_says_so(scan, cards):
    cards.load(DECK + ALIKE)
    result = scan("8804A1B2", "8804FFB2")
    assert result.names == [None, "Bell"] and "more than one card starts so" in result.err
    check = letterbox("cards", "check", "--reader", "keyboard", *cards.where(), stdin="8804A1B2\n")
    assert check.status == 2 and "more than one card starts so" in check.out


def test_a_line_that_is_no_card_is_reported_and_the_rest_are_read(scan):
    result = scan("hello", "5A3C91E2", "12", "9" * 500)
    assert (result.status, result.names, result.err.count("is not a card's ID")) == (2, ["Key"], 3)


def test_a_given_format_that_is_wrong_for_a_known_card_is_told(scan):
    assert "--uid-format hex-reversed" in scan("80E5D4C3B2A104", flags=("--uid-format", "hex")).err


def test_scan_gives_the_documented_fields_for_known_and_unknown_cards(scan):
    known, unknown = scan("04a1b2c3d4e580", "DEADBEEF").cards
    assert known.pop("time") <= unknown.pop("time")
    assert known == {"uid": "04A1B2C3D4E580", "game": "ghost-letters", "pack": "mine", "name": "Owl", "kind": "clue"}
    assert unknown == {"uid": "DEADBEEF", "game": None, "pack": None, "name": None, "kind": None}
