import re
from collections import Counter

import pytest

from device.locale.words import Surface, Words
from device.tools.bench.play import play_by_rules
from firmware.api.moves import TABLE
from tests.firmware.letters import RIGHT_ONE, RIGHT_TWO, TRUE, Letters
from tests.photos import picture_key

SEVEN, TEN, BLACKMAIL = "GMAWDDD", "GMAAWEDDDD", "GMAWBDDD"


def game_of(cast, *options):
    return Letters(cast, "untagged", *options, *["blackmailer"] * ("B" in cast))


def test_the_most_votes_win_even_without_a_majority():
    assert "Chosen: Reason 2" in game_of("GMDDD").to_vote().ballot(2, 2, 1, 3)


def test_under_strict_majority_half_is_not_enough():
    game = game_of("GMDDD", "strict-majority").to_vote()
    assert "Undecided" in game.ballot(2, 2, 1, 3)
    game.ok()
    assert "Chosen: Reason 2" in game.ballot(2, 2, 2, 3)


def test_a_shared_top_is_voted_once_more_on_all_options_and_then_fails():
    game = game_of("GMDDD").to_vote()
    assert "Vote once more" in game.ballot(1, 1, 2, 2)
    game.ok()
    assert "it has failed" in game.ballot(3, 3, 4, 4)
    game.ok()
    assert game.view().title == "Vote: Place"


def test_a_ballot_can_be_changed_until_the_last_is_in():
    game = game_of("GMDD").to_vote()
    game.do(2, "vote", 1)
    game.do(3, "vote", 2)
    game.do(2, "vote", 2)
    game.do(4, "vote", 3)
    assert "Chosen: Reason 2. Seats 2, 3 for 2 Seat 4 for 3" in game.text
    with game.refuses("Nothing for you to do"):
        game.do(2, "vote", 1)


def test_the_ghost_has_no_vote_and_nobody_abstains_or_names_themselves_or_the_ghost():
    game = game_of("GMDD").verdict(TRUE)
    for seat, values, reason in (
        (1, [2], "Nothing for you"),
        (2, [], "does not fit"),
        (2, [2], "yourself"),
        (2, [1], "Ghost cannot"),
    ):
        with game.refuses(reason):
            game.do(seat, "vote", *values)


def test_an_arrested_accomplice_is_shown_and_sits_out_and_a_second_gives_a_third_arrest():
    game = game_of(TEN).verdict(RIGHT_TWO)
    assert "Seat 3 is an Accomplice" in game.agree(3)
    assert game.view().waiting == (2, 4, 5, 6, 7, 8, 9, 10)
    with game.refuses("already under arrest"):
        game.do(2, "vote", 3)
    assert "Seat 4 is an Accomplice" in game.agree(4)
    assert "Undecided" in game.ballot(7, 7, 8, 8, 9, 10, 5)
    game.ok()
    assert "Seat 2 is arrested." in game.agree(2)
    assert game.view().title == "Solved!"


def test_any_other_arrest_shows_nothing_yet():
    assert game_of(SEVEN).verdict(TRUE).agree(4).startswith("Result: Arrest Seat 4 is arrested. Seats")


@pytest.mark.parametrize(
    ("clues", "arrest", "solved", "winners"),
    [
        (TRUE, 2, True, [1, 3, 4]),
        (TRUE, 3, True, [1, 3, 4]),
        (RIGHT_TWO, 2, True, [1, 3, 4]),
        (RIGHT_TWO, 3, False, [2]),
        (RIGHT_ONE, 2, False, [2]),
    ],
)
def test_solved_takes_three_clues_or_two_and_the_murderer(clues, arrest, solved, winners):
    record = game_of("GMDD").verdict(clues, arrest).record
    assert (record["solved"], record["winners"]) == (solved, winners)


