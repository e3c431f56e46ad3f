"""Installed as a user would, outside the checkout."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

PROJECT = Path(__file__).parents[1]


def run(*command, cwd):
    return subprocess.check_output(command, cwd=cwd, text=True)


@pytest.mark.needs("git")
@pytest.mark.parametrize("way", ["wheel", "git"])
def test_it_plays_from_a_built_wheel_and_from_a_git_url(tmp_path, way):
    source = tmp_path / "source"
    shutil.copytree(PROJECT, source, ignore=shutil.ignore_patterns(".*", "__pycache__", "build", "tests"))
    if way == "wheel":
        run(sys.executable, "-m", "build", "--installer", "uv", "--outdir", tmp_path, cwd=source)
        (what,) = tmp_path.glob("*.whl")
    else:
        for command in ("init -q", "add .", "-c user.name=Test -c user.email=test@example.invalid commit -qm Test"):
            run("git", *command.split(), cwd=source)
        what = f"letterbox @ git+{source.as_uri()}"
    uv = (sys.executable, "-m", "uv", "--no-config", "--quiet")
    run(*uv, "venv", "--python", sys.executable, "venv", cwd=tmp_path)
    run(*uv, "pip", "install", "--python", "venv", "-c", PROJECT / "constraints.txt", what, cwd=tmp_path)
    letterbox = tmp_path / "venv/bin/letterbox"
    assert "True means" in run(letterbox, "demo", "ghost-letters", cwd=tmp_path)
    twin = subprocess.run([letterbox, "demo", "ghosts", "--hal", "twin"], capture_output=True, text=True, cwd=tmp_path)
    assert twin.returncode == 2 and "pip install '.[twin]'" in twin.stderr
    (web,) = tmp_path.glob("venv/lib/*/site-packages/device/web")
    assert (web / "static/sim.html").exists() and (web / "templates/host.html").exists()


def test_every_link_in_the_docs_leads_somewhere():
    pages = [PROJECT / "README.md", *PROJECT.glob("docs/*.md"), *PROJECT.glob("hardware/*.md")]
    links = [(page, link) for page in pages for link in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())]
    assert len(links) > 20 and [(page.name, link) for page, link in links if not (page.parent / link).exists()] == []
