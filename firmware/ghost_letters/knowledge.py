"""What lies open to everyone, and what each role knows. Pages are built from that, never by hiding."""

from collections import Counter

from msgspec import Struct

from firmware.ghost_letters import roles as r
from firmware.ghost_letters import state as s
from firmware.ghost_letters.state import Case, Clues
from firmware.packs import Card
from firmware.prompts import Choice, Page, Piece, Prompt, Read, Row, name_seats
from firmware.protocol import Setup

ROW_ICONS = ("circle-question", "location-dot", "hand")
ROLE_ICONS = {
    r.GHOST: "ghost",
    r.MURDERER: "skull",
    r.ACCOMPLICE: "mask",
    r.WITNESS: "eye",
    r.EXPERT: "microscope",
    r.BLACKMAILER: "envelope-open-text",
    r.DETECTIVE: "user-secret",
}
AIMS = {
    r.GHOST: "Win if they solve the case. Hint with cards.",
    r.MURDERER: "Win if the case stays unsolved. Mislead them.",
    r.ACCOMPLICE: "Win with the Murderer, unless you are arrested.",
    r.WITNESS: "Win if it is solved and you stay unnamed.",
    r.EXPERT: "Win if it is solved and you stay unnamed.",
    r.BLACKMAILER: "Unsolved? Stay hidden, name 3 clues, win alone.",
    r.DETECTIVE: "Win by finding the true clues with the others.",
}
_TIE = "\N{NO-BREAK SPACE}"
_ROLE_LEGEND = "Your role, in pulses: " + ", ".join(f"{n} {role}" for n, role in enumerate(r.ROLES, 1)) + "."


class Known(Struct, frozen=True):
    """One viewer's knowledge. The table has no role."""

    phase: str
    players: int
    grid: tuple[tuple[Card, ...], ...]
    hints: tuple[Card, ...]
    struck: tuple[tuple[int, int], ...]
    ballots: tuple[s.Ballot, ...]
    signer: int | None
    role: str = ""
    others: tuple[tuple[int, str], ...] = ()
    clues: Clues = ()


def known(case: Case, viewer: int) -> Known:
    signer = case.phase.signer if isinstance(case.phase, s.Letters) else None
    public = (
        type(case.phase).__name__,
        case.setup.players,
        case.grid,
        case.hints(),
        case.struck,
        case.ballots,
        signer,
    )
    if not viewer or not case.roles:
        return Known(*public)
    role = case.roles[viewer - 1]
    others = tuple((seat, other) for seat, other in enumerate(case.roles, 1) if other in r.SEES[role])
    return Known(*public, role, others, case.true_clues if role in r.KNOW_CLUES else ())


def clue_choices(case: Case, row: int, then: Prompt | None = None) -> tuple[Choice, ...]:
    return tuple(
        Choice(
            str(n),
            f"{n} {card.name}" if card.id else case.clue(row, n),
            card.icon if card.id else "",
            then=then,
        )
        for n, card in enumerate(case.grid[row], 1)
    )


def hint_name(number: int, card: Card) -> str:
    return f"Hint {number}" + (f": {card.name}" if card.id else "")


def role_set(setup: Setup) -> Page:
    counts = Counter(r.role_cards(setup))
    lines = [", ".join(f"{count} {role.title()}{'s' * (count > 1)}" for role, count in counts.items())]
    if "discard-role" in setup.options:
        lines.append("Drop one unseen, but not the Ghost.")
    return Page("Role cards", tuple(lines))


def role_pages(case: Case, seat: int) -> tuple[Page, ...]:
    role = case.roles[seat - 1]
    own = Page(f"You: {role.title()}", (AIMS[role],), "", (r.ROLES.index(role) + 1,), _ROLE_LEGEND)
    if case.has("coop"):
        return (own,)
    facts = []
    for other in r.SEES[role]:
        if seats := case.seats_of(other):
            facts.append(f"{other.title()}{_TIE}{','.join(map(str, seats))}")
    if role == r.GHOST and case.has("discard-role"):
        facts.append(f"Dropped: {'a Detective' if r.MURDERER in case.roles else 'the Murderer'}")
    lines = tuple(facts) if len(facts) <= 3 else (" ".join(facts),)
    pulses = tuple(seat for other in r.SEES[role] for seat in case.seats_of(other))
    legend = "The seats you know, in pulses: Murderer, Accomplices, Witness, Expert, Blackmailer."
    return own, Page("Who is who", lines or (f"You know only the Ghost, in seat {case.ghost}.",), "", pulses, legend)


