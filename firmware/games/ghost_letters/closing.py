"""The vote, stage by stage, and the last chances that follow the verdict."""

from msgspec.structs import replace

from firmware.api.moves import TABLE, Answer, Move
from firmware.api.prompts import GO_ON, ON_THE_BOX, Choice, ChooseOne, Read, View, seat_choices
from firmware.api.text import BLANK, Text, Varied, digits, msg, run_on, who
from firmware.games.ghost_letters import knowledge, outcome
from firmware.games.ghost_letters import roles as r
from firmware.games.ghost_letters import state as s
from firmware.games.ghost_letters.opening import pick_clues
from firmware.games.ghost_letters.state import ARREST, ROWS, Ballot, Case
from firmware.kit.ballots import winner
from firmware.kit.piles import put

_UNDECIDED = "undecided"
STAGES = {**dict(zip(ROWS, s.ROW_NAMES, strict=True)), ARREST: msg("Arrest")}
_QUESTIONS = dict(
    zip(STAGES, (msg("Which Reason?"), msg("Which Place?"), msg("Which Means?"), msg("Arrest whom?")), strict=True)
)


def voters(case: Case) -> tuple[int, ...]:
    return tuple(seat for seat in case.living if seat not in (*outcome.arrested(case), *case.gone))


def _by_hand(case: Case) -> bool:
    return case.by_hand or not voters(case)


def _stages(case: Case) -> tuple[str, ...]:
    return ROWS if case.has("coop") else (*ROWS, ARREST)


def begin(case: Case) -> Case:
    return (
        replace(case, by_hand=True, phase=s.Vote(ROWS[0]))
        if case.has("classic")
        else replace(case, phase=s.PickVoting())
    )


def apply(case: Case, move: Move) -> Case:
    assert isinstance(move, Answer)
    match case.phase, move.values:
        case s.PickVoting(), (way,):
            return replace(case, by_hand=way == "hands", phase=s.Vote(ROWS[0]))
        case s.Vote(stage, repeat), (choice,) if _by_hand(case):
            ballot = Ballot(stage, (), None if choice == _UNDECIDED else int(choice))
            revealed = msg("The arrest is made.") if stage == ARREST and ballot.outcome else BLANK
            case = replace(case, ballots=(*case.ballots, ballot), phase=s.Tally(repeat), revealed=revealed)
            return _after_tally(case, repeat) if case.has("classic") and stage != _stages(case)[-1] else case
        case s.Vote(_, _, votes) as vote, (choice,):
            return _count(case, vote, dict(votes) | {move.seat: int(choice)})
        case s.Tally(repeat), _:
            return _after_tally(case, repeat)
        case s.NameWitness(), (seat, role):
            return replace(case, murderer_guess=(int(seat), role), phase=s.Over())
        case s.PointAtBlackmailer(), (seat,):
            found = case.roles[int(seat) - 1] == r.BLACKMAILER
            phase = s.Over() if found else _last_chance(case, s.NameClues())
            return replace(case, blackmailer_accused=int(seat), phase=phase, revealed=msg("The Blackmailer is known."))
        case s.NameClues(), clues:
            return replace(case, blackmailer_guess=tuple(map(int, clues)), phase=s.Over())
    raise AssertionError("a move that no prompt asks for")


def without(case: Case, seat: int) -> Case:
    """Whatever was waiting for a seat that has just gone goes on."""
    match case.phase:
        case s.Vote(_, _, votes) as vote:
            return _count(case, vote, {voter: choice for voter, choice in votes if voter != seat})
        case s.NameWitness() | s.PointAtBlackmailer() | s.NameClues() as phase:
            return replace(case, phase=_last_chance(case, phase))
    return case


def _count(case: Case, vote: s.Vote, cast: dict[int, int]) -> Case:
    votes = tuple(sorted(cast.items()))
    if not votes or len(votes) < len(voters(case)):
        return replace(case, phase=replace(vote, votes=votes))
    ballots = (*case.ballots, Ballot(vote.stage, votes, winner(cast.values(), strict=case.has("strict-majority"))))
    return replace(case, ballots=ballots, phase=s.Tally(vote.repeat), revealed=msg("The ballots are shown."))


