"""Role decks share one disguise, which reads from the deck what a viewer may know."""

import pytest
from msgspec.structs import replace

from firmware.api.text import who
from firmware.games.role_deck import board, knowledge, rules
from firmware.games.role_deck.paired_games import PAIRED_GAMES
from tests.english import CODES
from tests.role_decks import SPIES, WEREWOLF, made_up
from tests.rules import GAMES
from tests.secrecy.harness import ONLOOKER, Leak, check_table, check_views

OURS = [(name, role) for name in (WEREWOLF, SPIES) for role in (ONLOOKER, *(r.name for r in GAMES[name].deck.roles))]


def pair(game, players, seed, role=ONLOOKER, options=("untagged",)):
    setup = game.set_up(players, options, game.cards.made)
    onlookers = PAIRED_GAMES(game, setup, seed, ONLOOKER)
    dealt = [role.name for role in onlookers.first.state.roles]
    return PAIRED_GAMES(game, setup, seed, dealt.index(role) + 1) if role else onlookers


@pytest.mark.first_is_quick
@pytest.mark.parametrize(("name", "role"), OURS)
def test_our_decks_views(name, role):
    games = (pair(GAMES[name], 7 + seed % 6, seed, role, ["untagged"][: seed % 2]) for seed in range(12))
    assert sum(map(check_views, games)) > 200


@pytest.mark.parametrize(
    ("name", "role", "pods", "more"),
    [
        (WEREWOLF, ONLOOKER, 0, {}),
        (WEREWOLF, "Seer", 7, {"spoken": True}),
        (WEREWOLF, "Werewolf", 7, {"teach": True}),
        (WEREWOLF, "Doctor", 3, {"spoken": True}),
        (SPIES, "Lookout", 7, {}),
        *((WEREWOLF, "Villager", 7, {"language": code}) for code in CODES),
    ],
)
def test_our_decks_at_the_table(name, role, pods, more):
    assert check_table(pair(GAMES[name], 7, 3, role), pods, **more) > 10


def made_up_pairs(seeds):
    for seed in seeds:
        game = GAMES.game_of("any", deck := made_up(seed))
        players = deck.players[seed % 2]
        roles = [ONLOOKER, *(role.name for role in deck.counts(players))]
        yield pair(game, players, seed, roles[seed % len(roles)], ["untagged"][: seed % 3])


@pytest.mark.slow
def test_made_up_decks_views():
    compared = list(map(check_views, made_up_pairs(range(60))))
    assert sum(count > 5 for count in compared) > 45


def test_made_up_decks_at_the_table():
    pairs = enumerate(made_up_pairs(range(6)))
    assert sum(check_table(one, (12, 0)[n % 2], spoken=n % 3 == 0) for n, one in pairs) > 60


def test_secret_pages_are_as_many_for_every_seat_of_any_deck():
    for one in made_up_pairs(range(30)):
        for state, _ in one.trace[::5]:
            assert len({len(one.game.rules.view(state, seat).secrets) for seat in one.setup.seats}) == 1


def in_true_order(state, seat, honest=knowledge.seen_by):
    return tuple(sorted(honest(state, seat), key=lambda fact: state.role(fact[0]).name))


def with_the_sleeper(state, seat, honest=knowledge.seen_by):
    return (*honest(state, seat), *((at, "Spy") for at in state.setup.seats if state.role(at).name == "Sleeper"))


def naming_the_saved(state, step, then, honest=rules._closed):
    saved = [at for seat, at in getattr(step, "picks", ()) if state.role(seat).at_night == "protect" and not step.out]
    return replace(honest(state, step, then), news=tuple(map(who, saved)))


def living_learners(state):
    return any(state.role(seat).at_night.startswith("learn") for seat in state.living)


@pytest.mark.first_is_quick
@pytest.mark.parametrize(
    ("part", "name", "leaky", "games"),
    [
        (knowledge, "seen_by", with_the_sleeper, lambda: (pair(GAMES[SPIES], 7, n, "Lookout") for n in range(3))),
        (knowledge, "seen_by", in_true_order, lambda: made_up_pairs(range(120))),
        (
            board,
            "tally",
            lambda vote: who(*[s for s, at in vote.votes if not at]),
            lambda: made_up_pairs(range(120)),
        ),
        (rules, "_closed", naming_the_saved, lambda: (pair(GAMES[WEREWOLF], 9, n) for n in range(40))),
        (rules.GameState, "someone_learns", property(living_learners), lambda: made_up_pairs(range(120))),
    ],
)
def test_a_planted_leak_is_caught(monkeypatch, part, name, leaky, games):
    monkeypatch.setattr(part, name, leaky)
    with pytest.raises(Leak, match="views differ"):
        sum(map(check_views, games()))
