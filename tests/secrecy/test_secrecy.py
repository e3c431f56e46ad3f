import logging
from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from device.activities.play import CarryOn, Pause
from device.core.settings_menu import SetVolume, SwitchLight
from device.core.table import Table
from device.demo.players import WIDEST_NAMES
from device.panels.draw import SECRET_LIT, draw
from device.sound.feedback import Feedback
from device.storage.library import Tagged
from device.tools.bench.play import brightness_spread
from firmware.api.moves import TABLE
from firmware.api.packs import Card
from firmware.api.text import Verbatim, listed, who
from firmware.games.ghost_letters import state as letters
from hal.frames import lit
from tests.english import CODES
from tests.mock_table import GHOSTS, LETTERS, NOISES, MockTable
from tests.rules import GAMES, Rules, plant
from tests.secrecy.harness import ONLOOKER, Leak, check_table, check_views, paired_games_for

ROLES = ["ghost", "murderer", "accomplice", "witness", "expert", "blackmailer", "detective", ONLOOKER]
EVERYTHING = ("blackmailer", "characters", "hint-murderer")
seeds = st.integers(0, 2**32)


letters_pair, noises_pair, ghosts_pair = (partial(paired_games_for, game) for game in (LETTERS, NOISES, GHOSTS))


@pytest.mark.parametrize("game", GAMES)
def test_every_game_brings_a_disguise_and_passes_with_it(game):
    assert check_table(paired_games_for(game, GAMES[game].entry.usual, (), 2, ONLOOKER), pods=1) > 5


@pytest.mark.first_is_quick
@pytest.mark.parametrize("role", ROLES)
@settings(max_examples=5)
@given(seed=seeds, players=st.integers(10, 12), extra=st.sampled_from([(), ("untagged",), ("strict-majority",)]))
def test_ghost_letters_views(role, seed, players, extra):
    assert check_views(letters_pair(players, (*EVERYTHING, *extra), seed, role)) > 30


@pytest.mark.first_is_quick
@pytest.mark.parametrize("role", ["ghost", "murderer", "detective", ONLOOKER])
@settings(max_examples=8)
@given(seed=seeds, players=st.integers(4, 6))
def test_nothing_looks_different_without_a_murderer(role, seed, players):
    assert check_views(letters_pair(players, ("discard-role",), seed, role)) > 30


@pytest.mark.first_is_quick
@pytest.mark.parametrize("role", ROLES)
def test_ghost_letters_at_the_table(role):
    assert check_table(letters_pair(11, EVERYTHING, len(role or ""), role), pods=11) > 50


@pytest.mark.first_is_quick
@pytest.mark.parametrize(
    ("players", "options", "role", "pods", "spoken"),
    [
        (7, (), ONLOOKER, 0, False),
        (7, (), "witness", 0, False),
        (5, ("discard-role",), ONLOOKER, 2, False),
        (3, ("characters",), "detective", 3, False),
        (7, ("untagged",), "detective", 7, False),
        (7, ("characters",), ONLOOKER, 4, True),
        (7, (), "accomplice", 7, True),
    ],
)
def test_ghost_letters_with_the_passed_box_and_aloud(players, options, role, pods, spoken):
    assert check_table(letters_pair(players, options, 1, role), pods, spoken=spoken) > 30


@settings(max_examples=25)
@given(
    seed=seeds, players=st.integers(2, 4), viewer=st.integers(0, 2), options=st.sampled_from([(), (), ("untagged",)])
)
def test_noises_at_night_views(seed, players, viewer, options):
    assert check_views(noises_pair(players, options, seed, viewer)) > 15


@pytest.mark.parametrize(
    ("viewer", "pods", "spoken"),
    [(ONLOOKER, 4, False), (ONLOOKER, 0, False), (2, 4, False), (3, 0, False), (1, 4, True)],
)
def test_noises_at_night_at_the_table(viewer, pods, spoken):
    assert check_table(noises_pair(4, (), viewer + pods, viewer), pods, spoken=spoken) > 50


