"""Makes the manual's pictures again: `.venv-all/bin/python -m tools.manual_pictures`. It needs Chromium.

The table's panel, the virtual table and the tutorial's game are not among them.
"""

import shutil
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

from tests.web.served_table import ServedTable, signed_in

IMAGES = Path(__file__).parents[1] / "docs" / "images"
GAP = 12
# Each picture is a row of the small screens that `letterbox screens` draws, by language and name.
ROWS = {
    "first-start": [f"en/menu-{name}" for name in ("language-de-es-fr-list-globe", "letterbox-list-envelope")],
    "playing": [
        "en/menu-letterbox-list-envelope",
        "en/ghost-letters-vote-reason",
        "en/ghost-letters-you-witness-secret",
    ],
    "tagging": ["en/menu-tagged-of", "en/menu-checked-of", "en/menu-missing"],
    "readers": ["en/menu-what-is-this-card", "en/menu-letterbox-list-envelope"],
    "languages": [f"{language}/take-the-box" for language in ("en", "de", "ru")],
    "ghost-letters": [f"en/ghost-letters-{name}" for name in ("you-murderer-secret", "letters-round", "the-truth")],
    "ghosts": [f"en/ghosts-{name}" for name in ("scene-list", "haunting", "turning-point")],
    "noises-at-night": [f"en/noises-at-night-{name}" for name in ("clues-timer", "guesses-timer", "the-final-count")],
    "werewolf": [f"en/werewolf-{name}" for name in ("you-seer-secret", "night", "vote")],
}


def side_by_side(files: list[Path]) -> Image.Image:
    screens = [Image.open(file).resize((256, 128), Image.Resampling.NEAREST) for file in files]
    row = Image.new("L", (len(screens) * (256 + 3 * GAP) - GAP, 128 + 2 * GAP), "white")
    for place, screen in enumerate(screens):
        left = place * (256 + 3 * GAP)
        row.paste("black", (left, 0, left + 256 + 2 * GAP, row.height))
        row.paste(screen, (left + GAP, GAP))
    return row


def small_screens(scratch: Path) -> None:
    for language in {name.split("/")[0] for names in ROWS.values() for name in names}:
        subprocess.run([sys.executable, "-m", "device", "screens", scratch / language, "--lang", language], check=True)
    for picture, names in ROWS.items():
        side_by_side([scratch / f"{name}.png" for name in names]).save(IMAGES / f"{picture}.png", optimize=True)


def pages(scratch: Path) -> None:
    with closing(ServedTable(scratch / "data", pods=6)) as served, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium-headless-shell"))
        page = browser.new_page(viewport={"width": 1100, "height": 620}, locale="en-US", reduced_motion="reduce")

        def take(path: str, picture: str) -> None:
            page.goto(served.url + path)
            page.wait_for_timeout(1500)
            page.screenshot(path=IMAGES / f"{picture}.png")

        signed_in(served, page)
        take("/host/cards?deck=ghost-letters/house", "card-desk")
        with served.table() as table:
            table.start("ghost-letters", 6).until("Talk · round 2")
        take("/host", "host-page")
        take("/screen", "shared-screen")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        small_screens(Path(folder))
        pages(Path(folder))
