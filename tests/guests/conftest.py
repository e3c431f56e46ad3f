import pytest

from tests.guests.party import Party


@pytest.fixture
def party(tmp_path):
    party = Party(tmp_path / "data")
    yield party
    party.close()
