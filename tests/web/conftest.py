from contextlib import closing

import pytest

from tests.web.served_table import Laptop


@pytest.fixture
def laptop(tmp_path):
    with closing(Laptop(tmp_path)) as laptop:
        yield laptop