@settings(max_examples=25)
@given(
    seed=seeds,
    players=st.integers(4, 10),
    viewer=st.integers(0, 4),
    options=st.sets(st.sampled_from(["no-touch", "free-haunting"])),
)
def test_ghosts_views(seed, players, viewer, options):
    assert check_views(ghosts_pair(players, options, seed, viewer)) > 5


@pytest.mark.parametrize(("viewer", "pods"), [(ONLOOKER, 5), (ONLOOKER, 0), (2, 5), (4, 2)])
@pytest.mark.parametrize("options", [(), ("no-touch", "free-haunting")])
def test_ghosts_at_the_table(viewer, pods, options):
    assert check_table(ghosts_pair(5, options, 3, viewer), pods) > 10


@pytest.mark.parametrize(
    ("game", "players", "options", "viewer"),
    [(LETTERS, 5, ("discard-role", "short"), "detective"), (NOISES, 3, (), 2), (GHOSTS, 4, ("no-touch",), 2)],
)
def test_lessons_at_the_table(game, players, options, viewer):
    assert check_table(paired_games_for(game, players, options, 1, viewer), players, teach=True) > 10


@pytest.mark.first_is_quick
@pytest.mark.parametrize("language", CODES)
@pytest.mark.parametrize(
    ("game", "players", "options", "viewer"),
    [(LETTERS, 5, ("short",), "detective"), (NOISES, 2, (), 2), (GHOSTS, 4, ("no-touch",), 2)],
)
def test_every_language_at_the_table(game, players, options, viewer, language):
    assert check_table(paired_games_for(game, players, options, 1, viewer), players, language=language) > 10


@pytest.mark.parametrize("language", CODES)
def test_in_every_language_each_role_presses_as_often_through_pages_that_are_as_bright(language):
    table = MockTable(12, language=language).name(*WIDEST_NAMES).start(LETTERS, 12, *EVERYTHING, "short")
    for title in ("Night", "Talk"):
        table.players.play_on(until=lambda title=title: table.session.view(TABLE).known.phase == title)
        looks = set()
        for seat in range(1, 13):
            table.clear(seat)
            table.hold(seat, "peek")
            pages = []
            for _ in table.session.view(seat).secrets:
                pages.append((table.screen(seat).frame.hint, lit(draw(table.screen(seat)).frame)))
                table.press(seat, "next")
            table.let_go(seat, "peek")
            looks.add(tuple(pages))
        assert len(looks) == 1 and {glow for _, glow in looks.pop()} == {SECRET_LIT}


def test_secret_pages_are_as_many_and_as_bright_for_every_role():
    game = Rules("ghost-letters", 12, *EVERYTHING)
    for title in ("Night", "Letters", "Vote"):
        assert len({len(game.until(title).view(seat).secrets) for seat in range(1, 13)}) == 1
    assert brightness_spread(12, EVERYTHING, 0) <= 0.15


def test_the_sender_in_the_ghosts_list_is_caught(monkeypatch):
    honest = GAMES[LETTERS].rules.view

    def view(state, viewer):
        seen = honest(state, viewer)
        if isinstance(state.phase, letters.Hints) and viewer == state.ghost:
            senders = {letter.card.id: letter.signer for letter in state.phase.round.letters}
            choices = tuple(
                replace(choice, label=listed((choice.label, who(senders[choice.key])))) for choice in seen.ask.choices
            )
            return replace(seen, ask=replace(seen.ask, choices=choices))
        return seen

    plant(monkeypatch, LETTERS, view=view)
    with pytest.raises(Leak, match="views differ"):
        check_table(letters_pair(5, (), 1, "ghost"), 5)


def test_a_night_that_ends_when_the_murderer_confirms_is_caught(monkeypatch):
    honest = GAMES[LETTERS].rules.apply

    def apply(state, move):
        if isinstance(state.phase, letters.Night) and state.roles[move.seat - 1] == "murderer":
            state = replace(state, picks=tuple(picks or (1, 1, 1) for picks in state.picks))
        return honest(state, move)

    plant(monkeypatch, LETTERS, apply=apply)
    with pytest.raises(Leak, match="views differ"):
        check_table(letters_pair(7, (), 1, ONLOOKER), 7)


