"""Which part of the rules has each phase, and what every view has in it."""

from msgspec.structs import replace

from firmware.api.moves import Move
from firmware.api.prompts import View
from firmware.api.text import BLANK, msg
from firmware.games.ghost_letters import abilities, closing, epilogue, knowledge, opening, rounds
from firmware.games.ghost_letters import state as s
from firmware.games.ghost_letters.state import Case

STEPS = {
    "ghost": msg("Ghost"),
    "deal": msg("deal"),
    "role-card": msg("role card"),
    "cast": msg("cast"),
    "side": msg("side"),
    "grid": msg("grid"),
    "clue": msg("clue"),
    "row": msg("row"),
    "unread-card": msg("unread card"),
    "pick": msg("pick"),
    "look": msg("look"),
    "first-hint": msg("first hint"),
    "signature": msg("signature"),
    "letter": msg("letter"),
    "post": msg("post"),
    "radio": msg("radio"),
    "opening": msg("opening"),
    "hint": msg("hint"),
    "hints": msg("hints"),
    "reading": msg("reading"),
    "radio-pass": msg("radio pass"),
    "end-of-talk": msg("end of talk"),
    "ability": msg("ability"),
    "answer": msg("answer"),
    "way-to-vote": msg("way to vote"),
    "vote": msg("vote"),
    "outcome": msg("outcome"),
    "guess": msg("guess"),
}


def apply(case: Case, move: Move) -> Case:
    case = replace(case, news=(), revealed=BLANK)
    if isinstance(case.phase, s.Opening):
        return opening.apply(case, move)
    if isinstance(case.phase, s.InRound):
        return rounds.apply(case, move)
    if isinstance(case.phase, s.Asking):
        return abilities.apply(case, move)
    return closing.apply(case, move)


def view(case: Case, viewer: int) -> View:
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
