"""The tutorial's game, built from the page itself, in a copy of the project."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

PROJECT = Path(__file__).parents[2]


@pytest.fixture
def project(tmp_path):
    for package in ("device", "firmware", "hal", "tests"):
        shutil.copytree(PROJECT / package, tmp_path / package, ignore=shutil.ignore_patterns("*.zip"))
    for name, code in re.findall(r"(?s)```python\n# (\S+)\n(.*?)```", (PROJECT / "docs/tutorial.md").read_text()):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(code)
    edit(tmp_path / "firmware/games/__init__.py", "\n]", '"firmware.games.thief"]')
    return tmp_path


def edit(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


def python(project, *arguments):
    return subprocess.run([sys.executable, "-m", *arguments], cwd=project, capture_output=True, text=True, check=False)


@pytest.mark.slow
def test_the_game_plays_and_its_tests_pass_until_the_secret_is_leaked(project):
    played = python(project, "device", "demo", "thief", "--players", "5", "--json")
    assert json.loads(played.stdout)["thief"] in range(1, 6)
    assert "2 passed" in python(project, "pytest", "tests/firmware/test_thief.py").stdout

    edit(project / "firmware/games/thief/rules.py", 'msg("Peek at your role.")', "who(state.thief)")
    told = python(project, "pytest", "tests/firmware/test_thief.py").stdout
    assert "1 failed, 1 passed" in told and "FAILED tests/firmware/test_thief.py::test_an_onlooker" in told
