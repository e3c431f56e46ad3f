"""The story that nobody at the table could tell: who was who, who sent what, and who voted how."""

from collections.abc import Iterator

from msgspec.structs import replace

from firmware.api.packs import Card
from firmware.api.prompts import Page, Scene, View, spot
from firmware.api.text import Pictured, Text, Varied, listed, msg, plural, who
from firmware.games.ghost_letters import outcome
from firmware.games.ghost_letters.closing import STAGES, ballot_lines
from firmware.games.ghost_letters.highlights import highlights, with_role
from firmware.games.ghost_letters.knowledge import on_record
from firmware.games.ghost_letters.state import ROW_NAMES, Case, Letter, Round, hints_photo, place
from firmware.kit.shared import once_a_state

_ENDINGS = {
    "solved": (msg("Case solved"), msg("The Ghost is at peace.")),
    "silenced": (msg("Solved, but too late"), msg("The Murderer guessed right.")),
    "blackmail": (msg("Blackmail!"), msg("All three clues named.")),
    "unsolved": (msg("Case unsolved"), msg("The culprits escape.")),
    "cold": (msg("Case unsolved"), msg("The Ghost walks on.")),
}
_LEAD = 5
_HELP = Varied(
    msg("Step through the whole story with next, or tap any card to hear its part."),
    msg("These pages tell the whole story. Tap any card on the box to hear its part."),
)


@once_a_state
def view(case: Case) -> View:
    title, line = _ENDINGS[outcome.ending(case)]
    winners = outcome.winners(case)
    won = plural("{seats} wins.", "{seats} win.", len(winners), seats=who(*winners)) if winners else msg("Nobody wins.")
    pages = tuple(_pages(case))
    show = tuple(Scene(4 + 1.5 * len(page.lines), page=page) for page in pages if page.lines)
    return View(title, (line, won), pages=pages, show=show, help=_HELP)


def _sender(case: Case, letter: Letter) -> Text:
    return with_role(case, letter.seat) if letter.seat else msg("Unsigned")


def _letters(case: Case, past: Round, *, shown: bool) -> Iterator[Text]:
    """Each beside what its sender said of it. Those with neither a sender nor a name are only counted."""
    letters, said = [letter for letter in past.letters if letter.shown == shown], dict(past.statements)
    for letter in letters:
        if letter.seat:
            line = _sender(case, letter)
            line = msg("{sender}: {card}", sender=line, card=letter.card.title) if letter.card.id else line
            if letter.seat in said:
                line = msg(
                    "{letter}, said {fate}", letter=line, fate=msg("shown") if said[letter.seat] else msg("vanished")
                )
            yield line
    if unsigned := [letter.card for letter in letters if not letter.seat]:
        if all(card.picture or not card.nameless for card in unsigned):
            yield msg("{sender}: {card}", sender=msg("Unsigned"), card=listed(card.title for card in unsigned))
        else:
            yield msg("{some} of {all} letters, unsigned.", some=len(unsigned), all=len(past.letters))
    if not letters:
        yield msg("Nothing.")


def _photographed(case: Case, number: int) -> Iterator[Text]:
    """Apart from the senders, since a photo does not tell which card is whose."""
    key = hints_photo(number)
    if count := len(dict(case.photos).get(key, ())):
        hints = listed(Pictured(msg("Hint {number}", number=n + 1), spot=spot(key, n), bare=True) for n in range(count))
        yield Varied(plural("{n} hint", "{n} hints", count), hints)


def _pages(case: Case) -> Iterator[Page]:
    for number, page in enumerate(page for page in highlights(case) if page.lines):
        yield replace(page, lead=number < _LEAD)
    for number, past in enumerate(case.rounds, 1):
        shown = (*_letters(case, past, shown=True), *_photographed(case, number))
        yield Page(msg("Shown, round {number}", number=number), shown)
        yield Page(msg("Vanished, round {number}", number=number), tuple(_letters(case, past, shown=False)))
    yield from on_record(case)
    if not case.has("classic"):
        yield Page(msg("First hunches"), tuple(_hunches(case)))
    for ballot in case.ballots:
        if ballot.votes:
            yield Page(msg("Votes: {stage}", stage=STAGES[ballot.stage]), ballot_lines(case, ballot))


def _hunches(case: Case) -> Iterator[Text]:
    for row, true in enumerate(case.true_clues):
        right = [seat for seat in case.present if seat != case.decider and case.picks[seat - 1][row] == true]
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
