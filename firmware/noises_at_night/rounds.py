"""A round: clues, guesses, the timer and a new event."""

from msgspec.structs import replace

from firmware.noises_at_night import changes, effects
from firmware.noises_at_night import state as s
from firmware.noises_at_night.state import House
from firmware.packs import Card
from firmware.prompts import NO_CARD, Choice, ChooseOne, Prompt, Read, TapCard, View, plural, seat_choices
from firmware.protocol import TABLE, Answer, Move, Refusal, Tap, put


def apply(house: House, move: Move) -> House:
    match house.phase, move:
        case _, Answer(_, "correction", values):
            return changes.correct(house, values)
        case s.Turn(), Answer(_, "first-player", (first,)):
            return replace(house, rounds=(replace(house.round, first=int(first)),), phase=s.Turn(int(first)))
        case s.Turn() as turn, Tap(card):
            if any(laid.card.id == card.id for room in house.rooms for laid in room.column):
                raise Refusal("That card is already in a room.")
            return replace(house, phase=s.Place(turn, card))
        case s.Turn() as turn, Answer(ask="unread-card"):
            return replace(house, phase=s.Place(turn, Card("Unread card", icon="question")))
        case s.Turn(seat), Answer():
            house = replace(house, hands=put(house.hands, seat - 1, max(s.HAND, house.hands[seat - 1])))
            following = _after(house, seat)
            return replace(house, phase=s.Turn(following) if following else s.Guessing(house.round.first))
        case s.Place(turn, card), Answer(values=(room, face)):
            return _lay(house, turn, s.Laid(card, face == "up", turn.seat), int(room))
        case s.Choose() as phase, Answer(values=values):
            return effects.choose(house, phase, values)
        case s.Guessing(seat), Answer(values=values):
            if values != (effects.PASS,):
                house = _guess(house, seat, int(values[0]), values[1])
            following = _after(house, seat)
            return replace(house, phase=s.Guessing(following)) if following else _next_round(house)
        case s.NewEvent(), Answer():
            return effects.run(house, effects.on_reading(house), s.Turn(house.round.first))
        case s.LightsOut(), Answer():
            return replace(
                house, phase=s.Over() if house.scores_itself else s.Counting(), revealed="The identities are shown."
            )
    raise AssertionError("a move that no prompt asks for")


def _after(house: House, seat: int) -> int | None:
    following = seat % house.setup.players + 1
    return None if following == house.round.first else following


def _lay(house: House, turn: s.Turn, laid: s.Laid, at: int) -> House:
    room, seat = house.rooms[at], turn.seat
    seen = s.Played(seat, tuple(card.name for card in room.characters), laid.card.symbols * laid.face_up)
    house = replace(
        house,
        rooms=put(house.rooms, at, replace(room, column=(*room.column, laid))),
        hands=put(house.hands, seat - 1, house.hands[seat - 1] - 1),
        plays=(*house.plays, seen),
        spent=(*house.spent, laid.card.id),
    )
    turn = s.Turn(seat, (*turn.rooms, at))
    return effects.run(house, effects.after_play(house, turn, laid), turn)


def _guess(house: House, by: int, of: int, key: str) -> House:
    name = next(card.name for card in house.setup.pack.of_kind("character") if card.id == key)
    right, stake = house.identities[of - 1].id == key, plural(house.round.timer, "point")
    current = replace(house.round, guesses=(*house.round.guesses, s.Guess(by, of, name, right)))
    news = (
        f"Right! Seat {of} is {name}. Seat {by} gains {stake}."
        if right
        else f"Wrong: seat {of} is not {name}, and gains {stake}."
    )
    return replace(house, rounds=(*house.rounds[:-1], current), news=(news,), revealed="A guess has been judged.")


def _next_round(house: House) -> House:
    if house.round.timer == 1:
        return replace(house, phase=s.LightsOut())
    events = () if house.setup.untagged else house.deal["events"]
    event = house.setup.pack.card("event", events[(len(house.rounds) - 1) % len(events)]) if events else None
    first = house.setup.clockwise_from(house.round.first)[-1]
    rounds = (*house.rounds, s.Round(house.round.timer - 1, first, event))
    return replace(
        house, rounds=rounds, phase=s.NewEvent(), revealed="The event is drawn." if event else house.revealed
    )


