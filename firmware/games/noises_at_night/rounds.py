"""A round: clues, guesses, the timer and a new event."""

from msgspec.structs import replace

from firmware.api.moves import TABLE, Answer, Move, Refusal, Tap
from firmware.api.packs import UNREAD
from firmware.api.prompts import (
    DONE,
    GO_ON,
    NO_CARD,
    YES,
    Choice,
    ChooseOne,
    Prompt,
    Read,
    View,
    seat_choices,
    tap_a_clue,
)
from firmware.api.text import BLANK, Quote, Varied, msg, who
from firmware.games.noises_at_night import changes, effects, tapping
from firmware.games.noises_at_night import state as s
from firmware.games.noises_at_night.state import House
from firmware.kit.leaving import has_left, leaving_prompt
from firmware.kit.piles import put

_ALL_HAVE_PLAYED = Read("clues", ok=msg("all have played"))


def apply(house: House, move: Move) -> House:
    match house.phase, move:
        case _, Answer(_, "correction", values):
            return changes.correct(house, values)
        case _, Answer(_, "give-point" | "take-point" as ask, (seat,)):
            return changes.correct(house, ("points", seat, "1" if ask == "give-point" else "-1"))
        case _, Answer(_, "leaving", (seat,)):
            return _without(house, int(seat))
        case _, Answer(ask="clues"):
            return replace(house, phase=s.Guessing(house.in_turn[0]))
        case s.Turn(), Answer(_, "first-player", (first,)):
            return replace(house, rounds=(replace(house.round, first=int(first)),), phase=s.Turn(int(first)))
        case s.Turn() as turn, Tap(card):
            if any(laid.card.key == card.key for room in house.rooms for laid in room.column):
                raise Refusal(msg("That card is already in a room."))
            return replace(house, phase=s.Place(turn, card))
        case s.Turn() as turn, Answer(ask="unread-card"):
            return replace(house, phase=s.Place(turn, UNREAD))
        case s.Turn(player), Answer():
            return _next_turn(house, player)
        case s.Place(turn, card), Answer(values=(room, face)):
            return _lay(house, turn, s.Laid(card, face == "up", turn.seat), int(room))
        case s.Choose() as phase, Answer(values=values):
            return effects.choose(house, phase, values)
        case s.Guessing(player), Answer(values=values):
            if values != (effects.PASS,):
                house = _guess(house, player, int(values[0]), values[1])
            return _next_guess(house, player)
        case s.NewEvent(), Answer():
            return effects.run(house, effects.on_reading(house), s.Turn(house.round.first))
        case s.LightsOut(), Answer():
            house = replace(
                house,
                phase=s.Over() if house.scores_itself else s.Counting(),
                revealed=msg("The identities are shown."),
            )
            return tapping.begin(house) if house.taps_at_the_end else house
    raise AssertionError("a move that no prompt asks for")


def _after(house: House, seat: int) -> tuple[int, ...]:
    """Those whose turns are still to come."""
    order = house.setup.clockwise_from(house.round.first)
    return tuple(other for other in order[order.index(seat) + 1 :] if other not in house.gone)


def _next_turn(house: House, seat: int) -> House:
    house = replace(house, hands=put(house.hands, seat - 1, max(s.HAND, house.hands[seat - 1])))
    following = _after(house, seat)
    return replace(house, phase=s.Turn(following[0]) if following else s.Guessing(house.in_turn[0]))


def _next_guess(house: House, seat: int) -> House:
    following = _after(house, seat)
    return replace(house, phase=s.Guessing(following[0])) if following else _next_round(house)


def _without(house: House, seat: int) -> House:
    """Their identity stays secret, and can still be guessed."""
    house = replace(house, gone=tuple(sorted((*house.gone, seat))), news=(has_left(seat),))
    match house.phase:
        case s.Turn(player) if player == seat:
            return _next_turn(house, seat)
        case s.Guessing(player) if player == seat:
            return _next_guess(house, seat)
        case s.NewEvent() if house.round.first == seat:
            return replace(house, rounds=(*house.rounds[:-1], replace(house.round, first=house.in_turn[-1])))
    return house


def _lay(house: House, turn: s.Turn, laid: s.Laid, at: int) -> House:
    room, seat = house.rooms[at], turn.seat
    seen = s.Played(seat, room.characters, laid.card.symbols * laid.face_up)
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
    card, right = house.setup.pack.card("character", key), house.identities[of - 1].id == key
    current = replace(house.round, guesses=(*house.round.guesses, s.Guess(by, of, card, right)))
    told = {"of": who(of), "character": card.title, "points": changes.points(house.round.timer)}
    news = (
        msg("Right! {of} is {character}. {by} gains {points}.", by=who(by), **told)
        if right
        else msg("Wrong: {of} is not {character}, and gains {points}.", **told)
    )
    return replace(house, rounds=(*house.rounds[:-1], current), news=(news,), revealed=msg("A guess has been judged."))


def _next_round(house: House) -> House:
    if house.round.timer == 1:
        return replace(house, phase=s.LightsOut())
    events = () if house.by_hand else house.deal["events"]
    event = house.setup.pack.card("event", events[(len(house.rounds) - 1) % len(events)]) if events else None
    first = house.in_turn[-1]
    rounds = (*house.rounds, s.Round(house.round.timer - 1, first, event))
    return replace(
        house, rounds=rounds, phase=s.NewEvent(), revealed=msg("The event is drawn.") if event else house.revealed
    )


