"""Which part of the rules has each phase, and what every view has in it."""

from collections.abc import Callable

from msgspec.structs import replace

from firmware.api.moves import PHOTO, TABLE, Answer, Move
from firmware.api.prompts import View, watching
from firmware.api.text import BLANK, msg
from firmware.games.ghost_letters import (
    abilities,
    board,
    classic,
    closing,
    epilogue,
    knowledge,
    leaving,
    opening,
    post,
    rounds,
)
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
    "reading-order": msg("way to tap the grid"),
    "dusk": msg("start of the night"),
    "script": msg("last line"),
    "telling": msg("account of the night"),
    "pick": msg("pick"),
    "look": msg("look"),
    "first-hint": msg("first hint"),
    "signature": msg("signature"),
    "letter": msg("letter"),
    "post": msg("post"),
    "radio": msg("radio"),
    "claim": msg("claim"),
    "disclaimer": msg("claim"),
    "order": msg("order of posting"),
    "opening": msg("opening"),
    "hint": msg("hint"),
    "hints": msg("hints"),
    "tapped-hints": msg("hints"),
    "reading": msg("reading"),
    "statement": msg("statement"),
    "radio-pass": msg("radio pass"),
    "end-of-talk": msg("end of talk"),
    "ability": msg("ability"),
    "answer": msg("answer"),
    "way-to-vote": msg("way to vote"),
    "vote": msg("vote"),
    "outcome": msg("outcome"),
    "guess": msg("guess"),
    "leaving": msg("leaving"),
    PHOTO: msg("photo"),
}


def _part(case: Case) -> tuple[Callable[[Case, Move], Case], Callable[[Case, int], View]]:
    if isinstance(case.phase, s.Opening):
        return opening.apply, opening.view
    if isinstance(case.phase, s.ClassicNight):
        return classic.apply, classic.view
    if isinstance(case.phase, s.Posting):
        return post.apply, post.view
    if isinstance(case.phase, s.InRound):
        return rounds.apply, rounds.view
    return (abilities.apply, abilities.view) if isinstance(case.phase, s.Asking) else (closing.apply, closing.view)


def apply(case: Case, move: Move) -> Case:
    case = replace(case, news=(), revealed=BLANK)
    match move:
        case Answer(seat, "ability", values):
            return abilities.use(case, seat, values)
        case Answer(seat, "claim", (number,)):
            return post.claim(case, seat, int(number))
        case Answer(_, ask, (key, *pictures)) if ask == PHOTO:
            return replace(case, photos=tuple((dict(case.photos) | {key: tuple(pictures)}).items()))
        case Answer(_, "leaving", (seat, *posted)):
            return leaving.drop(case, int(seat), posted == ["in"])
    return _part(case)[0](case, move)


def view(case: Case, viewer: int) -> View:
    if isinstance(case.phase, s.Over):
        return replace(epilogue.view(case), board=board.rows(case), photos=case.photos, gone=case.gone)
    if viewer in case.gone:
        return watching(view(case, TABLE))
    step = post.with_claim(case, viewer, _part(case)[1](case, viewer))
    return replace(
        step,
        pages=step.pages + knowledge.open_pages(case),
        secrets=knowledge.secret_pages(case, viewer),
        actions=(
            *abilities.prompts(case, viewer),
            *step.actions,
            *knowledge.vanished(case, viewer),
            *leaving.prompts(case, viewer),
        ),
        board=board.rows(case),
        to_photograph=board.to_photograph(case),
        photos=case.photos,
        news=case.news,
        revealed=case.revealed,
        gone=case.gone,
        known=knowledge.known(case, viewer),
    )
