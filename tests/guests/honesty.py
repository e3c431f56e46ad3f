"""Keeps the players of Ghost Letters honest. Each seat draws from a pile of its own, so a card tells who sent it."""

from firmware.games.ghost_letters import senders
from firmware.games.ghost_letters.posting import ALREADY, UNSURE
from firmware.games.ghost_letters.rounds import PASS, SHOWN, VANISHED
from firmware.games.ghost_letters.state import in_the_box
from firmware.kit.random_player import pile


def sender(session, letter):
    seed = session.entry.opening.cardboard
    return next(seat for seat in session.setup.seats if letter.card in pile(session.setup, seat, seed))


def _fate(session, seat):
    """Cards with no tags cannot be told apart, so there it is the last seats' letters that were shown."""
    letters, state = session.state.rounds[-1].letters, session.state
    if session.setup.untagged:
        speakers = sorted(state.present, reverse=True)
        return SHOWN if speakers.index(seat) < sum(letter.shown for letter in letters) else VANISHED
    return next((SHOWN if one.shown else VANISHED for one in letters if sender(session, one) == seat), PASS)


def is_honest(session, seat, ask, values):
    """A player may forget, or be late, or say nothing. But what they do say is true."""
    state = session.state
    sent = [] if session.setup.untagged else [sender(session, letter) for letter in in_the_box(state)]
    match ask, *values:
        case ("signature", answer, number) if answer == ALREADY:
            return sent[int(number) - 1] == seat
        case ("signature", *_):
            return seat not in sent
        case ("claim", number):
            return sent[int(number) - 1] == seat
        case ("disclaimer",):
            signed = [at for at, letter in enumerate(in_the_box(state)) if letter.signer == seat and not letter.claims]
            return sent[signed[-1]] != seat
        case ("letter",):  # a tag that will not read
            return session.setup.untagged
        case ("order", first) if first != UNSURE:
            return sent == senders.clockwise(state, int(first))
        case ("leaving", leaver, posted):
            return session.setup.untagged or (posted == "in") == (int(leaver) in sent)
        case ("radio-pass", fate):
            return fate in (PASS, _fate(session, state.phase.speakers[0]))
        case ("statement", *speaker, fate):
            return fate == _fate(session, seat or int(speaker[0]))
    return True