def view(house: House, viewer: int) -> View:
    timer, table = house.round.timer, viewer == TABLE
    actions: tuple[Prompt, ...] = (
        *changes.one_point(house.setup.players, viewer or getattr(house.phase, "seat", house.round.first)),
        changes.corrections(house.rooms, house.setup.players),
        *(leaving_prompt(sorted(house.in_turn)),) * (table and len(house.in_turn) > min(s.TIMER)),
    )
    match house.phase:
        case s.Turn() as turn:
            step = _turn_view(house, viewer, turn)
            actions += step.actions
        case s.Place(s.Turn(seat), _):
            faces = (Choice("up", msg("Face up"), "eye"), Choice("down", msg("Face down"), "eye-slash"))
            face = ChooseOne("play", msg("Which way up?"), choices=faces)
            rooms = tuple(Choice(str(n), room.title, room.card.icon, then=face) for n, room in enumerate(house.rooms))
            step = View(
                msg("Clues · timer {timer}", timer=timer),
                (msg("{seat} is placing a card.", seat=who(seat)),),
                ChooseOne("play", msg("In which room?"), choices=rooms) if viewer == seat else None,
                no_tap=msg("Place the last card first."),
                waiting=(seat,),
                help=msg("Any card in your character's room scores for you. Your symbol scores anywhere, if face up."),
            )
            actions = ()
        case s.Choose((job, *_), _):
            step = View(
                msg("Effect · timer {timer}", timer=timer),
                (msg("{card}: {seat} chooses.", card=job.source.title, seat=who(job.seat)),),
                effects.prompt(house, job) if viewer == job.seat else None,
                no_tap=msg("Finish the effect first."),
                waiting=(job.seat,),
                help=msg("{card}. {text}", card=job.source.title, text=effects.describe(job.effect)),
            )
            actions = ()
        case s.Guessing(seat):
            step = View(
                msg("Guesses · timer {timer}", timer=timer),
                (msg("{seat}: name someone, or pass.", seat=who(seat)),),
                _guess_prompt(house, seat) if viewer == seat else None,
                waiting=(seat,),
                help=msg("A right guess gains you the timer's value. A wrong one gives it to the player you named."),
            )
        case s.NewEvent():
            event = house.round.event
            story = (
                (msg("{card}. {text}", card=event.title, text=Quote(event.text)), *map(effects.describe, event.effects))
                if event
                else (msg("Read a new event, and play."),)
            )
            step = View(
                msg("A new event"),
                (msg("Token to {seat}.", seat=who(house.round.first)), *story),
                Read("event", ok=GO_ON) if table else None,
                instead=_ALL_HAVE_PLAYED if house.by_hand and viewer == house.round.first else None,
                help=msg("The timer drops, the token moves counter-clockwise, and a new event replaces the last."),
            )
        case _:
            timer = 0
            count = Read("count", ok=msg("count up")) if table else None
            step = View(
                msg("Morning"),
                (msg("The night is over."),),
                count,
                help=msg("Last chance for corrections; then all is shown."),
            )
    return replace(step, figure=str(timer), actions=actions)


def _turn_view(house: House, viewer: int, turn: s.Turn) -> View:
    seat, acts = turn.seat, viewer in (TABLE, turn.seat)
    actions: tuple[Prompt, ...] = ()
    if len(house.rounds) == 1 and turn == s.Turn(house.round.first) and viewer == TABLE:
        actions = (
            ChooseOne(
                "first-player",
                msg("Who has the token?"),
                msg("Change first player"),
                choices=seat_choices(sorted(house.in_turn)),
            ),
        )
    base = View(
        msg("Clues · {seat} leads", seat=who(house.round.first)),
        waiting=(seat,),
        actions=actions,
        no_tap=Varied(msg("Two cards a turn. Press ok to end it."), msg("Two cards a turn. End it now.")),
        help=msg("Play two cards, face up or down, in any rooms. Then draw back up to four."),
    )
    done = Read("turn", ok=DONE) if acts else None
    if house.by_hand:
        line = msg("{seat}: play two cards, then draw up to 4.", seat=who(seat))
        if viewer == TABLE and _after(house, seat):
            line = msg("From {seat} on: play two, draw up to 4.", seat=who(seat))
        everyone = _ALL_HAVE_PLAYED if viewer == seat else None
        no_tap = msg("Cards are tapped at the end.") if house.taps_at_the_end else NO_CARD
        return replace(base, lines=(line,), ask=done, instead=everyone, no_tap=no_tap)
    if len(turn.rooms) == s.CARDS_A_TURN:
        line = msg("{seat}: draw up to {hand}.", seat=who(seat), hand=s.HAND)
        if house.hands[seat - 1] >= s.HAND:
            line = msg("{seat}: keep your hand.", seat=who(seat))
        return replace(base, lines=(line,), ask=done)
    if acts:
        actions += (
            Read("turn", msg("End the turn with no more cards?"), msg("No cards left"), ok=YES),
            Read("unread-card", msg("It will count with no symbols. Go on?"), msg("Card will not read"), ok=YES),
        )
    line = msg("{seat}: tap your first card.", seat=who(seat))
    if turn.rooms:
        line = msg("{seat}: tap your second card.", seat=who(seat))
    return replace(base, lines=(line,), tap=tap_a_clue("card"), actions=actions)


def _guess_prompt(house: House, seat: int) -> ChooseOne:
    unmasked = house.unmasked
    names = tuple(
        Choice(
            card.id,
            card.title,
            card.icon,
            barred=msg("That identity is already public.") if card in unmasked.values() else BLANK,
        )
        for card in house.setup.pack.of_kind("character")
    )
    barred = dict.fromkeys(unmasked, msg("That seat's identity is already public.")) | {
        seat: msg("You cannot guess at yourself.")
    }
    seats = seat_choices(house.setup.seats, barred, ChooseOne("guess", msg("They are"), choices=names))
    stake = msg("Guess, for {points}?", points=changes.points(house.round.timer))
    return ChooseOne("guess", stake, choices=(Choice(effects.PASS, msg("Pass"), "ban"), *seats))