def clue_pages(case: Case, seat: int) -> tuple[Page, ...]:
    knows = case.roles[seat - 1] in r.KNOW_CLUES
    return tuple(
        Page(
            "True clue" if knows else "Just your hunch",
            (case.clue(row, position),),
            case.grid[row][position - 1].icon if case.grid[row][position - 1].id else ROW_ICONS[row],
            (position,),
            f"The {s.ROWS[row]}, in pulses. It is your own hunch unless your role knows the clues.",
        )
        for row, position in enumerate(case.true_clues if knows else case.picks[seat - 1])
    )


def answer_page(case: Case, seat: int) -> Page:
    held = case.characters[seat - 1]
    if seat == case.ghost and case.has("hint-murderer"):
        cards = (case.characters[murderer - 1] for murderer in case.seats_of(r.MURDERER))
        return Page("You may hint at", tuple(card.name for card in cards if card) or ("Nobody",))
    return Page("Your answer", held.answer if held and held.answer else ("None so far.",))


def secret_pages(case: Case, seat: int) -> tuple[Page, ...]:
    if not seat or not case.roles:
        return ()
    pages = role_pages(case, seat)
    if case.true_clues:
        pages += clue_pages(case, seat)
        if case.characters:
            pages += (answer_page(case, seat),)
    return pages


def vanished(case: Case, viewer: int) -> tuple[Prompt, ...]:
    """The Ghost alone may look up the letters that were not shown."""
    if not case.rounds or viewer != case.ghost or case.setup.untagged:
        return ()
    pages = tuple(
        Page(f"Vanished, round {number}", (card.name,), card.icon)
        for number, past in enumerate(case.rounds, 1)
        for card in s.cards_of(past, shown=False)
    )
    pages = pages or (Page("Vanished", ("Nothing so far.",)),)
    return (Read("", "See what vanished.", label="What vanished", secret=True, pages=pages),)


def open_pages(case: Case) -> tuple[Page, ...]:
    pages = []
    if hints := case.hints():
        names = [f"{n}{_TIE}{card.name}" for n, card in enumerate(hints, 1)]
        pages.append(
            Page(
                "Hints so far",
                (f"{len(hints)} on the table.",) if case.setup.untagged else (", ".join(names),),
            )
        )
    for row, cards in enumerate(case.grid):
        if any(card.id for card in cards):
            names = [
                f"{n}{_TIE}{card.name}" + " (false)" * ((row, n) in case.struck) for n, card in enumerate(cards, 1)
            ]
            pages.append(Page(s.ROWS[row].title(), (", ".join(names),)))
    if case.roles:
        pages.append(Page("The Ghost", (f"The Ghost is in seat {case.ghost}.",)))
    if case.struck:
        pages.append(Page("Ruled out", tuple(case.clue(*clue) for clue in sorted(case.struck))))
    for seat, held in enumerate(case.characters, 1):
        if held and held.ability:
            used = " (used)" * held.used
            pages.append(Page(name_seats([seat]), (f"{held.name}: {held.ability.name}{used}", held.ability.text)))
    return tuple(pages)


def board(case: Case) -> tuple[Row, ...]:
    rows = [
        Row(
            name.title(),
            tuple(
                Piece(
                    f"{n} {card.name}" if card.id else str(n),
                    card.icon,
                    (),
                    "struck" if (row, n) in case.struck else "card",
                )
                for n, card in enumerate(case.grid[row], 1)
            ),
        )
        for row, name in enumerate(s.ROWS)
    ]
    ghost = (Piece(f"Ghost: seat {case.ghost}", "ghost", (), "token"),) if case.roles else ()
    return (*rows, Row("Hints", (*ghost, *(Piece(card.name, card.icon) for card in case.hints()))))
