"""What each viewer is told. Every line is written to be heard."""

from msgspec import Struct
from msgspec.structs import replace

from firmware.ghosts import rules as r
from firmware.ghosts.cast import CAST, SETTING
from firmware.ghosts.rules import City
from firmware.prompts import Choice, ChooseOne, EnterNumber, Page, Piece, Prompt, Read, Row, View, name_seats
from firmware.protocol import TABLE

_WISHES = ("atone", "avenge")
_FEELINGS = ("aid", "ruin", "ignore")
_PULSES = {"influence": "pulse", "dominate": "throb"}
_END = Read("ending", "End the story now?", "End the story")


class Known(Struct, frozen=True):
    phase: str
    characters: tuple[str, ...]
    vigor: tuple[int, ...]
    scenes: int
    partners: tuple[int, ...]
    aim: r.Aim | None


def _words(words: tuple[str, ...], then: Prompt | None) -> tuple[Choice, ...]:
    return tuple(Choice(word, word.title(), then=then) for word in words)


def view(city: City, viewer: int) -> View:
    people = [(name, city.vigor(seat)) for seat, name in enumerate(city.characters, 1)]
    pieces = (Piece(f"{name}: {vigor}", r.ICONS[name], (), "token" if vigor else "struck") for name, vigor in people)
    board = (Row("Vigor", tuple(pieces)),)
    if isinstance(city.phase, r.Over):
        return replace(_epilogue(city), board=board)
    step = _step(city, viewer)
    actions = step.actions
    if 0 < viewer <= len(people):
        actions += (Read("", "Here is your vigor.", "Count my vigor", count=city.vigor(viewer)),)
    if all(city.aims):
        actions += (_END,)
    aim = city.aims[viewer - 1] if viewer else None
    vigor = tuple(vigor for _, vigor in people)
    return replace(
        step,
        pages=(Page("Vigor", tuple(f"{name}: {left or 'a puppet'}." for name, left in people)),) if people else (),
        secrets=_secrets(city, viewer, aim) if aim else (),
        actions=actions,
        board=board,
        news=city.news,
        revealed=city.revealed,
        known=Known(
            type(city.phase).__name__,
            city.characters,
            vigor,
            len(city.scenes),
            getattr(city.phase, "seats", ()),
            aim,
        ),
    )


def _secrets(city: City, seat: int, aim: r.Aim) -> tuple[Page, ...]:
    vigor = Page("Your vigor", (f"{city.name(seat)}: {city.vigor(seat)}",), "", (city.vigor(seat),), "Your vigor.")
    towards = {feeling: [other for other, felt in aim.feelings if felt == feeling] for feeling in _FEELINGS[:2]}
    lines = tuple(f"{feeling.title()}: {name_seats(seats).lower()}" for feeling, seats in towards.items())
    pulses = (_WISHES.index(aim.wish) + 1, *(_FEELINGS.index(feeling) + 1 for _, feeling in aim.feelings))
    legend = "Your aim: one is atone, two is avenge. Then one is aid, two is ruin, three is ignore."
    pages = (vigor, Page(f"You would {aim.wish}", lines, "", pulses, legend))
    if "no-touch" not in city.setup.options:
        return pages
    felt = _felt(city, seat)
    counts = (felt.count("influence"), felt.count("dominate"))
    lines = (f"Influenced: {counts[0]}", f"Dominated: {counts[1]}")
    return (
        *pages,
        Page("What you feel", lines, "", counts, "How often you are influenced, and then dominated."),
    )


def _felt(city: City, seat: int) -> tuple[str, ...]:
    phase = city.phase
    return phase.felt[phase.seats.index(seat)] if isinstance(phase, r.Haunted) and seat in phase.seats else ()


def _for_anyone(prompt: Prompt, viewer: int) -> Prompt:
    """Nobody in particular is waited for: the box asks, and any pod may answer."""
    return prompt if viewer == TABLE else replace(prompt, optional=True)


