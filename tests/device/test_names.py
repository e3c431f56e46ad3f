"""Players by name."""

import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from device.activities.play import CarryOn
from device.core.name_menu import ClearNames, NameSeat
from device.core.players import Roster
from device.core.settings_menu import SwitchEyesFree
from device.demo.players import WIDEST_NAMES
from device.panels.draw import SECRET_LIT, draw
from device.panels.screens import Border, ListItem, ListScreen, TextScreen
from firmware.api.moves import TABLE
from hal.frames import lit
from hal.ports import BOX
from tests.command import refused, succeeds
from tests.mock_table import GHOSTS, LETTERS, NOISES, MockTable
from tests.rules import refusal

GUESTS = ("Ada", "Bob", "Cleo", "Дима", "Élodie", "Finn", "Gus", "Hana")


@pytest.mark.parametrize(
    ("game", "players", "options"), [(LETTERS, 8, ("characters",)), (NOISES, 4, ()), (GHOSTS, 5, ())]
)
@pytest.mark.parametrize("pods", [0, 8])
def test_named_guests_are_never_called_by_their_seats_on_a_screen_or_aloud(game, players, options, pods):
    table, seen = MockTable(pods).name(*GUESTS), set()
    table.do(SwitchEyesFree())
    table.pick(BOX, "Light on")
    table.table.watchers.append(lambda: seen.update(repr(table.screen(panel)) for panel in table.panels))
    table.start(game, players, *options).finish()
    table.press(BOX, *["next"] * 60)
    for words in (" ".join(seen), " ".join(table.said())):
        assert "Дима" in words and not re.findall(r".{20}[Ss]eats? \d.{20}", words)


@pytest.mark.slow
@pytest.mark.parametrize(("game", "players"), [(LETTERS, 8), (NOISES, 4), (GHOSTS, 4)])
def test_demo_tells_the_game_by_name_through_the_real_drivers_and_the_record_is_the_same(game, players):
    common = ("demo", game, "--players", players, "--seed", 3)
    names = ("--names", ",".join(GUESTS[:players]), "--hal", "twin")
    text = succeeds(*common, *names)
    assert all(name in text for name in GUESTS[:players]) and not re.search(r"[Ss]eats? \d", text)
    assert json.loads(succeeds(*common, *names, "--json")) == json.loads(succeeds(*common, "--json"))


def test_a_demo_leaves_unnamed_seats_their_numbers_and_the_boxs_roster_alone(tmp_path):
    MockTable(data=tmp_path).name("Zoe", "Yan").close()
    text = succeeds("demo", GHOSTS, "--names", " Ada ,,Cleo,", "--data", tmp_path)
    assert all(f"{name}'s ghost" in text for name in ("Ada", "Seat 2", "Cleo", "Seat 4"))
    assert MockTable(data=tmp_path).app.roster.names == ((1, "Zoe"), (2, "Yan"))


@pytest.mark.parametrize(
    ("names", "cause"),
    [("a,b,c,d,e", "5 names, for 4 players"), ("Ada,ADA", "ADA is taken"), ("x" * 17, "1 to 16 letters")],
)
def test_bad_names_for_a_demo_are_refused(names, cause):
    assert cause in refused("demo", GHOSTS, "--names", names)


@pytest.mark.parametrize("name", ["Ada", " aDA ", "Ａｄａ", "A\u200bda", "Seat 3"])
def test_a_name_that_is_taken_is_refused_however_it_is_spelt(name):
    roster = Roster(None)
    roster.rename({1: "Ada"})
    with refusal("is taken"):
        roster.rename({2: name})
    assert roster.names == ((1, "Ada"),)


def test_a_player_takes_their_name_phone_and_language_to_another_seat():
    roster = MockTable().name("Ada", "Ben", "Cy").app.roster
    roster.set_phone(3, "a digest")
    roster.set_language(3, "de")
    roster.move({1: 1, 3: 2})
    assert roster.names == ((1, "Ada"), (2, "Cy")) and roster.phones == {2: "a digest"}
    assert [roster.language_of(seat).code for seat in (1, 2, 3)] == ["en", "de", "en"]


