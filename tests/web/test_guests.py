"""One guest must not shut out the rest. Each guest has an address of its own on loopback."""

import re
import socket
import sys
import threading
from contextlib import ExitStack, closing

import pytest
from websockets.exceptions import ConnectionClosed

from device.front import archive
from device.web import server
from device.web.host import pin
from hal.ports import BOX
from tests.sitting import LETTERS
from tests.web.venue import Venue

PRANKSTER = "127.0.0.2" if sys.platform == "linux" else "127.0.0.1"


@pytest.fixture
def venue(tmp_path):
    with closing(Venue(tmp_path, pods=4)) as venue:
        yield venue


def knocking(venue, seat, name, address="127.0.0.1"):
    phone = venue.phone(address=address)
    phone.ask(seat, name)
    return phone


@pytest.mark.parametrize("answer", ["yes", "no"])
def test_two_tabs_ask_for_one_seat_under_one_name_and_the_first_closes(venue, answer):
    first, second = knocking(venue, 3, "Ada"), knocking(venue, 3, "Ada")
    first.socket.close()
    venue.confirm(answer)
    assert second.hear(lambda message: "knocking" not in message)["seat"] == (3 if answer == "yes" else 0)
    assert "Ada?" not in venue.sitting.text()


@pytest.mark.parametrize("address", [PRANKSTER, "127.0.0.1"])
def test_sockets_without_a_seat_keep_nobody_out(venue, address):
    seated, asking = venue.seated(3), knocking(venue, 4, "Bob")
    held = [venue.phone(address=address) for _ in range(100)]
    assert venue.phone(seated.last["token"]).last["seat"] == 3 and venue.request("GET", "/").status == 200
    venue.confirm()
    assert asking.hear(lambda message: message["seat"] == 4) and seated.hear(lambda message: len(message["names"]) == 2)
    with pytest.raises(ConnectionClosed):
        held[0].hear(lambda message: False)


def test_nor_do_one_seats_sockets_or_bare_connections(venue, monkeypatch):
    token = venue.seated(3).last["token"]
    tabs = [venue.phone(token, PRANKSTER) for _ in range(70)]
    monkeypatch.setattr(server, "MOST_CONNECTIONS", 20)
    host, port = venue.host.split(":")
    with ExitStack() as stack:
        for _ in range(40):
            stack.enter_context(socket.create_connection((host, port), source_address=(PRANKSTER, 0)))
        assert tabs[-1].last["seat"] == 3 and venue.seated(4).last["seat"] == 4


@pytest.mark.parametrize("in_play", [False, True])
def test_one_no_answers_all_that_one_address_asks_and_the_wait_grows(venue, in_play):
    with venue.table() as table:
        in_play and table.start(LETTERS, 4).until("Letters")
    phones = [knocking(venue, seat, f"Eve {seat}", PRANKSTER) for seat in range(1, 13)]
    assert sum("knocking" in phone.last for phone in phones) == (1 if in_play else 12)
    for wait in (20, 40):
        venue.confirm("no")
        with venue.table() as table:
            assert "to Eve" not in table.text()
            table.wait(wait - 3)
        assert "Wait a little" in knocking(venue, 1, "Eve", PRANKSTER).last["receipt"]["text"]
        with venue.table() as table:
            table.wait(3)
        assert knocking(venue, 1, "Eve", PRANKSTER).last["knocking"]


def code_on_the_box(venue):
    with venue.table() as table:
        table.pick(BOX, "Host sign-in")
        return "".join(re.findall(r"\d{3}", table.text()))


def test_wrong_pins_do_not_lock_out_an_owner_who_is_at_the_box(venue):
    def sign_in(pin, code=""):
        return venue.request("POST", "/host/sign-in", {"pin": pin, "code": code})

    with venue.table() as table:
        assert "Host sign-in" not in table.words(*(entry.label for entry in table.panels[BOX].entries()))
    for guess in range(20):
        sign_in("wrong", f"guess {guess}")
    assert sign_in(venue.pin).status == 429 and "Host sign-in" in venue.request("GET", "/host").text
    assert sign_in(venue.pin, code_on_the_box(venue)).status == 303


def test_the_code_on_the_box_gives_three_tries_a_minute_and_is_no_pin(venue):
    for _ in range(pin.FREE_TRIES):
        venue.request("POST", "/host/sign-in", {"pin": "wrong"})
    code = code_on_the_box(venue)
    tries = [
        venue.request("POST", "/host/sign-in", {"pin": given, "code": code}) for given in (code, "", "x", venue.pin)
    ]
    assert [answer.status for answer in tries] == [429] * 4 and code_on_the_box(venue) == ""


PART = b'--x\r\nContent-Disposition: form-data; name="pin"\r\n%b\r\n\xff\r\n--x--\r\n'


@pytest.mark.parametrize(
    ("kind", "body"),
    [
        ("application/x-www-form-urlencoded", b"pin=\xff\xfe"),
        ("application/x-www-form-urlencoded; charset=nonsense", b"pin=1"),
        ("application/x-www-form-urlencoded", b"volume=" + b"9" * 5000),
        ("multipart/form-data", b"pin"),
        ("multipart/form-data; boundary=x", b"rubbish"),
        ("multipart/form-data; boundary=x", b"--x\r\n\r\nno name\r\n--x--\r\n"),
        ("multipart/form-data; boundary=x", b"--x\r\nbad header\r\n\r\n1\r\n--x--\r\n"),
        ("multipart/form-data; boundary=x", PART % b""),
        ("multipart/form-data; boundary=x", PART % b"Content-Transfer-Encoding: odd\r\n"),
        ("multipart/form-data; boundary=x", PART % b"Content-Type: multipart/mixed; boundary=y\r\n"),
        ("application/json", b"{"),
    ],
)
def test_a_malformed_form_gets_a_plain_page_on_every_route(venue, kind, body):
    venue.sign_in()
    for method, path in venue.routes():
        if method == "POST" and path != "/host/sign-out":
            answer = venue.request(method, path, body, **{"Content-Type": kind})
            told = (
                answer.headers.get_content_type() == "text/plain"
                if path.startswith("/photo")
                else "<h1>" in answer.text
            )
            assert answer.status == 303 or (400 <= answer.status < 500 and told and answer.text), path


def test_an_upload_is_worked_on_off_the_tables_thread_and_no_game_starts_under_it(venue, monkeypatch):
    honest, seen = archive.install, []

    def install(*given):
        with venue.table() as table:  # which the table's own thread could not wait for
            table.press(BOX, "ok", "ok", "ok", "ok")
            seen.append((threading.current_thread() is venue._thread, table.title, table.session))
        return honest(*given)

    monkeypatch.setattr(archive, "install", install)
    listed = "name;kind\nМаяк;clue".encode("cp866")
    answer = venue.sign_in().upload("/host/pack", "a.csv", listed, game=LETTERS, pack="mine", encoding="cp866")
    assert answer.status == 303 and seen == [(False, "One moment", None)] and venue.sitting.title == "Letterbox"
    assert "Маяк" in venue.request("GET", f"/host/cards.csv?deck={LETTERS}/mine").text