@pytest.mark.parametrize(
    ("sense", "betray"),
    [
        ("sounds", lambda table: table._presenter.feedback._narrator.cue("time is up")),
        ("buzzes", lambda table: table._presenter.feedback._motors.buzz(1, (0.3,))),
        ("logs", lambda table: logging.getLogger("device").warning("a pick")),
    ],
)
def test_a_role_specific_beep_buzz_or_log_line_is_caught(monkeypatch, sense, betray):
    honest = Table.submit

    def submit(table, offer, values, panel):
        if offer.prompt.id == "pick" and table.session.state.roles[offer.seat - 1] == "murderer":
            betray(table)
        return honest(table, offer, values, panel)

    monkeypatch.setattr(Table, "submit", submit)
    with pytest.raises(Leak, match=f"{sense} differ"):
        check_table(letters_pair(7, (), 1, ONLOOKER), 7)


def test_a_secret_left_on_show_is_caught(monkeypatch):
    monkeypatch.setattr("device.panels.panel.Panel.release", lambda panel, button, now: None)
    with pytest.raises(Leak, match="pixels differ"):
        check_table(letters_pair(7, (), 1, ONLOOKER), 7)


def test_a_secret_said_aloud_is_caught(monkeypatch):
    def pass_on(feedback, panel, feel):
        feedback.say((Verbatim(str(feel.counts)),))

    monkeypatch.setattr(Feedback, "pass_on", pass_on)
    with pytest.raises(Leak, match="sounds differ"):
        check_table(letters_pair(7, (), 1, ONLOOKER), 7, spoken=True)


@pytest.mark.parametrize("game", [LETTERS, NOISES])
def test_a_card_from_a_second_copy_is_taken_whether_or_not_its_twin_is_hidden_on_the_table(game):
    table = MockTable(4, seed=1).start(game, 4)

    def hidden():
        state = table.session.state
        if game == LETTERS:
            return [letter.card for past in state.rounds for letter in past.letters if not letter.shown]
        return [laid.card for room in state.rooms for laid in room.column if not laid.face_up]

    table.players.play_on(until=lambda: hidden() and table.session.view(TABLE).tap)
    table.store.library.bind(b"\x04second", Tagged(game, "house", hidden()[0].id, 2))
    moves = table.moves
    table.tap(hidden()[0].id)
    assert "already" in table.text() and table.moves == moves
    table.tap(b"\x04second")
    assert len(table.moves) == len(moves) + 1


def test_taking_a_twin_for_the_card_itself_is_caught(monkeypatch):
    monkeypatch.setattr(Card, "key", property(lambda card: card.id))
    for pair in (letters_pair(7, (), 1, ONLOOKER), noises_pair(4, (), 3, ONLOOKER)):
        with pytest.raises(Leak, match="refusals differ"):
            check_views(pair)


def test_nothing_but_a_move_plays_the_partners_touches():
    table = MockTable(4, seed=2).start(GHOSTS, 4, "no-touch")
    table.players.play_on(until=lambda: any(table.session.view(seat).felt for seat in range(1, 5)))
    partner = next(seat for seat in range(1, 5) if table.session.view(seat).felt)
    assert table.hardware.felt(partner)
    for actions in ([CarryOn()], [Pause(), CarryOn()], [SetVolume(3)], [SwitchLight()]):  # the first is "Abandon", "No"
        for action in actions:
            table.do(action)
        assert table.hardware.felt(partner) == []


def test_peek_held_at_the_end_of_a_game_shows_nothing_of_the_next():
    table = MockTable(4).start(LETTERS, 4, "untagged").until("Letters")
    table.hold(2, "peek")
    assert "You:" in table.text(2)
    table.start(LETTERS, 4, "untagged")
    assert "You:" not in table.text(2)
