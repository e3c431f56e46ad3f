import json

from tests.command import succeeds
from tests.journals import facts, unpacked


def test_history_gives_the_released_records_both_as_stored_and_as_replayed(tmp_path):
    data, records = unpacked(tmp_path) / "games", [game["record"] for game in facts("games")]
    for flags in ((), ("--replay",)):
        assert list(map(json.loads, succeeds("history", "--json", *flags, "--data", data).splitlines())) == records
