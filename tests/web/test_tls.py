"""From another computer, the host's PIN and sign-in never cross the network in the clear."""

import hashlib
import socket
import ssl
from contextlib import closing

import pytest
from websockets.exceptions import InvalidHandshake, InvalidURI

from device.system.certificate import CERTIFICATE_FILE
from firmware.api.moves import TABLE
from tests.web.browser import expect
from tests.web.served_table import CLICKED_THROUGH, Client, Laptop

ELSEWHERE = "127.0.0.2"
NO_WEBSOCKETS = "window.WebSocket = class extends WebSocket { constructor(url) { super(`${url}-refused`) } }"


def test_every_old_address_behind_the_pin_leads_to_the_same_one_over_tls(laptop):
    laptop.sign_in()
    guarded = [(method, path) for method, path in laptop.routes() if path.startswith(("/host", "/box"))]
    assert len(guarded) > 20
    for method, path in guarded:
        path = path.format(number=1) + "?a=b"
        answer = laptop.request(method, path, address=ELSEWHERE)
        page = path if method == "GET" else "/" + path.split("/")[1]
        assert (answer.status, answer.headers["Location"]) == (303, f"https://{laptop.host}{page}")


def test_the_pin_is_taken_only_over_tls_and_its_cookie_is_never_sent_without(laptop):
    def sign_in(tls):
        return laptop.request("POST", "/host/sign-in", {"pin": laptop.pin}, ELSEWHERE, tls).headers["Set-Cookie"]

    cookie = sign_in(tls=True)
    assert sign_in(tls=False) is None and "Secure" in cookie
    laptop.cookie = cookie.split(";")[0]
    assert laptop.request("GET", "/host", address=ELSEWHERE, tls=True).status == 200
    assert laptop.window(address=ELSEWHERE, tls=True, Cookie=laptop.cookie).last["state"] == "here"
    with pytest.raises((InvalidHandshake, InvalidURI)):
        laptop.window(address=ELSEWHERE, Cookie=laptop.cookie)


def test_guests_and_this_computer_meet_no_certificate(laptop):
    assert [laptop.request("GET", path, address=ELSEWHERE).status for path in ("/", "/screen")] == [200, 200]
    assert laptop.request("GET", "/box").status == 200 and laptop.url.startswith("http://")
    assert Client(laptop, "/socket", {}, ELSEWHERE).last["state"] == "choosing"


def fingerprints(laptop):
    """The one that a browser sees, and the one that the box shows."""
    host, port = laptop.host.split(":")
    with CLICKED_THROUGH.wrap_socket(socket.create_connection((host, int(port)))) as secured:
        seen = hashlib.sha256(secured.getpeercert(binary_form=True)).digest().hex(" ").upper()
    with laptop.table() as table:
        (entry,) = (entry for entry in table.table.offers.menu(TABLE) if table.words(entry.label) == "Certificate")
        return seen, table.words(*entry.prompt.pages[0].lines)


def test_the_box_shows_the_fingerprint_which_outlasts_a_restart_and_whose_key_is_in_no_backup(tmp_path):
    with closing(Laptop(tmp_path)) as laptop:
        seen, shown = fingerprints(laptop)
        assert CERTIFICATE_FILE.encode() not in laptop.sign_in().request("GET", "/host/backup.zip").body
    with closing(Laptop(tmp_path)) as laptop:
        assert fingerprints(laptop) == (seen, seen) == (shown, shown)
    assert (tmp_path / CERTIFICATE_FILE).stat().st_mode & 0o077 == 0


def test_a_damaged_certificate_is_replaced(tmp_path):
    (tmp_path / CERTIFICATE_FILE).write_text(ssl.PEM_HEADER)
    with closing(Laptop(tmp_path)) as laptop:
        assert len(set(fingerprints(laptop))) == 1


@pytest.mark.parametrize("has_websockets", [True, False])
def test_a_browser_on_another_computer_signs_in_and_works_the_panel(laptop, new_page, has_websockets):
    page = new_page(ignore_https_errors=True, extra_http_headers={"X-Forwarded-For": "192.0.2.7"})
    if not has_websockets:
        page.add_init_script(NO_WEBSOCKETS)
    page.goto(f"{laptop.url}/box")
    assert page.url.startswith("https://")
    page.get_by_label("PIN").fill(laptop.pin)
    page.get_by_role("button").click()
    page.locator("#ask").get_by_role("button", name="Mailbox").click()
    expect(page.locator("#now h1")).to_have_text("Mailbox")
