"""The vote, stage by stage, and the last chances that follow the verdict."""

from msgspec.structs import replace

from firmware.ballots import winner
from firmware.ghost_letters import knowledge, outcome
from firmware.ghost_letters import roles as r
from firmware.ghost_letters import state as s
from firmware.ghost_letters.opening import pick_clues
from firmware.ghost_letters.state import ARREST, ROWS, Ballot, Case
from firmware.prompts import Choice, ChooseOne, Read, View, name_seats, seat_choices
from firmware.protocol import TABLE, Answer, Move, put

_UNDECIDED = "undecided"


def voters(case: Case) -> tuple[int, ...]:
    return tuple(seat for seat in case.living if seat not in outcome.arrested(case))


def apply(case: Case, move: Move) -> Case:
    assert isinstance(move, Answer)
    match case.phase, move.values:
        case s.PickVoting(), (way,):
            return replace(case, by_hand=way == "hands", phase=s.Vote(ROWS[0]))
        case s.Vote(stage, repeat), (choice,) if case.by_hand:
            ballot = Ballot(stage, (), None if choice == _UNDECIDED else int(choice))
            revealed = "The arrest is made." if stage == ARREST and ballot.outcome else ""
            return replace(case, ballots=(*case.ballots, ballot), phase=s.Tally(repeat), revealed=revealed)
        case s.Vote(stage, repeat, votes), (choice,):
            votes = tuple(sorted((dict(votes) | {move.seat: int(choice)}).items()))
            if len(votes) < len(voters(case)):
                return replace(case, phase=s.Vote(stage, repeat, votes))
            chosen = winner((vote for _, vote in votes), strict=case.has("strict-majority"))
            ballots = (*case.ballots, Ballot(stage, votes, chosen))
            return replace(case, ballots=ballots, phase=s.Tally(repeat), revealed="The ballots are shown.")
        case s.Tally(repeat), _:
            return _after_tally(case, repeat)
        case s.NameWitness(), (seat, role):
            return replace(case, murderer_guess=(int(seat), role), phase=s.Over())
        case s.PointAtBlackmailer(), (seat,):
            found = case.roles[int(seat) - 1] == r.BLACKMAILER
            phase = s.Over() if found else s.NameClues()
            return replace(case, blackmailer_accused=int(seat), phase=phase, revealed="The Blackmailer is known.")
        case s.NameClues(), clues:
            return replace(case, blackmailer_guess=tuple(map(int, clues)), phase=s.Over())
    raise AssertionError("a move that no prompt asks for")


def _after_tally(case: Case, repeat: bool) -> Case:
    last = case.ballots[-1]
    if last.outcome is None and not repeat:
        return replace(case, phase=s.Vote(last.stage, repeat=True))
    if last.stage == ARREST and last.outcome in outcome.arrested_accomplices(case):
        return replace(case, phase=s.Vote(ARREST))
    stages = ROWS if case.has("coop") else (*ROWS, ARREST)
    if last.stage != stages[-1]:
        return replace(case, phase=s.Vote(stages[stages.index(last.stage) + 1]))
    case = replace(case, revealed="The verdict is out.")
    if outcome.solved(case):
        return replace(case, phase=s.NameWitness() if case.seats_of(r.WITNESS, r.EXPERT) else s.Over())
    return replace(case, phase=s.PointAtBlackmailer() if case.has("blackmailer") else s.Over())


def option_name(case: Case, stage: str, option: int) -> str:
    if stage != ARREST:
        return case.clue(ROWS.index(stage), option)
    return "No Murderer" if option == case.ghost else f"Seat {option}"


def ballot_lines(case: Case, ballot: Ballot, *, in_full: bool = True) -> tuple[str, ...]:
    """Who voted for what, the most popular first."""
    backers: dict[int, list[int]] = {}
    for seat, vote in ballot.votes:
        backers.setdefault(vote, []).append(seat)
    ranked = sorted(backers, key=lambda option: (-len(backers[option]), option))
    names = {n: option_name(case, ballot.stage, n) if in_full or ballot.stage == ARREST else str(n) for n in ranked}
    return tuple(f"{name_seats(backers[option])} for {names[option]}" for option in ranked)


def _suspects(case: Case, asker: int) -> dict[int, str]:
    """The seats that cannot be named, and why."""
    barred = dict.fromkeys(outcome.arrested_accomplices(case), "That seat is already under arrest.")
    return barred | {case.ghost: "The Ghost cannot be named.", asker: "You cannot name yourself."}


