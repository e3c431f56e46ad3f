"""The unit tests of the pages' scripts, which are beside this file. They need Node 20 or later, and no package."""

import subprocess
from pathlib import Path

import pytest


@pytest.mark.needs("node")
@pytest.mark.parametrize("file", sorted(Path(__file__).parent.glob("*.test.mjs")), ids=lambda file: file.name)
def test_in_node(file):
    done = subprocess.run(["node", "--test", file], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout
