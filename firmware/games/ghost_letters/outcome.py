"""Who was caught, whether the case is solved, and who wins."""

from firmware.api.game import Record
from firmware.games.ghost_letters import roles as r
from firmware.games.ghost_letters.state import ARREST, ROWS, Case, Over


def is_solved(right_clues: int, murderer_caught: bool) -> bool:
    return right_clues == 3 or (right_clues == 2 and murderer_caught)


def arrested(case: Case) -> tuple[int, ...]:
    return tuple(b.outcome for b in case.ballots if b.stage == ARREST and b.outcome is not None)


def arrested_accomplices(case: Case) -> tuple[int, ...]:
    return tuple(seat for seat in arrested(case) if case.roles[seat - 1] == r.ACCOMPLICE)


def chosen_clues(case: Case) -> tuple[int | None, ...]:
    last = {ballot.stage: ballot.outcome for ballot in case.ballots}
    return tuple(last.get(row) for row in ROWS)


def solved(case: Case) -> bool:
    right = sum(chosen == true for chosen, true in zip(chosen_clues(case), case.true_clues, strict=True))
    return is_solved(right, case.decider in arrested(case))  # naming the Ghost says "there is no Murderer"


def ending(case: Case) -> str:
    if solved(case):
        guess = case.murderer_guess
        return "silenced" if guess and case.roles[guess[0] - 1] == guess[1] else "solved"
    if case.blackmailer_guess == case.true_clues:
        return "blackmail"
    return "unsolved" if r.MURDERER in case.roles else "cold"


def winners(case: Case) -> tuple[int, ...]:
    match ending(case):
        case "solved":
            return case.seats_of(*r.GHOSTS_SIDE)
        case "blackmail":
            return case.seats_of(r.BLACKMAILER)
        case _:
            caught = arrested_accomplices(case)
            return tuple(seat for seat in case.seats_of(r.MURDERER, r.ACCOMPLICE) if seat not in caught)


def record(case: Case) -> Record | None:
    if not isinstance(case.phase, Over):
        return None
    guess, clues = case.murderer_guess, case.blackmailer_guess
    return {
        "roles": list(case.roles),
        "grid": {
            name: [card.name if card.id else None for card in row] for name, row in zip(ROWS, case.grid, strict=True)
        },
        "true_clues": dict(zip(ROWS, case.true_clues, strict=True)),
        "picks": [dict(zip(ROWS, picks, strict=True)) if picks else None for picks in case.picks],
        "characters": [
            {"name": held.name, "ability": held.ability.name, "used": held.used} if held and held.ability else None
            for held in case.characters
        ],
        "rounds": [
            {
                "radio": past.radio,
                "letters": [
                    {
                        "seat": letter.seat,
                        "card": letter.card.name if letter.card.id else None,
                        "shown": letter.shown,
                    }
                    for letter in past.letters
                ],
                **({"said_shown": {str(seat): said for seat, said in past.statements}} if past.statements else {}),
            }
            for past in case.rounds
        ],
        "ballots": [
            {"stage": b.stage, "votes": {str(seat): vote for seat, vote in b.votes}, "outcome": b.outcome}
            for b in case.ballots
        ],
        "murderer_guess": {"seat": guess[0], "role": guess[1]} if guess else None,
        "blackmailer_accused": case.blackmailer_accused,
        "blackmailer_guess": dict(zip(ROWS, clues, strict=True)) if clues else None,
        "solved": solved(case),
        "ending": ending(case),
        "winners": list(winners(case)),
        **({"left": list(case.gone)} if case.gone else {}),
    }
