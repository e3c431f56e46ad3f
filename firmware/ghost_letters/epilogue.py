"""The story that nobody at the table could tell: who was who, who sent what, and who voted how."""

from firmware.ghost_letters import outcome
from firmware.ghost_letters import roles as r
from firmware.ghost_letters.closing import ballot_lines
from firmware.ghost_letters.state import ROWS, Case, Letter
from firmware.packs import Card
from firmware.prompts import Page, View, name_seats

_ENDINGS = {
    "solved": ("Case solved", "The Ghost is at peace."),
    "silenced": ("Solved, but too late", "The Murderer guessed right."),
    "blackmail": ("Blackmail!", "All three clues named."),
    "unsolved": ("Case unsolved", "The culprits escape."),
    "cold": ("Case unsolved", "The Ghost walks on."),
}


def view(case: Case) -> View:
    title, line = _ENDINGS[outcome.ending(case)]
    winners = outcome.winners(case)
    lines = (line, f"{name_seats(winners)} {'win' if len(winners) > 1 else 'wins'}.")
    help = "Step through the whole story with next, or tap any card to hear its part."
    return View(title, lines, pages=_pages(case), help=help)


def _sender(case: Case, letter: Letter) -> str:
    return f"Seat {letter.seat} ({case.roles[letter.seat - 1].title()})" if letter.seat else "Unsigned"


def _pages(case: Case) -> tuple[Page, ...]:
    roles = [f"{role.title()}: {name_seats(case.seats_of(role))}" for role in r.ROLES if role in case.roles]
    if case.has("discard-role") and r.MURDERER not in case.roles:
        roles.append("There was no Murderer.")
    pages = [Page("The roles", tuple(roles))]
    for row, (true, chosen) in enumerate(zip(case.true_clues, outcome.chosen_clues(case), strict=True)):
        verdict = "You found it." if chosen == true else f"You chose {chosen}." if chosen else "You chose none."
        card = case.grid[row][true - 1]
        pages.append(Page(f"True {ROWS[row]}", (case.clue(row, true), verdict), card.icon if card.id else ""))
    for number, past in enumerate(case.rounds, 1):
        for shown, what in ((True, "Shown"), (False, "Vanished")):
            letters = [letter for letter in past.letters if letter.shown == shown]
            lines = tuple(f"{_sender(case, letter)}: {letter.card.name}" for letter in letters)
            if case.setup.untagged:
                lines = (f"{len(letters)} of {len(past.letters)} letters.",)
            pages.append(Page(f"{what}, round {number}", lines or ("Nothing.",)))
    pages.append(Page("First hunches", _hunches(case)))
    for ballot in case.ballots:
        if ballot.votes:
            pages.append(Page(f"Votes: {ballot.stage.title()}", ballot_lines(case, ballot)))
    if case.murderer_guess:
        seat, role = case.murderer_guess
        pages.append(Page("The last guess", (f"The Murderer took seat {seat} for the {role.title()}.",)))
    if case.blackmailer_accused:
        named = tuple(case.clue(row, position) for row, position in enumerate(case.blackmailer_guess or ()))
        pointed = f"The Murderer pointed at seat {case.blackmailer_accused}."
        pages.append(Page("The Blackmailer", (pointed, *(("The Blackmailer named:", *named) if named else ()))))
    return tuple(pages)


def _hunches(case: Case) -> tuple[str, ...]:
    (decider,) = case.seats_of(r.MURDERER) or (case.ghost,)
    lines = []
    for row, true in enumerate(case.true_clues):
        right = [seat for seat in case.setup.seats if seat != decider and case.picks[seat - 1][row] == true]
        lines.append(f"{ROWS[row].title()}: {name_seats(right)}")
    return tuple(lines)


def story(case: Case, card: Card) -> Page:
    lines: tuple[str, ...] = ("It took no part in this game.",)
    if card.kind == "role":
        lines = (f"{name_seats(case.seats_of(card.role))} had this role.",)
    if case.first_hint and case.first_hint.id == card.id:
        lines = ("The Ghost's first hint.",)
    for row, cards in enumerate(case.grid):
        for position, laid in enumerate(cards, 1):
            if laid.id == card.id:
                true = case.true_clues[row] == position
                lines = (f"{ROWS[row].title()} {position}: a {'true' if true else 'false'} clue.",)
    for number, past in enumerate(case.rounds, 1):
        for letter in past.letters:
            if letter.card.id == card.id:
                fate = "It was shown." if letter.shown else "It vanished."
                lines = (f"{_sender(case, letter)}, round {number}. {fate}",)
    return Page("A card's story", (card.name, *lines))