@pytest.mark.parametrize(("clues", "winners"), [(TRUE, [1, 2, 3]), (RIGHT_TWO, [])])
def test_coop_has_no_arrest_and_needs_all_three(clues, winners):
    record = game_of("GDD").verdict(clues).record
    assert record["winners"] == winners
    assert [ballot["stage"] for ballot in record["ballots"]] == ["reason", "place", "means"]


@pytest.mark.parametrize(
    ("guess", "winners"),
    [
        ((5, "witness"), [2, 4]),
        ((6, "expert"), [2, 4]),
        ((5, "expert"), [1, 5, 6, 7, 8, 9, 10]),
        ((7, "witness"), [1, 5, 6, 7, 8, 9, 10]),
    ],
)
def test_the_murderer_may_still_win_with_the_free_accomplice_by_an_exact_guess(guess, winners):
    game = game_of(TEN).verdict(TRUE, 3, 2)
    assert "Seat 2 is the Murderer" in game.text and "Reason" not in game.text
    game.ok(2, *guess)
    assert game.record["winners"] == winners
    assert game.record["murderer_guess"] == {"seat": guess[0], "role": guess[1]}


def test_an_arrested_accomplice_shares_no_win():
    assert game_of(SEVEN).verdict(RIGHT_ONE, 5).record["winners"] == [2, 3]
    assert game_of(SEVEN).verdict(RIGHT_ONE, 3, 5).record["winners"] == [2]


def test_in_a_first_game_there_is_no_last_guess():
    assert game_of("GMADDDD", "first-game").verdict(TRUE, 2).record["winners"] == [1, 4, 5, 6, 7]


@pytest.mark.parametrize(("pointed", "named", "winners"), [(5, None, [2, 3]), (6, TRUE, [5]), (6, RIGHT_TWO, [2, 3])])
def test_the_blackmailer_wins_alone_only_if_missed_and_right(pointed, named, winners):
    game = game_of(BLACKMAIL).verdict(RIGHT_ONE, 6)
    game.ok(2, pointed)
    if named:
        game.ok(5, *named)
    assert (game.record["winners"], game.record["blackmailer_accused"]) == (winners, pointed)
    assert game.record["blackmailer_guess"] == (named and dict(zip(("reason", "place", "means"), named, strict=True)))


@pytest.mark.parametrize(("guess", "winners"), [(6, [1, 4, 6, 7, 8]), (4, [2, 3])])
def test_the_blackmailer_never_wins_a_solved_case(guess, winners):
    game = game_of(BLACKMAIL).verdict(TRUE, 2)
    game.ok(2, guess, "witness")
    assert game.record["winners"] == winners


@pytest.mark.parametrize(
    ("cast", "arrest", "winners"),
    [("GDDD", 1, [1, 2, 3, 4]), ("GDDD", 2, []), ("GMDD", 1, [2]), ("GMDD", 2, [1, 3, 4])],
)
def test_naming_the_ghost_says_that_there_is_no_murderer(cast, arrest, winners):
    assert game_of(cast, "discard-role").verdict(RIGHT_TWO, arrest).record["winners"] == winners


def test_a_vote_by_hand_is_entered_on_the_box():
    game = game_of(SEVEN).to_vote("hands")
    for outcome in ("undecided", 1, 2, 4, 3, 2):
        assert game.view(4).ask is None
        game.ok(TABLE, outcome)
        game.ok()
    game.ok(2, 5, "witness")
    assert game.record["winners"] == [1, 4, 5, 6, 7]
    assert [(ballot["votes"], ballot["outcome"]) for ballot in game.record["ballots"]] == [
        ({}, n) for n in (None, 1, 2, 4, 3, 2)
    ]


@pytest.mark.parametrize(
    ("arrest", "line"), [(2, "The Murderer is arrested, but too few clues are right."), (3, "The Murderer escapes.")]
)
def test_an_arrested_murderer_is_not_said_to_escape(arrest, line):
    assert line in game_of("GMDD").verdict(RIGHT_ONE, arrest).view().lines


def pages_of(game):
    return {page.title: page.lines for page in game.view().pages}


