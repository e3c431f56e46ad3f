"""Someone goes home. Their role stays in the game, as secret as it was, and they can still be arrested."""

from msgspec.structs import replace

from firmware.api.moves import TABLE
from firmware.api.prompts import Choice, ChooseOne, Prompt
from firmware.api.text import msg, who
from firmware.games.ghost_letters import closing, opening, post, rounds
from firmware.games.ghost_letters import state as s
from firmware.games.ghost_letters.state import Case
from firmware.kit.leaving import has_left, leaving_prompt

_FEWEST = 2


def prompts(case: Case, viewer: int) -> tuple[Prompt, ...]:
    """Nobody can stand in for the Ghost, who knows too much: that seat must be handed over instead."""
    if viewer != TABLE or not case.roles or len(case.present) <= _FEWEST or isinstance(case.phase, s.EyesClosed):
        return ()
    seats = [seat for seat in case.present if seat != case.ghost]
    if isinstance(case.phase, s.Asking):
        seats = [case.phase.asker]
    phase = case.phase.resume if isinstance(case.phase, s.Asking) else case.phase
    if isinstance(phase, s.Letters) and (phase.posted or case.setup.untagged):
        ways = (Choice("out", msg("No"), "xmark"), Choice("in", msg("Yes"), "envelope"))
        return (
            leaving_prompt(
                seats, lambda seat: ChooseOne("leaving", msg("Did {seat} post?", seat=who(seat)), choices=ways)
            ),
        )
    return (leaving_prompt(seats),)


def drop(case: Case, seat: int, has_posted: bool) -> Case:
    if isinstance(case.phase, s.Asking):
        case = replace(case, phase=case.phase.resume)
    if has_posted or (s.in_the_box(case) and not isinstance(case.phase, s.Letters)):
        case = replace(case, posted_and_left=(*case.posted_and_left, seat))
    case = replace(case, gone=tuple(sorted((*case.gone, seat))), news=(has_left(seat),))
    if isinstance(case.phase, s.Opening):
        return opening.without(case, seat)
    if isinstance(case.phase, s.Posting):
        return post.without(case, seat)
    return rounds.without(case, seat) if isinstance(case.phase, s.InRound) else closing.without(case, seat)
