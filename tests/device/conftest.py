import pytest

from tests.command import refused, succeeds
from tests.mock_table import LETTERS


@pytest.fixture
def cards(tmp_path):
    class Cards:
        def where(self, pack="mine", game=LETTERS, data="data"):
            return "--game", game, "--pack", pack, "--data", tmp_path / data

        def file(self, content):
            (tmp_path / "list.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
            return tmp_path / "list.csv"

        def load(self, content, **where):
            return succeeds("cards", "import", self.file(content), *self.where(**where))

        def refuses(self, content, **where):
            return refused("cards", "import", self.file(content), *self.where(**where))

        def export(self, **where):
            return succeeds("cards", "export", *self.where(**where))

    return Cards()