def test_the_closest_vote_has_every_ballot_of_a_three_way_tie():
    game = game_of("GMDD").to_vote()
    game.ballot(1, 2, 3)
    game.ok()
    for choice in (*TRUE, 2):
        game.agree(choice)
    assert pages_of(game)["The closest vote"][1:] == tuple(f"Seat {n + 1} for Reason {n}" for n in (1, 2, 3))


def test_a_culprits_letters_are_counted_over_every_round_even_where_one_is_not_known():
    game = Letters("GMDD").first_letters()
    first, *_ = game.post(None, None, None, None)
    game.do(TABLE, "radio", 2)
    game.do(TABLE, "order", "unsure")
    game.until("Hints").do(1, "hints", game.card(first).id)
    rounds = len(game.until("Case").record["rounds"])
    (line,) = pages_of(game)["The culprits' letters"]
    assert line.endswith(f" of {rounds} shown. Not known: 1.")


def test_photographed_hints_have_the_same_numbers_in_the_story_as_on_the_board():
    game = game_of("GMDD")
    while game.record is None:
        for photo in game.view().to_photograph:
            if photo.key != "grid" and photo.key not in dict(game.state.photos):
                game.do(TABLE, "photo", photo.key, *[picture_key(0)] * len(photo.cards))
        game.play(game.dry_run.demo_move())
    whole = Words(Surface.WHOLE)
    story = " ".join(whole(line) for page in game.dry_run.view().pages for line in page.lines)
    numbers = list(map(int, re.findall(r"Hint (\d+)", story)))
    assert len(numbers) > 4 and numbers == list(range(numbers[0], len(game.state.hints()) + 1))


def test_the_epilogue_tells_everything():
    game = Letters("GMDD").first_letters()
    cards = game.post(3, 1, 2, 4)
    game.ok()
    game.do(1, "hints", game.card(cards[0]).id)
    game.ok()
    game.do(TABLE, "end-of-talk")
    game.until("The vote").ok(TABLE, "ballots")
    for choice in (*RIGHT_TWO, 2):
        game.agree(choice)
    pages = {page.title: page.lines for page in game.view().pages}
    lead = [page.title for page in game.view().pages if page.lead]
    assert lead == list(pages)[:5] and lead[:2] == ["The roles", "The truth"]
    assert pages["The roles"] == ("Murderer: Seat 2",)
    assert pages["The truth"][2] == f"Means 3: {game.state.grid[2][2].name}. The table chose 4."
    assert pages["The arrest"] == ("Seat 2 (Murderer) is arrested.", "Named the Murderer: Seats 3, 4")
    assert pages["Shown, round 1"] == (f"Seat 3 (Detective): {cards[0]}",)
    assert pages["Vanished, round 1"][1:] == (f"Seat 2 (Murderer): {cards[2]}", f"Seat 4 (Detective): {cards[3]}")
    assert pages["First hunches"] == ("Reason: Nobody", "Place: Seats 1, 3, 4", "Means: Nobody")
    assert pages["Votes: Arrest"] == ("Seats 3, 4 for seat 2", "Seat 2 for seat 3")
    assert game.story(game.card(cards[2]))[1] == "Seat 2 (Murderer), round 1. It vanished."
    assert game.story(game.state.grid[0][0])[1] == "Reason 1: a true clue."


@pytest.mark.slow
def test_a_few_hundred_demo_games_reach_each_ending():
    endings = Counter()
    for players, options in ((8, ("blackmailer",)), (4, ("discard-role",))):
        for seed in range(120):
            record = play_by_rules("ghost-letters", players, options, seed)
            endings[record["ending"]] += 1
            endings["blackmailer found"] += (
                record["blackmailer_accused"] is not None and not record["blackmailer_guess"]
            )
            endings["no murderer, solved"] += record["solved"] and "murderer" not in record["roles"]
    assert set(+endings) == {
        "solved",
        "silenced",
        "unsolved",
        "blackmail",
        "cold",
        "blackmailer found",
        "no murderer, solved",
    }