def _step(city: City, viewer: int) -> View:
    match city.phase:
        case r.PickCharacters():
            seat = len(city.characters) + 1
            cast = tuple(
                Choice(c.id, c.name, c.icon, "Already taken." if c.name in city.characters else c.introduction)
                for c in CAST
            )
            free = next(c.id for c in CAST if c.name not in city.characters)
            ask = ChooseOne("character", "Who will you be?", choices=cast, start=free)
            lines = (*((SETTING,) if seat == 1 else ()), f"Seat {seat} picks a character.")
            help = "Each of you plays one of the powerful of the city, and also a ghost who haunts the others."
            return View("Characters", lines, ask if viewer == seat else None, waiting=(seat,), help=help)
        case r.SetAims():
            waiting = tuple(seat for seat, aim in enumerate(city.aims, 1) if aim is None)
            help = "Your ghost's aim guides how you haunt. It stays secret until the end."
            aim = _aim_prompt(city, viewer) if viewer in waiting else None
            return View("The ghosts", ("Each ghost settles its aim, in secret.",), aim, waiting=waiting, help=help)
        case r.SetScene():
            return _set_scene(city, viewer)
        case r.Playing(seats):
            puppets = [f"The {city.name(seat)} is a puppet: dominate freely." for seat in seats if not city.vigor(seat)]
            touch = "no-touch" not in city.setup.options
            how = (
                "Ghosts: touch to influence, or grip and whisper to dominate."
                if touch
                else "Play until there is a conflict."
            )
            return View(
                "A scene",
                (f"The {city.name(seats[0])} and the {city.name(seats[1])}.", *puppets, how),
                _for_anyone(Read("turning-point", "", "turning point" if touch else "conflict"), viewer),
                help="Influence counts one, domination three. The higher total wins, and pays one vigor.",
            )
        case r.Haunting(seats, touches):
            waiting = tuple(ghost for ghost in city.ghosts(seats) if ghost not in dict(touches))
            haunt: Prompt | None = None
            for partner in reversed(seats):
                haunt = ChooseOne(
                    "haunting",
                    f"Haunt the {city.name(partner)}?",
                    secret=True,
                    choices=_words(tuple(r.TOUCHES), haunt),
                )
            help = "A partner's pod pulses for influence and throbs for domination. Nothing tells who did it."
            return View(
                "Haunting",
                ("The ghosts choose.",),
                haunt if viewer in waiting else None,
                waiting=waiting,
                help=help,
            )
        case r.Haunted():
            return View(
                "Haunted",
                ("The ghosts have come. Play on.",),
                _for_anyone(Read("turning-point", "", "turning point"), viewer),
                felt=tuple(_PULSES[touch] for touch in _felt(city, viewer)),
                help="For a pulse, let something uncanny in. For a throb, say the sentence that is whispered to you.",
            )
        case r.Totals(seats, first):
            seat = seats[first is not None]
            total = EnterNumber("total", f"The {city.name(seat)}'s total?", high=3 * len(city.ghosts(seats)))
            help = "Add one for each touch that you felt, and three for each grip."
            lines = (f"Seat {seat}: enter the total that you felt.",)
            return View("Turning point", lines, total if viewer in (TABLE, seat) else None, waiting=(seat,), help=help)
        case _:
            ways = (Choice("again", "Play on", "rotate-right"), Choice("close", "Close the scene", "check"))
            ask = ChooseOne("tie", "Nobody wins or pays.", choices=ways)
            return View("A tie", (), _for_anyone(ask, viewer), help="You may play on, and compare again.")


def _aim_prompt(city: City, seat: int) -> Prompt:
    free = "free-haunting" in city.setup.options
    say = "Then, for each other character, in seat order:" if free else "Then, the character on your right:"
    then: Prompt | None = None
    for other in reversed(city.haunts(seat)):
        then = ChooseOne("aim", f"The {city.name(other)}?", say=say, choices=_words(_FEELINGS[: 2 + free], then))
    return ChooseOne("aim", "What does your ghost want?", secret=True, choices=_words(_WISHES, then))


def _set_scene(city: City, viewer: int) -> View:
    def characters(then: Prompt | None) -> tuple[Choice, ...]:
        return tuple(Choice(str(seat), name, r.ICONS[name], then=then) for seat, name in enumerate(city.characters, 1))

    second = ChooseOne("scene", "And who else?", choices=characters(None))
    ask = ChooseOne("scene", "Who is in it?", choices=characters(second))
    help = "Anyone may set a scene for any two characters. End the story from the menu, whenever you like."
    if city.is_spent:
        lines = ("Hardly any vigor is left. This may be the time to end the story.",)
        ending = Read("ending", "", "end the story")
        return View(
            "The last vigor",
            lines,
            _for_anyone(ending, viewer),
            actions=(replace(ask, label="Another scene"),),
            help=help,
        )
    return View(f"Scene {len(city.scenes) + 1}", ("Anyone may set the scene.",), _for_anyone(ask, viewer), help=help)


def _epilogue(city: City) -> View:
    pages = []
    for seat, aim in enumerate(city.aims, 1):
        assert aim is not None
        deeds = [f"{feeling} the {city.name(other)}" for other, feeling in aim.feelings if feeling != "ignore"]
        wish = f"It wished to {aim.wish}" + (f", and to {', '.join(deeds)}." if deeds else ".")
        pages.append(
            Page(
                f"The ghost in seat {seat}",
                (wish, f"The {city.name(seat)} ends with {city.vigor(seat)} vigor."),
            )
        )
    for number, scene in enumerate(city.scenes, 1):
        sides = ", ".join(f"{city.name(seat)} {total}" for seat, total in zip(scene.seats, scene.totals, strict=True))
        pages.append(
            Page(
                f"Scene {number}",
                (f"{sides}.", f"The {city.name(scene.winner)} won." if scene.winner else "Nobody won."),
            )
        )
    lines = ("The ghosts fall silent.", "Press next to hear what they wanted.")
    return View("The end", lines, pages=tuple(pages), help="Next tells each ghost's aim, and how the scenes went.")
