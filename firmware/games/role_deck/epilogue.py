"""What has come of a night or a vote, and at the end the whole story and the record."""

from collections.abc import Iterator

from firmware.api.decks import OPEN
from firmware.api.game import Record
from firmware.api.prompts import Page, View
from firmware.api.text import Text, listed, msg, who
from firmware.games.role_deck import board
from firmware.games.role_deck import rules as r
from firmware.games.role_deck.rules import Circle

_HELP = msg("The story tells who was who, and what each of you did.")


def _fallen(circle: Circle, step: r.Night | r.Vote) -> tuple[Text, ...]:
    return tuple(r.is_out(circle, seat) for seat in step.out) or (msg("Nobody is out."),) * circle.deck.has_nights


def aftermath(circle: Circle) -> tuple[Text, ...]:
    """Of the last night or vote. It never says why nobody is out."""
    for step in circle.past[-1:]:
        if isinstance(step, r.Night) or not step.votes:
            return _fallen(circle, step)
        by_name = circle.deck.vote == OPEN and not circle.deck.has_nights
        return *_fallen(circle, step), *(board.ballots(step) if by_name else (board.tally(step),))
    return ()


def who_was_who(circle: Circle) -> Page:
    seats = {role: [seat for seat in circle.setup.seats if circle.role(seat) == role] for role in circle.deck.roles}
    lines = (msg("{role}: {seats}", role=circle.deck.said(k.name), seats=who(*v)) for k, v in seats.items() if v)
    return Page(msg("Who was who"), tuple(lines), lead=True)


def _night(circle: Circle, number: int, night: r.Night) -> Page:
    deeds = (
        msg("{seat} ({role}) chose: {other}.", seat=who(seat), role=circle.deck.said(role.name), other=who(at))
        for seat, at in sorted(night.picks)
        if (role := circle.role(seat)).at_night
    )
    return Page(msg("Night {number}", number=number), (*deeds, *_fallen(circle, night)), lead=True)


def _story(circle: Circle) -> Iterator[Page]:
    yield who_was_who(circle)
    nights, votes = iter(range(1, len(circle.past) + 1)), iter(board.votes_of(circle))
    for step in circle.past:
        if isinstance(step, r.Night):
            yield _night(circle, next(nights), step)
        else:
            yield Page(next(votes)[0], (*board.ballots(step), *_fallen(circle, step)), lead=not circle.deck.has_nights)


def _winners(circle: Circle, over: r.Over) -> list[int]:
    """A team wins together, the dead too."""
    return [seat for seat in circle.setup.seats if circle.role(seat).team in over.teams]


def view(circle: Circle, over: r.Over) -> View:
    teams, seats = listed(map(circle.deck.said, over.teams)), who(*_winners(circle, over))
    verdict = (
        msg("The win goes to: {teams} ({seats}).", teams=teams, seats=seats) if over.teams else msg("Nobody wins.")
    )
    last = (r.is_out(circle, seat) for seat in over.last_out)
    return View(msg("The end"), (verdict, *last), pages=tuple(_story(circle)), help=_HELP)


def _ballot(vote: r.Vote) -> Record:
    votes = {str(seat): choice == r.AYE if vote.yes_or_no else choice for seat, choice in vote.votes}
    return {"votes": votes, "out": list(vote.out)}


def record(circle: Circle) -> Record | None:
    if not isinstance(circle.phase, r.Over):
        return None
    nights = ({"picks": {str(s): at for s, at in sorted(n.picks)}, "out": list(n.out)} for n in circle.nights)
    return {
        "roles": [role.name for role in circle.roles],
        "nights": list(nights),
        "ballots": [_ballot(vote) for _, vote in board.votes_of(circle)],
        "teams": list(circle.phase.teams),
        "winners": _winners(circle, circle.phase),
        **({"left": list(circle.gone)} if circle.gone else {}),
    }
