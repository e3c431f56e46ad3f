"""The virtual table in real Chromium, against the real command."""

import json
import re
import subprocess
import sys
import time

import pytest
from playwright.sync_api import expect

from tests.command import succeeds

READ_PIXELS = (
    "canvas => canvas.getContext('2d').getImageData(0, 0, 128, 64).data.filter((v, i) => i % 4 == 3 && v).length"
)


@pytest.fixture
def sim(tmp_path, request):
    command = [
        sys.executable,
        "-m",
        "device",
        "sim",
        "--port",
        "0",
        "--data",
        tmp_path,
        "--hal",
        getattr(request, "param", "mock"),
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        yield re.search(r"http://127\.0\.0\.1:\d+/", process.stdout.readline())[0]
        process.terminate()
        assert process.communicate()[1] == "" and process.returncode == 0


def start(page, url, game, players):
    page.goto(url)
    page.locator(f"label:has([value={game}])").click()
    page.locator("#players").select_option(str(players))
    page.locator("#start").click()
    expect(page.locator("#title")).not_to_have_text("Welcome")


def follow_the_coach(page):
    """As a newcomer would: do what the line at the top says, by mouse."""
    page.locator("#quick").check()
    deadline = time.monotonic() + 240
    while page.locator("body").get_attribute("data-over") != "true":
        assert time.monotonic() < deadline, page.locator("#coach").inner_text()
        advice = page.locator("#coach").inner_text()
        panel = page.locator('[data-panel="0"]' if "the box" in advice else '[data-panel="1"]')
        if "click peek" in advice:
            panel.locator("[data-button=peek]").click()
        elif advice.startswith("Click a card"):
            page.evaluate("document.querySelector('#bottom [data-card]')?.click()")
        elif advice.startswith(("Your move", "Answer", "Choose")):
            panel.locator("[data-button=ok]").click()
        page.wait_for_timeout(70)


@pytest.mark.parametrize(("game", "players"), [("ghost-letters", 8), ("noises-at-night", 4)])
def test_one_person_plays_a_whole_game_against_demo_players(sim, new_page, tmp_path, game, players):
    page = new_page(viewport={"width": 1440, "height": 900})
    start(page, sim, game, players)
    follow_the_coach(page)
    record = json.loads(succeeds("history", "--json", "--data", tmp_path))
    assert (record["game"], record["players"]) == (game, players)
    expect(page.locator("#story")).to_contain_text("The roles" if game == "ghost-letters" else "The guesses")
    assert page.locator("canvas").count() == players + 1
    assert all(page.locator("canvas").nth(n).evaluate(READ_PIXELS) > 300 for n in range(players + 1))


@pytest.mark.parametrize("sim", ["twin"], indirect=True)
def test_the_boxs_own_menu_works_by_keyboard_and_touch_on_the_twin(sim, new_page):
    page = new_page(has_touch=True)
    page.goto(sim)
    page.get_by_role("button", name="Use the box's own menu").click()
    box = page.locator('[data-panel="0"]')

    def changes_the_screen(act):
        before = box.locator("canvas").evaluate("canvas => canvas.toDataURL()")
        act()
        page.wait_for_function("before => document.querySelector('#box canvas').toDataURL() !== before", arg=before)
        page.wait_for_timeout(150)

    page.wait_for_timeout(500)
    for key in ("ArrowRight", "Enter"):
        changes_the_screen(lambda key=key: page.keyboard.press(key))
    for _ in range(4):
        changes_the_screen(box.locator("[data-button=ok]").tap)
    expect(page.locator("#title")).to_contain_text("Noises at Night")
    expect(page.locator("#board")).to_contain_text("Bathroom")


@pytest.mark.needs("espeak-ng")
def test_ghosts_is_played_captioned_and_pulsed_with_the_screens_dark(sim, new_page):
    page = new_page()
    with page.expect_response(lambda response: "/sound/" in response.url and len(response.body()) > 30_000) as speech:
        start(page, sim, "ghosts", 4)
    assert speech.value.body().startswith(b"RIFF")
    expect(page.locator("#caption")).not_to_be_empty()
    page.locator('[data-panel="1"] [data-button=ok]').click()
    expect(page.locator('[data-seat="1"] .pulses span').first).to_be_visible()
    assert page.locator("#box canvas").evaluate(READ_PIXELS) == 0


def test_impossible_options_come_back_with_the_reason(sim, new_page):
    page = new_page()
    page.goto(sim)
    page.get_by_label("Hint at Murderer").check()
    page.locator("#start").click()
    expect(page.locator("#setup-error")).to_have_text("Hint at Murderer needs Characters too.")