def _last_chance(case: Case, phase: s.Phase) -> s.Phase:
    """Whoever has left makes no guess."""
    (actor,) = case.seats_of(r.BLACKMAILER if isinstance(phase, s.NameClues) else r.MURDERER)
    if actor not in case.gone:
        return phase
    return _last_chance(case, s.NameClues()) if isinstance(phase, s.PointAtBlackmailer) else s.Over()


def _after_tally(case: Case, repeat: bool) -> Case:
    last = case.ballots[-1]
    if last.outcome is None and not repeat:
        return replace(case, phase=s.Vote(last.stage, repeat=True))
    if last.stage == ARREST and last.outcome in outcome.arrested_accomplices(case):
        return replace(case, phase=s.Vote(ARREST))
    stages = _stages(case)
    if last.stage != stages[-1]:
        return replace(case, phase=s.Vote(stages[stages.index(last.stage) + 1]))
    case = replace(case, revealed=msg("The verdict is out."))
    if outcome.solved(case):
        return replace(
            case, phase=_last_chance(case, s.NameWitness()) if case.seats_of(r.WITNESS, r.EXPERT) else s.Over()
        )
    return replace(case, phase=_last_chance(case, s.PointAtBlackmailer()) if case.has("blackmailer") else s.Over())


def option_name(case: Case, stage: str, option: int) -> Text:
    if stage != ARREST:
        return case.clue(ROWS.index(stage), option)
    return msg("No Murderer") if option == case.ghost else who(option)


def ballot_lines(case: Case, ballot: Ballot, *, in_full: bool = True) -> tuple[Text, ...]:
    """Who voted for what, the most popular first."""
    backers: dict[int, list[int]] = {}
    for seat, vote in ballot.votes:
        backers.setdefault(vote, []).append(seat)
    ranked = sorted(backers, key=lambda option: (-len(backers[option]), option))
    names = {n: option_name(case, ballot.stage, n) for n in ranked}
    if not in_full and ballot.stage != ARREST:
        names = {n: Varied(digits(n), name) for n, name in names.items()}
    return tuple(msg("{seats} for {option}", seats=who(*backers[n]), option=names[n]) for n in ranked)


def _suspects(case: Case, asker: int) -> dict[int, Text]:
    """The seats that cannot be named, and why."""
    barred: dict[int, Text] = dict.fromkeys(
        outcome.arrested_accomplices(case), msg("That seat is already under arrest.")
    )
    return barred | {case.ghost: msg("The Ghost cannot be named."), asker: msg("You cannot name yourself.")}


def _options(case: Case, stage: str, voter: int) -> tuple[Choice, ...]:
    if stage != ARREST:
        return knowledge.clue_choices(case, ROWS.index(stage))
    choices = seat_choices(case.setup.seats, _suspects(case, voter))
    if case.has("discard-role"):
        nobody = Choice(str(case.ghost), msg("No Murderer"), "ghost")
        return put(choices, case.ghost - 1, nobody)
    return choices


def view(case: Case, viewer: int) -> View:
    table = viewer == TABLE
    match case.phase:
        case s.PickVoting():
            ways = (Choice("ballots", msg("Secret ballots"), "check-to-slot"), Choice("hands", msg("By hand"), "hand"))
            ask = ChooseOne("way-to-vote", msg("How will you vote?"), choices=ways)
            help: Text = msg("All but the Ghost vote at once on each row. Three right clues solve the case.")
            if not case.has("coop"):
                help = run_on(help, msg("So do two, if you also arrest the Murderer."))
            return View(msg("The vote"), (ON_THE_BOX,), ask if table else None, help=help)
        case s.Vote() as vote:
            return _vote_view(case, viewer, vote)
        case s.Tally(repeat):
            last = case.ballots[-1]
            if last.outcome is None:
                result = msg("Undecided again: it has failed.") if repeat else msg("Undecided. Vote once more.")
            elif last.stage != ARREST or last.outcome == case.ghost:
                result = msg("Chosen: {option}.", option=option_name(case, last.stage, last.outcome))
            elif last.outcome in outcome.arrested_accomplices(case):
                result = msg("{seat} is an Accomplice! Arrest again.", seat=who(last.outcome))
            else:
                result = msg("{seat} is arrested.", seat=who(last.outcome))
            return View(
                msg("Result: {stage}", stage=STAGES[last.stage]),
                (result, *ballot_lines(case, last, in_full=False)),
                Read("reading", ok=GO_ON) if table else None,
                help=msg("The Ghost gives no sign of right or wrong until the end."),
            )
        case _:
            return _last_chance_view(case, viewer)


