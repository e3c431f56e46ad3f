import pytest

from device.tools.bench.play import play_by_rules
from firmware.api.moves import TABLE
from tests.firmware.letters import Letters


@pytest.mark.parametrize(("players", "rounds"), [(2, 5), (4, 5), (5, 4), (7, 4), (8, 3), (10, 3), (11, 2), (12, 2)])
def test_rounds_and_letters_by_player_count(players, rounds):
    record = play_by_rules("ghost-letters", players, (), 0)
    assert [len(past["letters"]) for past in record["rounds"]] == [4 if players == 2 else players] * rounds


@pytest.mark.parametrize(
    ("senders", "radio"),
    [((3, 1, 2, 4), 3), ((1, 4, None, None), 4), ((None, 2, 3, 4), 2), ((None, 1, 3, 4), 2), ((1, None, 2, 3), 4)],
)
def test_the_first_to_post_but_the_ghost_takes_the_radio(senders, radio):
    game = Letters("GMDD").first_letters()
    game.post(*senders)
    if game.text.startswith("Order"):
        game.ok(TABLE, "unsure")
    assert f"Seat {radio} has the radio" in game.text


def test_the_box_asks_when_the_radio_is_in_doubt():
    game = Letters("GMDD").first_letters()
    game.post(None, 2, None, 4)
    assert [choice.key for choice in game.view().ask.choices] == ["2", "3"]
    game.ok(TABLE, 3)
    assert "Seat 3 has the radio" in game.text


def test_with_two_players_the_radio_is_never_in_doubt():
    game = Letters("GD").first_letters()
    game.post(None, None, None, None)
    assert "Seat 2 has the radio" in game.text


def test_a_letter_cannot_be_on_the_grid_or_posted_twice_or_one_too_many():
    game = Letters("GMDD").first_letters()
    with game.refuses("already on the grid"):
        game.tap(game.state.grid[1][1].name)
    (card,) = game.post(2)
    with game.refuses("already posted"):
        game.tap(card)
    with game.refuses("Nothing for you to do"):
        game.do(2, "signature")
    for card in game.spare()[:3]:
        game.tap(card)
    with game.refuses("All the letters are in"):
        game.tap(game.spare()[5])


def reading():
    game = Letters("GMDD").first_letters()
    cards = game.post(3, 1, 2, 4)
    game.ok()
    return game, cards


@pytest.mark.parametrize("count", [0, 2, 4])
def test_hints_are_announced_together_and_sorted_by_name(count):
    game, cards = reading()
    assert [choice.label for choice in game.view(1).ask.choices] == sorted(cards)
    game.do(1, "hints", *(game.card(card).id for card in cards[:count]))
    assert game.view().lines[0] == (", ".join(sorted(cards[:count])) or "Nothing is shown") + "."
    assert "discard one" in game.view().lines[1]


def test_the_ghost_may_tap_the_hints_instead():
    game, cards = reading()
    game.tap(cards[1])
    assert cards[1] not in game.text and "1 tapped" in game.text
    with game.refuses("already chosen"):
        game.tap(cards[1])
    with game.refuses("not one of this round's letters"):
        game.tap(game.spare()[0])
    game.ok()
    assert [card.name for card in game.state.hints()] == [cards[1]]


def test_only_the_ghost_can_look_up_what_vanished():
    game, cards = reading()
    game.do(1, "hints")
    assert all(card in repr(game.view(1).actions) for card in cards)
    assert not any(repr(card) in repr(game.view(seat)) for card in cards for seat in (TABLE, 2, 3, 4))


def test_the_radio_goes_once_round_clockwise_and_skips_the_ghost():
    game, _ = reading()
    game.do(1, "hints")
    game.ok()
    speakers = []
    while game.view().title.startswith("Talk"):
        speakers += game.view().waiting
        game.ok(speakers[-1], "pass")
    assert speakers == [3, 4, 2]
    assert game.view().title == "Letters · round 2/5"


def test_a_letter_with_a_dead_tag_can_be_posted_and_shown():
    game = Letters("GMDD").first_letters()
    game.do(2, "letter")
    game.post(1, 3, 4)
    game.ok()
    (unread,) = (choice.key for choice in game.view(1).ask.choices if choice.label == "Unread card")
    game.do(1, "hints", unread)
    assert game.until("Case").record["rounds"][0]["letters"][0] == {"seat": 2, "card": None, "shown": True}


def test_a_letter_that_would_not_read_is_taken_when_the_ghost_taps_it():
    game = Letters("GMDD").first_letters()
    game.do(2, "letter")
    game.post(1, 3, 4)
    game.ok()
    stray, another = game.spare()[:2]
    game.tap(stray)
    with game.refuses("not one of this round's letters"):
        game.tap(another)
    game.ok()
    assert game.until("Case").record["rounds"][0]["letters"][0] == {"seat": 2, "card": stray, "shown": True}


def test_the_box_reminds_the_table_of_hands_and_silence():
    game = Letters("GMDD").night().until("First hint")
    assert "Hands stay secret" in game.text
    game.tap(game.spare()[0])
    assert "Ghost: draw another card. Say nothing of your letter until the talk." in game.text


def test_untagged_letters_are_counted_and_no_sender_is_made_up():
    game = Letters("GMDD", "untagged").first_letters()
    game.do(3, "letter")
    game.do(TABLE, "post")
    game.ok()
    with game.refuses("from 0 to 4"):
        game.do(1, "hints", 5)
    game.do(1, "hints", 1)
    first = game.until("Case").record["rounds"][0]
    assert first["radio"] == 3
    assert first["letters"] == [{"seat": None, "card": None, "shown": shown} for shown in (True, False, False, False)]