def _options(case: Case, stage: str, voter: int) -> tuple[Choice, ...]:
    if stage != ARREST:
        return knowledge.clue_choices(case, ROWS.index(stage))
    choices = seat_choices(case.setup.seats, _suspects(case, voter))
    if case.has("discard-role"):
        nobody = Choice(str(case.ghost), "No Murderer", "ghost")
        return put(choices, case.ghost - 1, nobody)
    return choices


def view(case: Case, viewer: int) -> View:
    table = viewer == TABLE
    match case.phase:
        case s.PickVoting():
            ways = (Choice("ballots", "Secret ballots", "check-to-slot"), Choice("hands", "By hand", "hand"))
            ask = ChooseOne("way-to-vote", "How will you vote?", choices=ways)
            help = "All but the Ghost vote at once on each row. Three right clues solve the case."
            if not case.has("coop"):
                help += " So do two, if you also arrest the Murderer."
            return View("The vote", ("Choose on the box.",), ask if table else None, help=help)
        case s.Vote() as vote:
            return _vote_view(case, viewer, vote)
        case s.Tally(repeat):
            last = case.ballots[-1]
            if last.outcome is None:
                result = "Undecided again: it has failed." if repeat else "Undecided. Vote once more."
            elif last.stage != ARREST or last.outcome == case.ghost:
                result = f"Chosen: {option_name(case, last.stage, last.outcome)}."
            elif last.outcome in outcome.arrested_accomplices(case):
                result = f"Seat {last.outcome} is an Accomplice! Arrest again."
            else:
                result = f"Seat {last.outcome} is arrested."
            return View(
                f"Result: {last.stage.title()}",
                (result, *ballot_lines(case, last, in_full=False)),
                Read("reading", "", label="go on") if table else None,
                help="The Ghost gives no sign of right or wrong until the end.",
            )
        case _:
            return _last_chance_view(case, viewer)


def _vote_view(case: Case, viewer: int, vote: s.Vote) -> View:
    title = f"Vote{' again' if vote.repeat else ''}: {vote.stage.title()}"
    question = "Arrest whom?" if vote.stage == ARREST else f"Which {vote.stage.title()}?"
    needs = "more than half of the votes" if case.has("strict-majority") else "the most votes"
    help = f"The one option with {needs} is chosen. An undecided vote is held once more."
    choices = _options(case, vote.stage, viewer)
    if case.by_hand:
        enter = ChooseOne("outcome", question, choices=(*choices, Choice(_UNDECIDED, "Undecided", "scale-balanced")))
        lines = ("Vote by hand, then tell the box.",)
        return View(title, lines, enter if viewer == TABLE else None, help=help)
    voted = dict(vote.votes)
    waiting = tuple(seat for seat in voters(case) if seat not in voted)
    ballot = ChooseOne("vote", question, "Change my vote", secret=True, choices=choices)
    if viewer in voted:
        actions = (replace(ballot, start=str(voted[viewer])),)
        return View(title, ("Your vote is in.",), waiting=waiting, actions=actions, help=help)
    return View(title, (question,), ballot if viewer in waiting else None, waiting=waiting, help=help)


def _last_chance_view(case: Case, viewer: int) -> View:
    (murderer,) = case.seats_of(r.MURDERER)
    barred = _suspects(case, murderer)
    unmasked = f"Seat {murderer} is the Murderer"
    if isinstance(case.phase, s.NameWitness):
        roles = tuple(
            Choice(role, role.title(), knowledge.ROLE_ICONS[role])
            for role in (r.WITNESS, r.EXPERT)
            if role in r.role_cards(case.setup)
        )
        which = ChooseOne("guess", "As which role?", choices=roles)
        wanted = " or ".join(role.label for role in roles)
        seats = seat_choices(case.setup.seats, barred, which)
        title, actor = "Solved!", murderer
        line = f"{unmasked}, and may name the {wanted}."
        ask = Read("guess", line, label="name them", then=ChooseOne("guess", "Who?", choices=seats))
        help = "If the Murderer gets both the seat and the role right, the culprits win after all."
    elif isinstance(case.phase, s.PointAtBlackmailer):
        seats = seat_choices(case.setup.seats, barred)
        title, actor = "Unsolved", murderer
        line = f"{unmasked}, and hunts the Blackmailer."
        ask = Read("guess", line, label="point", then=ChooseOne("guess", "The Blackmailer is", choices=seats))
        help = "If the Murderer misses, the Blackmailer may still win alone."
    else:
        title, (actor,) = "Missed!", case.seats_of(r.BLACKMAILER)
        line = f"Seat {actor} is the Blackmailer, and names three clues."
        ask = Read("guess", line, label="name them", then=pick_clues(case, "guess", secret=False))
        help = "With all three true clues the Blackmailer wins alone."
    return View(title, (line,), ask if viewer == actor else None, waiting=(actor,), help=help)
