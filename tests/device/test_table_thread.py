"""Only the table's own thread may touch its state."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from device.core.table_thread import WrongThread
from tests.mock_table import MockTable


def test_another_thread_is_stopped_at_the_table():
    table = MockTable().table
    with ThreadPoolExecutor(1) as elsewhere, pytest.raises(WrongThread):
        elsewhere.submit(table.refresh).result()


def test_work_that_is_handed_over_runs_on_the_tables_thread_and_its_fault_goes_back():
    mock = MockTable()
    thread = mock.table.thread
    with ThreadPoolExecutor(1) as elsewhere:
        handed = [elsewhere.submit(thread.submit, work).result() for work in (thread.is_current, lambda: 1 / 0)]
    mock.wait(0.1)
    assert handed[0].result() is True and isinstance(handed[1].exception(), ZeroDivisionError)
