"""The night as on cardboard: the box reads it out to closed eyes, and then the Ghost tells the box what it showed."""

from collections.abc import Iterator

from msgspec.structs import replace

from firmware.api.game import Setup
from firmware.api.moves import TABLE, Answer, Move, Refusal
from firmware.api.prompts import Choice, ChooseOne, Prompt, Read, Script, View, seat_choices
from firmware.api.text import Text, msg, who
from firmware.games.ghost_letters import roles as r
from firmware.games.ghost_letters import state as s
from firmware.games.ghost_letters.opening import pick_clues
from firmware.games.ghost_letters.state import Case
from firmware.kit.piles import put

NOBODY = "nobody"
_TAKEN = msg("That seat has another role.")


def script(setup: Setup) -> Iterator[tuple[Text, float]]:
    """Each line, and the seconds of quiet after it. It follows from the role cards, and never from who has them."""
    roles = r.role_cards(setup)
    yield msg("Everyone but the Ghost: close your eyes."), 4
    if r.ACCOMPLICE in roles:
        yield msg("Murderer and Accomplices: open your eyes. Murderer: wave."), 6
    else:
        yield msg("Murderer: open your eyes."), 3
    yield msg("Murderer: point at one clue in each row."), 20
    yield msg("Now close your eyes again."), 3
    if r.WITNESS in roles:
        yield msg("Murderer: raise a hand, eyes closed. Witness: look."), 6
        yield msg("Witness: close your eyes. Murderer: hand down."), 3
    if r.EXPERT in roles:
        yield msg("Expert: look. Ghost: point at the true clues."), 12
        yield msg("Expert: close your eyes."), 3
    if r.BLACKMAILER in roles:
        yield msg("Eyes closed. Accomplices: raise one hand. Murderer: both."), 3
        yield msg("Blackmailer: look."), 7
        yield msg("Blackmailer: close your eyes. All hands down."), 3
    yield msg("Everyone: open your eyes."), 2


def apply(case: Case, move: Move) -> Case:
    assert isinstance(move, Answer)
    match case.phase:
        case s.Dusk():
            return replace(case, phase=s.EyesClosed())
        case s.EyesClosed(line) if line + 1 < len(list(script(case.setup))):
            return replace(case, phase=s.EyesClosed(line + 1))
        case s.EyesClosed():
            hidden = tuple(role for role in r.role_cards(case.setup) if role not in (r.GHOST, r.DETECTIVE))
            return replace(case, phase=s.Telling(hidden))
        case s.Telling((_, *rest)) if move.values == (NOBODY,):
            return replace(case, phase=s.Telling(tuple(rest)))
        case s.Telling((role, *rest)):
            at = int(move.values[0]) - 1
            if case.roles[at] != r.DETECTIVE:
                raise Refusal(_TAKEN)
            return replace(case, roles=put(case.roles, at, role), phase=s.Telling(tuple(rest)))
    picks = put(case.picks, case.decider - 1, tuple(map(int, move.values)))
    return replace(case, picks=picks, phase=s.FirstHint())


def _telling(case: Case, roles: tuple[str, ...]) -> Prompt:
    if not roles:
        return pick_clues(case, "telling", secret=True)
    choices = seat_choices(case.setup.seats, {case.ghost: _TAKEN})  # a gap for any other would tell of its role
    if case.has("discard-role"):
        choices += (Choice(NOBODY, msg("Nobody woke"), "ghost"),)
    return ChooseOne("telling", msg("{role}: who?", role=r.ROLES[roles[0]].name), secret=True, choices=choices)


def view(case: Case, viewer: int) -> View:
    help = msg("The Ghost watches the night, and remembers who woke and which clues were chosen.")
    if case.has("discard-role") or case.has("coop"):
        help = msg("With no Murderer, the Ghost chooses the three true clues.")
    match case.phase:
        case s.Dusk():
            lines = (msg("The box reads the night out. If it is silent, the Ghost does."),)
            return View(msg("Night"), lines, Read("dusk", ok=msg("begin")) if viewer == TABLE else None, help=help)
        case s.EyesClosed(line):
            words, pause = list(script(case.setup))[line]
            return View(msg("Night"), (words,), script=Script("script", pause) if viewer == TABLE else None, help=help)
        case s.Telling(roles):
            lines = (msg("{seat} tells the box what is true.", seat=who(case.ghost)),)
            ask = _telling(case, roles) if viewer == case.ghost else None
            return View(msg("Dawn"), lines, ask, waiting=(case.ghost,), help=help)
    raise AssertionError("not a phase of the classic night")
