import pytest

from device.app import network


@pytest.fixture(autouse=True)
def both_tables_start_alike(monkeypatch):
    """A table numbers its offers from a random start, before anything is dealt."""
    monkeypatch.setattr(network, "new_run", lambda: 1)
