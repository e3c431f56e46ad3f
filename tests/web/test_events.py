"""`/events`, for other programs."""

import http.client
import json
import re
import subprocess
import sys
from contextlib import closing

import pytest

from device.activities.mailbox import OpenMailbox
from device.web.events import MOST_STREAMS, TOKEN_FILE
from tests.sitting import LETTERS
from tests.web.venue import Venue, until

STRANGE = bytes.fromhex("DEADBEEF")


@pytest.fixture
def venue(tmp_path):
    with closing(Venue(tmp_path, pods=4)) as venue:
        yield venue


def next_card(stream):
    return json.loads(next(line for line in stream if line.startswith(b"data: "))[6:])


def test_it_needs_its_own_token_which_outlasts_a_restart(venue, tmp_path):
    token = venue.events_token
    assert (tmp_path / TOKEN_FILE).stat().st_mode & 0o077 == 0
    for wrong in ("", "?token=", f"?token={token[:-1]}", "?token=%FF"):
        answer = venue.sign_in().request("GET", f"/events{wrong}")
        assert answer.status == 401 and TOKEN_FILE in answer.text
    venue.close()
    with closing(Venue(tmp_path)) as again, closing(http.client.HTTPConnection(again.host)) as connection:
        connection.request("GET", f"/events?token={token}")
        assert connection.getresponse().headers.get_content_type() == "text/event-stream"


def test_it_tells_of_cards_in_the_menu_and_the_mailbox_and_of_none_in_a_game(venue):
    with closing(venue.events()) as stream, venue.table() as table:
        table.tap(STRANGE)
        table.start(LETTERS, 4, "short").tap(STRANGE)
        table.finish()
        table.table.go(table.app.context.menu())
        table.table.refresh()
        table.do(OpenMailbox())
        table.tap(table.store.library.pretend_tag(LETTERS, "house", "murderer"))
        assert next_card(stream)["uid"] == "DEADBEEF" and next_card(stream)["name"] == "Murderer"


def test_listeners_are_limited_and_one_that_leaves_makes_room(venue):
    streams = [venue.events() for _ in range(MOST_STREAMS)]
    assert venue.events().status == 503
    streams.pop().close()
    until(lambda: venue.events().status == 200)


def test_the_manuals_client_has_ten_lines_and_works(venue, tmp_path, pytestconfig):
    (client,) = re.findall(r"```python\n(.*?)```", (pytestconfig.rootpath / "docs/readers.md").read_text(), re.DOTALL)
    assert len(client.splitlines()) <= 10
    command = [sys.executable, "-uc", client, venue.url, tmp_path / TOKEN_FILE]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as program:
        try:
            assert program.stdout.readline() == "Listening.\n"
            with venue.table() as table:
                table.tap(table.store.library.pretend_tag(LETTERS, "house", "murderer"))
            assert program.stdout.readline() == "Murderer\n"
        finally:
            program.terminate()
