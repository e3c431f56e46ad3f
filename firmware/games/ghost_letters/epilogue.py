"""The story that nobody at the table could tell: who was who, who sent what, and who voted how."""

from collections.abc import Iterator

from firmware.api.packs import Card
from firmware.api.prompts import Page, View
from firmware.api.text import Text, Varied, msg, plural, who
from firmware.games.ghost_letters import outcome
from firmware.games.ghost_letters import roles as r
from firmware.games.ghost_letters.closing import STAGES, ballot_lines
from firmware.games.ghost_letters.state import ROW_NAMES, Case, Letter, Round, place

_ENDINGS = {
    "solved": (msg("Case solved"), msg("The Ghost is at peace.")),
    "silenced": (msg("Solved, but too late"), msg("The Murderer guessed right.")),
    "blackmail": (msg("Blackmail!"), msg("All three clues named.")),
    "unsolved": (msg("Case unsolved"), msg("The culprits escape.")),
    "cold": (msg("Case unsolved"), msg("The Ghost walks on.")),
}
_TRUE = (msg("True reason"), msg("True place"), msg("True means"))
_HELP = Varied(
    msg("Step through the whole story with next, or tap any card to hear its part."),
    msg("These pages tell the whole story. Tap any card on the box to hear its part."),
)


def view(case: Case) -> View:
    title, line = _ENDINGS[outcome.ending(case)]
    winners = outcome.winners(case)
    won = plural("{seats} wins.", "{seats} win.", len(winners), seats=who(*winners)) if winners else msg("Nobody wins.")
    return View(title, (line, won), pages=tuple(_pages(case)), help=_HELP)


def _sender(case: Case, letter: Letter) -> Text:
    if not letter.seat:
        return msg("Unsigned")
    return msg("{seat} ({role})", seat=who(letter.seat), role=r.ROLES[case.roles[letter.seat - 1]].name)


def _letters(case: Case, past: Round, *, shown: bool) -> tuple[Text, ...]:
    letters = [letter for letter in past.letters if letter.shown == shown]
    if case.setup.untagged:
        return (msg("{some} of {all} letters.", some=len(letters), all=len(past.letters)),)
    lines = tuple(msg("{sender}: {card}", sender=_sender(case, one), card=one.card.title) for one in letters)
    return lines or (msg("Nothing."),)


def _pages(case: Case) -> Iterator[Page]:
    roles = [r.held_by(role, case.seats_of(role)) for role in r.ROLES if role in case.roles]
    if case.has("discard-role") and r.MURDERER not in case.roles:
        roles.append(msg("There was no Murderer."))
    yield Page(msg("The roles"), tuple(roles))
    for row, (true, chosen) in enumerate(zip(case.true_clues, outcome.chosen_clues(case), strict=True)):
        missed = msg("You chose {position}.", position=chosen) if chosen else msg("You chose none.")
        card = case.grid[row][true - 1]
        lines = (case.clue(row, true), msg("You found it.") if chosen == true else missed)
        yield Page(_TRUE[row], lines, card.icon if card.id else "")
    for number, past in enumerate(case.rounds, 1):
        yield Page(msg("Shown, round {number}", number=number), _letters(case, past, shown=True))
        yield Page(msg("Vanished, round {number}", number=number), _letters(case, past, shown=False))
    yield Page(msg("First hunches"), tuple(_hunches(case)))
    for ballot in case.ballots:
        if ballot.votes:
            yield Page(msg("Votes: {stage}", stage=STAGES[ballot.stage]), ballot_lines(case, ballot))
    if case.murderer_guess:
        seat, role = case.murderer_guess
        took = msg("The Murderer took {seat} for the {role}.", seat=who(seat), role=r.ROLES[role].name)
        yield Page(msg("The last guess"), (took,))
    if case.blackmailer_accused:
        named = tuple(case.clue(row, position) for row, position in enumerate(case.blackmailer_guess or ()))
        pointed = msg("The Murderer pointed at {seat}.", seat=who(case.blackmailer_accused))
        yield Page(msg("The Blackmailer"), (pointed, *((msg("The Blackmailer named:"), *named) if named else ())))


def _hunches(case: Case) -> Iterator[Text]:
    (decider,) = case.seats_of(r.MURDERER) or (case.ghost,)
    for row, true in enumerate(case.true_clues):
        right = [seat for seat in case.setup.seats if seat != decider and case.picks[seat - 1][row] == true]
        yield msg("{row}: {seats}", row=ROW_NAMES[row], seats=who(*right))


def story(case: Case, card: Card) -> tuple[Text, ...]:
    line = msg("It took no part in this game.")
    if card.kind == "role":
        line = msg("{seats} had this role.", seats=who(*case.seats_of(card.role)))
    if case.first_hint and case.first_hint.id == card.id:
        line = msg("The Ghost's first hint.")
    for row, cards in enumerate(case.grid):
        for position, laid in enumerate(cards, 1):
            if laid.id == card.id and case.true_clues[row] == position:
                line = msg("{place}: a true clue.", place=place(row, position))
            elif laid.id == card.id:
                line = msg("{place}: a false clue.", place=place(row, position))
    for number, past in enumerate(case.rounds, 1):
        for letter in past.letters:
            if letter.card.id == card.id:
                fate = msg("It was shown.") if letter.shown else msg("It vanished.")
                line = msg("{sender}, round {number}. {fate}", sender=_sender(case, letter), number=number, fate=fate)
    return card.title, line
