"""Which part of the rules has each phase, and what every view has in it."""

from msgspec.structs import replace

from firmware.api.moves import Move
from firmware.api.prompts import View
from firmware.api.text import BLANK, msg
from firmware.games.noises_at_night import closing, knowledge, opening, rounds
from firmware.games.noises_at_night import state as s
from firmware.games.noises_at_night.state import House

STEPS = {
    "layout": msg("layout"),
    "room": msg("room"),
    "deal": msg("deal"),
    "identity": msg("identity"),
    "look": msg("look"),
    "first-player": msg("first player"),
    "card": msg("card"),
    "unread-card": msg("unread card"),
    "play": msg("play"),
    "choice": msg("choice"),
    "turn": msg("turn"),
    "correction": msg("correction"),
    "guess": msg("guess"),
    "event": msg("event"),
    "count": msg("count"),
    "tie-break": msg("tie-break"),
}


def apply(house: House, move: Move) -> House:
    house = replace(house, news=(), revealed=BLANK)
    if isinstance(house.phase, s.Opening):
        return opening.apply(house, move)
    return rounds.apply(house, move) if isinstance(house.phase, s.InRound) else closing.apply(house, move)


def view(house: House, viewer: int) -> View:
    if isinstance(house.phase, s.Over):
        return replace(closing.final_view(house), board=knowledge.board(house))
    if isinstance(house.phase, s.Opening):
        step = opening.view(house, viewer)
    else:
        step = (rounds.view if isinstance(house.phase, s.InRound) else closing.counting_view)(house, viewer)
    return replace(
        step,
        pages=knowledge.open_pages(house),
        secrets=knowledge.secret_pages(house, viewer),
        actions=step.actions + knowledge.face_down(house, viewer),
        board=knowledge.board(house),
        news=house.news,
        revealed=house.revealed,
        known=knowledge.known(house, viewer),
    )
