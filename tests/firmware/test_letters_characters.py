import pytest

from firmware.api.moves import TABLE
from tests.firmware.letters import Letters
from tests.rules import house_pack

CHARACTERS = house_pack("ghost-letters").of_kind("character")
ABILITIES = {side.name: (number, at) for number, card in enumerate(CHARACTERS) for at, side in enumerate(card.effects)}


def talking(ability, *options):
    """Seat 2 has the ability, two hints are out, and seat 3 has the radio."""
    number, side = ABILITIES.get(ability, (0, 0))
    game = Letters(
        "GDMD",
        "characters",
        *options,
        characters=tuple(card.id for card in (*CHARACTERS[number:], *CHARACTERS[:number])),
    )
    game.ok(TABLE, "pack" if ability else "own")
    for seat in game.view().waiting if ability else ():
        game.do(seat, "side", side)
    game.first_letters()
    cards = game.post(3, 1, 2, 4)
    game.ok()
    game.do(1, "hints", *(game.card(card).id for card in cards[:2]))
    game.ok()
    return game


@pytest.mark.parametrize("name", ABILITIES)
def test_every_house_ability_works_and_only_once(name):
    game = talking(name)
    effect = CHARACTERS[ABILITIES[name][0]].effects[ABILITIES[name][1]]
    row = ("reason", "place", "means").index(effect.on) if effect.do in ("test", "strike") else None
    game.do(2, "ability", *([row + 1] if effect.do == "test" else []))
    if effect.do == "question":
        expected = game.view(1).ask.then.choices[0].label
        game.do(1, "answer", game.view(1).ask.then.choices[0].key)
    expected = "the true clue is here" if effect.do == "test" else expected if effect.do == "question" else None
    if expected and effect.who == "all":
        assert expected in game.text
    elif expected:
        assert expected in " ".join(game.view(2).secrets[-1].lines)
        assert game.view(4).secrets[-1].lines == ("None so far.",) and expected not in game.text
        game.ok(2)
    elif effect.do == "strike":
        ((struck_row, position),) = game.state.struck
        assert struck_row == row and position != row + 1 and "is false" in game.text
    elif effect.do == "radio":
        assert game.state.phase.speakers == ((2, 3, 4, 2) if effect.on == "now" else (3, 4, 2, 2))
    else:
        assert f"{'Everyone' if effect.who else 'Seat 2'} may swap up to {effect.amount} cards" in game.text
    with game.refuses("Nothing for you to do"):
        game.do(2, "ability")


def test_a_test_of_false_clues_says_so_and_takes_no_more_than_the_card_allows():
    game = talking("Assay")
    with game.refuses("at most 2"):
        game.do(2, "ability", 1, 2, 4)
    game.do(2, "ability", 1, 2)
    assert "Means 1, 2: nothing true here." in game.secrets(2)


@pytest.mark.parametrize(
    ("pointed", "answer"),
    [(("place-2", "hint-1", "seat-3"), "points at Hint 1, Place 2, Seat 3"), ((), "The Ghost declines")],
)
def test_retail_characters_get_the_general_ability(pointed, answer):
    game = talking(None)
    game.do(2, "ability")
    game.do(1, "answer", *pointed)
    assert answer in game.secrets(2)
    assert answer not in repr([game.view(viewer) for viewer in (TABLE, 3, 4)])


def test_everyone_but_the_ghost_has_a_different_public_character():
    game = talking("Assay")
    assert game.state.characters[0] is None
    assert len({held.name for held in game.state.characters[1:]}) == 3
    assert "Apothecary: Assay" in repr(game.view().pages)


def test_with_hint_murderer_the_ghost_is_reminded_of_the_murderers_character():
    game = talking("Assay", "hint-murderer")
    assert f"You may hint at {game.state.characters[2].name}" in game.secrets(1)
    assert "You may hint at" not in talking("Assay").secrets(1)


def test_a_retail_ability_can_be_used_outside_the_talk_and_the_game_goes_on_from_there():
    game = talking(None, "hint-murderer").until("Letters")
    assert "You may hint at The Murderer's character card" in game.secrets(1)
    game.do(3, "signature")
    game.do(2, "ability")
    game.do(1, "answer")
    game.ok(2)
    assert "Seat 3 is posting" in game.text