def test_two_can_swap_seats_at_once():
    roster = Roster(None)
    roster.rename({1: "Ada", 2: "Bob"})
    roster.rename({1: "Bob", 2: "Ada"})
    assert roster.names == ((1, "Bob"), (2, "Ada"))


def test_the_box_offers_recent_names_that_are_free_and_starts_on_the_first_unnamed_seat():
    table = MockTable().name("Ada", "Bob")
    table.do(ClearNames())
    table.do(NameSeat(1, "Bob"))
    table.pick(BOX, "Names")
    table.press(BOX, "ok")
    assert [item.label for item in table.screen().items] == ["Ada", "No name"]
    table.press(BOX, "ok")
    table.start(NOISES, 2).wait(0.2)
    assert "Players 1 Bob, 2 Ada" in table.text()


def test_names_outlast_a_restart_and_a_rematch_but_not_the_group(tmp_path):
    MockTable(data=tmp_path).name(*GUESTS[:4]).start(GHOSTS, 4).close()
    table = MockTable(data=tmp_path)
    table.do(CarryOn())
    table.finish()
    assert len(table.start(NOISES, 4).finish()["scores"]) == len(table.app.roster.names) == 4
    table.wait(31 * 60)
    assert table.app.roster.names == () and set(table.app.roster.recent) == set(GUESTS[:4])


def test_a_name_given_in_mid_game_shows_at_once_and_changes_no_move():
    table = MockTable(4).start(LETTERS, 4).until("Talk")
    moves, (speaker,) = table.moves, table.session.view(TABLE).waiting
    assert f"{GUESTS[speaker - 1]} has the radio" in table.name(*GUESTS).text() and table.moves == moves


def test_long_names_that_begin_alike_stay_apart_and_one_that_cannot_be_drawn_goes_by_its_seat():
    table = MockTable().name("W" * 15 + "a", "W" * 15 + "b", "花子").start(LETTERS, 3)
    table.clear()
    labels = [item.label for item in table.screen().items]
    assert [label[:3] for label in labels] == ["1\xa0W", "2\xa0W", "Sea"] and not draw(table.screen()).clipped


@pytest.mark.parametrize(
    ("game", "players", "options"),
    [(LETTERS, 9, ("blackmailer",)), (LETTERS, 12, ("blackmailer", "characters")), (GHOSTS, 10, ("free-haunting",))],
)
@pytest.mark.parametrize("names", [WIDEST_NAMES, GUESTS])
def test_every_seats_secret_pages_are_whole_as_many_and_as_bright(game, players, options, names):
    table = MockTable(players).name(*names).start(game, players, *options).until("Talk" if game == LETTERS else "Scene")
    assert len({len(table.session.view(seat).secrets) for seat in range(1, players + 1)}) == 1
    for seat in range(1, players + 1):
        table.hold(seat, "peek")
        for _ in table.session.view(seat).secrets:
            drawn = draw(table.screen(seat))
            assert (drawn.clipped, lit(drawn.frame)) == (False, SECRET_LIT)
            table.press(seat, "next")


@settings(max_examples=150)
@given(
    words=st.lists(
        st.text("WШ@█i.| ", max_size=40) | st.sampled_from("WШi.|").map(lambda c: c * 80), min_size=5, max_size=8
    )
)
def test_no_words_at_all_change_a_secret_screens_glow(words):
    frame = Border(words[0], "12", words[1], "choose", True, True)
    for screen in (
        TextScreen(frame, tuple(words[2:]), "skull"),
        ListScreen(frame, words[2], tuple(map(ListItem, words[3:])), 0),
    ):
        assert lit(draw(screen).frame) == SECRET_LIT
