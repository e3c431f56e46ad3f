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
from tests.mock_table import LETTERS
from tests.web.served_table import ServedTable, until

STRANGE = bytes.fromhex("DEADBEEF")


@pytest.fixture
def served(tmp_path):
    with closing(ServedTable(tmp_path, pods=4)) as served:
        yield served


def next_card(stream):
    return json.loads(next(line for line in stream if line.startswith(b"data: "))[6:])


def test_it_needs_its_own_token_which_outlasts_a_restart(served, tmp_path):
    token = served.events_token
    assert (tmp_path / TOKEN_FILE).stat().st_mode & 0o077 == 0
    for wrong in ("", "?token=", f"?token={token[:-1]}", "?token=%FF"):
        answer = served.sign_in().request("GET", f"/events{wrong}")
        assert answer.status == 401 and TOKEN_FILE in answer.text
    served.close()
    with closing(ServedTable(tmp_path)) as again, closing(http.client.HTTPConnection(again.host)) as connection:
        connection.request("GET", f"/events?token={token}")
        assert connection.getresponse().headers.get_content_type() == "text/event-stream"


def test_it_tells_of_cards_in_the_menu_and_the_mailbox_and_of_none_in_a_game(served):
    with closing(served.events()) as stream, served.table() as table:
        table.tap(STRANGE)
        table.start(LETTERS, 4, "short").tap(STRANGE)
        table.finish()
        table.table.go(table.app.context.menu())
        table.table.refresh()
        table.do(OpenMailbox())
        table.tap(table.store.library.pretend_tag(LETTERS, "house", "murderer"))
        assert next_card(stream)["uid"] == "DEADBEEF" and next_card(stream)["name"] == "Murderer"


def test_listeners_are_limited_and_one_that_leaves_makes_room(served):
    streams = [served.events() for _ in range(MOST_STREAMS)]
    assert served.events().status == 503
    streams.pop().close()
    until(lambda: served.events().status == 200)


def test_the_manuals_client_has_ten_lines_and_works(served, tmp_path, pytestconfig):
    (client,) = re.findall(r"```python\n(.*?)```", (pytestconfig.rootpath / "docs/readers.md").read_text(), re.DOTALL)
    assert len(client.splitlines()) <= 10
    command = [sys.executable, "-uc", client, served.url, tmp_path / TOKEN_FILE]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as program:
        try:
            assert program.stdout.readline() == "Listening.\n"
            with served.table() as table:
                table.tap(table.store.library.pretend_tag(LETTERS, "house", "murderer"))
            assert program.stdout.readline() == "Murderer\n"
        finally:
            program.terminate()