def _vote_view(case: Case, viewer: int, vote: s.Vote) -> View:
    stage, question = STAGES[vote.stage], _QUESTIONS[vote.stage]
    title = msg("Vote again: {stage}", stage=stage) if vote.repeat else msg("Vote: {stage}", stage=stage)
    help = msg("The one option with the most votes is chosen. An undecided vote is held once more.")
    if case.has("strict-majority"):
        help = msg("The one option with more than half of the votes is chosen. An undecided vote is held once more.")
    choices = _options(case, vote.stage, viewer)
    if _by_hand(case):
        enter = ChooseOne(
            "outcome", question, choices=(*choices, Choice(_UNDECIDED, msg("Undecided"), "scale-balanced"))
        )
        lines = (msg("Vote by hand, then tell the box."),)
        return View(title, lines, enter if viewer == TABLE else None, help=help)
    voted = dict(vote.votes)
    waiting = tuple(seat for seat in voters(case) if seat not in voted)
    ballot = ChooseOne("vote", question, msg("Change my vote"), secret=True, choices=choices)
    if viewer in voted:
        actions = (replace(ballot, start=str(voted[viewer])),)
        return View(title, (msg("Your vote is in."),), waiting=waiting, actions=actions, help=help)
    return View(title, (question,), ballot if viewer in waiting else None, waiting=waiting, help=help)


def _last_chance_view(case: Case, viewer: int) -> View:
    (murderer,) = case.seats_of(r.MURDERER)
    barred = _suspects(case, murderer)
    if isinstance(case.phase, s.NameWitness):
        roles = tuple(
            Choice(role, r.ROLES[role].name, r.ROLES[role].icon)
            for role in (r.WITNESS, r.EXPERT)
            if role in r.role_cards(case.setup)
        )
        which = ChooseOne("guess", msg("As which role?"), choices=roles)
        wanted = msg("Witness or Expert") if len(roles) > 1 else roles[0].label
        seats = seat_choices(case.setup.seats, barred, which)
        title, actor = msg("Solved!"), murderer
        line = msg("{seat} is the Murderer, and may name the {role}.", seat=who(murderer), role=wanted)
        ask = Read("guess", line, ok=msg("name them"), then=ChooseOne("guess", msg("Who?"), choices=seats))
        help = msg("If the Murderer gets both the seat and the role right, the culprits win after all.")
    elif isinstance(case.phase, s.PointAtBlackmailer):
        seats = seat_choices(case.setup.seats, barred)
        title, actor = msg("Unsolved"), murderer
        line = msg("{seat} is the Murderer, and hunts the Blackmailer.", seat=who(murderer))
        ask = Read("guess", line, ok=msg("point"), then=ChooseOne("guess", msg("The Blackmailer is"), choices=seats))
        help = msg("If the Murderer misses, the Blackmailer may still win alone.")
    else:
        title, (actor,) = msg("Missed!"), case.seats_of(r.BLACKMAILER)
        line = msg("{seat} is the Blackmailer, and names three clues.", seat=who(actor))
        ask = Read("guess", line, ok=msg("name them"), then=pick_clues(case, "guess", secret=False))
        help = msg("With all three true clues the Blackmailer wins alone.")
    return View(title, (line,), ask if viewer == actor else None, waiting=(actor,), help=help)
