"""The night on cardboard, read out by the box."""

import pytest

from firmware.api.moves import TABLE
from tests.mock_table import LETTERS
from tests.rules import Rules


def at_dusk(players, *options):
    game = Rules(LETTERS, players, "classic", *options)
    game.do(TABLE, "ghost", 1)
    return game.until("Night")


def night(game):
    game.ok()
    while script := game.view().script:
        yield game.view().lines[0], script.pause
        game.do(TABLE, script.id)


@pytest.mark.parametrize(
    ("players", "options", "woken"),
    [
        (4, (), ["Murderer"]),
        (7, (), ["Murderer", "Accomplices", "Witness"]),
        (10, ("blackmailer",), ["Murderer", "Accomplices", "Witness", "Expert", "Blackmailer"]),
    ],
)
def test_the_night_wakes_the_roles_in_the_set_and_no_others(players, options, woken):
    lines = [line for line, _ in night(at_dusk(players, *options))]
    roles = ["Murderer", "Accomplices", "Witness", "Expert", "Blackmailer"]
    assert [role for role in roles if role in " ".join(lines)] == woken
    assert "close your eyes" in lines[0] and lines[-1] == "Everyone: open your eyes."


def test_the_night_has_the_same_lines_and_pauses_if_the_murderer_may_be_missing():
    assert list(night(at_dusk(5, "discard-role"))) == list(night(at_dusk(5)))


def test_the_ghost_alone_tells_the_box_what_the_night_showed_and_nobody_else_is_told():
    game = at_dusk(7)
    list(night(game))
    assert game.view().waiting == (1,) and game.view(1).ask.secret
    game.do(1, "telling", 4)
    with game.refuses("another role"):
        game.do(1, "telling", 4)
    for values in ((2,), (7,), (1, 2, 3)):
        game.do(1, "telling", *values)
    assert "Murderer: Seat 4" in game.secrets(1) and not any(game.secrets(seat) for seat in range(2, 8))
    record = game.until("Vote").until("Case").record
    assert record["roles"] == ["ghost", "accomplice", "detective", "murderer", "detective", "detective", "witness"]
    assert all(not ballot["votes"] for ballot in record["ballots"])


def test_with_no_murderer_the_ghost_says_that_nobody_woke():
    game = at_dusk(4, "discard-role")
    list(night(game))
    game.do(1, "telling", "nobody")
    game.do(1, "telling", 4, 3, 2)
    assert game.state.true_clues == (4, 3, 2) and "murderer" not in game.state.roles


@pytest.mark.parametrize("options", [("classic",), ()])
def test_a_grid_that_is_laid_first_is_tapped_in_reading_order(options):
    game = Rules(LETTERS, 4, *options).until("Grid")
    if not options:
        game.do(TABLE, "reading-order")
    cards = game.setup.pack.of_kind("clue")[:12]
    for number, card in enumerate(cards):
        assert f"Next: {('Reason', 'Place', 'Means')[number // 4]} {number % 4 + 1}" in game.text
        game.tap(card.id)
    assert game.state.grid == (cards[:4], cards[4:8], cards[8:])


def test_in_free_talk_a_statement_is_made_once_on_a_phone_or_on_the_box():
    game = Rules(LETTERS, 4, "classic")
    game.do(TABLE, "ghost", 1)
    game.until("Talk")
    assert [bool(game.view(seat).ask) for seat in (1, 2, 3, 4)] == [False, True, True, True]
    game.do(2, "statement", "shown")
    game.do(TABLE, "statement", 3, "vanished")
    assert [bool(game.view(seat).ask) for seat in (2, 3, 4)] == [False, False, True]
    assert game.state.rounds[0].statements == ((2, True), (3, False))