def view(house: House, viewer: int) -> View:
    timer, table = house.round.timer, viewer == TABLE
    actions: tuple[Prompt, ...] = (changes.corrections(house.rooms, house.setup.players),)
    match house.phase:
        case s.Turn() as turn:
            step = _turn_view(house, viewer, turn)
            actions += step.actions
        case s.Place(s.Turn(seat), _):
            faces = (Choice("up", "Face up", "eye"), Choice("down", "Face down", "eye-slash"))
            face = ChooseOne("play", "Which way up?", choices=faces)
            rooms = tuple(Choice(str(n), room.name, room.card.icon, then=face) for n, room in enumerate(house.rooms))
            step = View(
                f"Clues · timer {timer}",
                (f"Seat {seat} is placing a card.",),
                ChooseOne("play", "In which room?", choices=rooms) if viewer == seat else None,
                no_tap="Place the last card first.",
                waiting=(seat,),
                help="Any card in your character's room scores for you. Your symbol scores anywhere, if face up.",
            )
            actions = ()
        case s.Choose((job, *_), _):
            step = View(
                f"Effect · timer {timer}",
                (f"{job.source}: seat {job.seat} chooses.",),
                effects.prompt(house, job) if viewer == job.seat else None,
                no_tap="Finish the effect first.",
                waiting=(job.seat,),
                help=f"{job.source}. {effects.describe(job.effect)}",
            )
            actions = ()
        case s.Guessing(seat):
            step = View(
                f"Guesses · timer {timer}",
                (f"Seat {seat}: name someone, or pass.",),
                _guess_prompt(house, seat) if viewer == seat else None,
                waiting=(seat,),
                help="A right guess gains you the timer's value. A wrong one gives it to the player you named.",
            )
        case s.NewEvent():
            event = house.round.event
            story = (
                (f"{event.name}. {event.text}", *map(effects.describe, event.effects))
                if event
                else ("Read a new event.",)
            )
            step = View(
                "A new event",
                (f"Token to seat {house.round.first}.", *story),
                Read("event", "", "go on") if table else None,
                help="The timer drops, the token moves counter-clockwise, and a new event replaces the last.",
            )
        case _:
            timer = 0
            count = Read("count", "", "count up") if table else None
            step = View(
                "Morning",
                ("The night is over.",),
                count,
                help="Last chance for corrections; then all is shown.",
            )
    return replace(step, figure=str(timer), actions=actions)


def _turn_view(house: House, viewer: int, turn: s.Turn) -> View:
    seat, acts = turn.seat, viewer in (TABLE, turn.seat)
    actions: tuple[Prompt, ...] = ()
    if len(house.rounds) == 1 and turn == s.Turn(house.round.first) and viewer == TABLE:
        actions = (
            ChooseOne(
                "first-player",
                "Who has the token?",
                "Change first player",
                choices=seat_choices(house.setup.seats),
            ),
        )
    base = View(
        f"Clues · seat {house.round.first} leads",
        waiting=(seat,),
        actions=actions,
        no_tap="Two cards a turn. Press ok to end it.",
        help="Play two cards, face up or down, in any rooms. Then draw back up to four.",
    )
    done = Read("turn", "", "done") if acts else None
    if house.setup.untagged:
        return replace(
            base,
            lines=(f"Seat {seat}: play two cards, then draw up to 4.",),
            ask=done,
            no_tap=NO_CARD,
        )
    if len(turn.rooms) == s.CARDS_A_TURN:
        held = house.hands[seat - 1]
        line = f"Seat {seat}: keep your hand." if held >= s.HAND else f"Seat {seat}: draw up to {s.HAND}."
        return replace(base, lines=(line,), ask=done)
    if acts:
        actions += (
            Read("turn", "End the turn with no more cards?", "No cards left"),
            Read("unread-card", "It will count with no symbols. Go on?", "Card will not read"),
        )
    lines = (f"Seat {seat}: tap your {'second' if turn.rooms else 'first'} card.",)
    return replace(base, lines=lines, tap=TapCard("card", "clue"), actions=actions)


def _guess_prompt(house: House, seat: int) -> Prompt:
    unmasked = house.unmasked
    names = tuple(
        Choice(
            card.id,
            card.name,
            card.icon,
            barred="That identity is already public." * (card.name in unmasked.values()),
        )
        for card in house.setup.pack.of_kind("character")
    )
    barred = dict.fromkeys(unmasked, "That seat's identity is already public.") | {
        seat: "You cannot guess at yourself."
    }
    seats = seat_choices(house.setup.seats, barred, ChooseOne("guess", "They are", choices=names))
    stake = f"Guess, for {plural(house.round.timer, 'point')}?"
    return ChooseOne("guess", stake, choices=(Choice(effects.PASS, "Pass", "ban"), *seats))
