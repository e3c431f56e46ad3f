"""Ghost Letters, by Nikita Kuznetsov."""

from msgspec.structs import replace

from firmware.ghost_letters import (
    abilities,
    closing,
    demo,
    epilogue,
    knowledge,
    opening,
    outcome,
    roles,
    rounds,
    upgrade,
)
from firmware.ghost_letters import state as s
from firmware.ghost_letters.state import Case
from firmware.packs import Card
from firmware.prompts import View
from firmware.protocol import Game, Move, Setup, Tokens


def _apply(case: Case, move: Move) -> Case:
    case = replace(case, news=(), revealed="")
    if isinstance(case.phase, s.Opening):
        return opening.apply(case, move)
    if isinstance(case.phase, s.InRound):
        return rounds.apply(case, move)
    if isinstance(case.phase, s.Asking):
        return abilities.apply(case, move)
    return closing.apply(case, move)


def _view(case: Case, viewer: int) -> View:
    if isinstance(case.phase, s.Over):
        return replace(epilogue.view(case), board=knowledge.board(case))
    if isinstance(case.phase, s.Opening):
        step = opening.view(case, viewer)
    elif isinstance(case.phase, s.InRound):
        step = rounds.view(case, viewer)
    elif isinstance(case.phase, s.Asking):
        step = abilities.view(case, viewer)
    else:
        step = closing.view(case, viewer)
    return replace(
        step,
        pages=step.pages + knowledge.open_pages(case),
        secrets=knowledge.secret_pages(case, viewer),
        actions=step.actions + knowledge.vanished(case, viewer),
        board=knowledge.board(case),
        news=case.news,
        revealed=case.revealed,
        known=knowledge.known(case, viewer),
    )


def _card_fault(card: Card) -> str:
    if card.kind == "role" and card.role not in roles.ROLES:
        return f"{card.role or card.name!r} is not a role; use {', '.join(role.title() for role in roles.ROLES)}"
    if card.traits or (card.role and card.kind != "role"):
        return "only a role card has a role, and no card has traits"
    if len(card.effects) > (2 if card.kind == "character" else 0):
        return "only a character has abilities, and at most two"
    return next(filter(None, map(abilities.effect_fault, card.effects)), "")


def _pack_fault(setup: Setup) -> str:
    """The grid, a first hint and every letter each take a card of their own."""
    letters = roles.round_count(setup) * setup.players * roles.letters_each(setup.players)
    needed = (15 if "characters" in setup.options else 12) + 1 + letters
    owned = len(setup.pack.of_kind("clue"))
    if owned >= needed or setup.untagged or setup.pack.learns:
        return ""
    return f"This game needs {needed} clue cards, and the pack has {owned}."


def _describe(card: Card) -> tuple[str, ...]:
    if card.kind == "role":
        return (knowledge.AIMS[card.role],)
    return tuple(f"{side.name}: {side.text}" for side in card.effects)


GAME = Game(
    name="ghost-letters",
    title="Ghost Letters",
    icon="envelope",
    pitch="Solve a murder by posting picture cards to its silent victim. One of you did it.",
    credit="Nikita Kuznetsov",
    players=range(2, 13),
    options=roles.OPTIONS,
    settle=roles.settle,
    shuffle=opening.shuffle,
    start=opening.start,
    apply=_apply,
    view=_view,
    record=outcome.record,
    demo=demo.decide,
    upgrades=(upgrade.from_1,),
    by_name=upgrade.by_name,
    guide=("coop", "short"),
    kinds=("clue", "role", "character"),
    tagged_kinds=("clue", "role"),
    spare_kinds=("role",),
    card_fault=_card_fault,
    pack_fault=_pack_fault,
    describe=_describe,
    hand=demo.hand,
    story=epilogue.story,
    tokens=(
        *(Tokens(row.title(), icon) for row, icon in zip(s.ROWS, knowledge.ROW_ICONS, strict=True)),
        *(Tokens(f"Column {n}", str(n)) for n in range(1, 6)),
        Tokens("Hints", "ghost"),
        Tokens("Radio", "walkie-talkie"),
    ),
)
