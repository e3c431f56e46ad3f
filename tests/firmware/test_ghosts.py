from itertools import product

import pytest

from firmware.api.moves import TABLE
from firmware.games.ghosts.characters import CAST
from firmware.games.ghosts.rules import is_possible
from tests.rules import Rules


def city(players=4, *options):
    game = Rules("ghosts", players, *options)
    for seat in game.setup.seats:
        game.ok(seat, list(CAST)[seat - 1])
    for seat in game.setup.seats:
        game.ok(seat, "atone", *["ruin"] * (players - 1 if "free-haunting" in options else 1))
    return game


def scene(game, seats, totals):
    game.do(TABLE, "scene", *seats)
    game.ok()
    for seat, total in zip(seats, totals, strict=True):
        game.ok(seat, total)
    return game.text


def ended(game):
    game.do(TABLE, "ending")
    return game.record


def test_a_character_can_be_taken_once():
    game = Rules("ghosts", 4)
    game.ok(1, "general")
    with game.refuses("The General is already taken"):
        game.ok(2, "general")


def test_a_ghost_has_designs_on_the_seat_to_its_right():
    aims = ended(city())["aims"]
    assert [aim["feelings"] for aim in aims] == [{"4": "ruin"}, {"1": "ruin"}, {"2": "ruin"}, {"3": "ruin"}]


def test_under_free_haunting_it_has_feelings_about_all_the_others():
    assert ended(city(4, "free-haunting"))["aims"][1]["feelings"] == dict.fromkeys("134", "ruin")


def test_a_scene_needs_two_characters():
    game = city()
    with game.refuses("two different characters"):
        game.do(3, "scene", 2, 2)


@pytest.mark.parametrize("ghosts", range(2, 9))
def test_the_possible_totals_are_the_sums_of_touches(ghosts):
    sums = {sum(touches) for touches in product((0, 1, 3), repeat=ghosts)}
    assert {total for total in range(30) if is_possible(total, ghosts)} == sums


def test_with_four_players_five_is_refused():
    game = city()
    with game.refuses("2 ghosts cannot make 5"):
        scene(game, (1, 2), (5, 0))
    assert game.view().waiting == (1,)


def test_the_higher_total_wins_and_the_winner_pays():
    game = city()
    assert "The General wins, and pays one vigor" in scene(game, (1, 2), (3, 4))
    record = ended(game)
    assert (record["scenes"], record["vigor"]) == ([{"seats": [1, 2], "totals": [3, 4], "winner": 2}], [5, 4, 5, 5])


def test_on_a_tie_nobody_pays_and_the_table_may_compare_again():
    game = city()
    assert "A tie" in scene(game, (1, 2), (3, 3))
    game.ok(TABLE, "close")
    scene(game, (3, 4), (1, 1))
    game.ok(TABLE, "again")
    game.ok()
    game.ok(3, 2)
    game.ok(4, 1)
    assert [(past["totals"], past["winner"]) for past in ended(game)["scenes"]] == [([3, 3], None), ([2, 1], 3)]


def test_a_tie_is_part_of_the_story_even_if_the_story_ends_there():
    game = city()
    for _ in range(4):
        scene(game, (1, 2), (1, 0))
    assert "A tie" in scene(game, (1, 2), (3, 3))  # with one vigor left, nobody is a puppet yet
    assert [past["winner"] for past in ended(game)["scenes"]] == [1, 1, 1, 1, None]


def test_only_the_table_ends_the_story():
    with (game := city()).refuses("Nothing for you"):
        game.do(2, "ending")


def test_a_scene_is_dropped_when_someone_leaves():
    game = city(5)
    game.do(TABLE, "scene", 1, 2)
    game.do(TABLE, "leaving", 2)
    assert game.text.startswith("Scene 1 Seat 2 has left.")
    game.do(TABLE, "scene", 1, 3)
    assert game.view().news == ()


def drain(game, *seats):
    for seat in seats:
        for _ in range(5):
            text = scene(game, (seat, 4), (1, 0))
    return text


def test_a_puppet_loses_whatever_the_totals_and_two_puppets_draw():
    game = city()
    assert "is now a puppet" in drain(game, 1, 2)
    assert "The Dimber-Damber wins" in scene(game, (1, 3), (6, 0))
    assert "nobody wins" in scene(game, (1, 2), (6, 0))
    assert ended(game)["vigor"] == [0, 0, 4, 5]


def test_the_end_is_suggested_once_at_most_one_has_vigor_but_never_forced():
    game = city()
    drain(game, 1, 2)
    assert game.view().ask.id == "scene"
    drain(game, 3)
    assert game.view().ask.id == "ending"
    assert "The Anchorite wins" in scene(game, (3, 4), (0, 0))


def test_without_touch_everyone_outside_the_scene_haunts_and_partners_feel_it():
    game = city(5, "no-touch")
    game.do(TABLE, "scene", 2, 4)
    game.ok()
    assert game.view().waiting == (1, 3, 5)
    game.ok(1, "influence", "nothing")
    game.ok(3, "dominate", "nothing")
    assert game.view(2).felt == ()
    game.ok(5, "influence", "influence")
    assert [game.view(seat).felt for seat in (1, 2, 4)] == [(), ("throb", "pulse", "pulse"), ("pulse",)]
    assert game.view().revealed == "The ghosts have been felt."
    game.ok()
    assert game.view().revealed == "The totals are told."
    assert ended(game)["scenes"] == [{"seats": [2, 4], "totals": [5, 1], "winner": 2}] and not game.view().revealed


def test_the_epilogue_tells_the_aims_and_the_scenes():
    game = city()
    scene(game, (1, 2), (3, 4))
    assert "atone" not in repr(game.view())
    ended(game)
    pages = game.view().pages
    assert pages[0].lines[0] == "It wished to atone, and to ruin the Anchorite."
    assert pages[-1].lines == ("Old Monarch 3, General 4.", "The General won.")
