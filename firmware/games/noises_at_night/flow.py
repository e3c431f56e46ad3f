"""Which part of the rules has each phase, and what every view has in it."""

from msgspec.structs import replace

from firmware.api.moves import TABLE, Move
from firmware.api.prompts import View, watching
from firmware.api.text import BLANK, msg
from firmware.games.noises_at_night import closing, knowledge, opening, rounds, show, tapping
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
    "clues": msg("turns"),
    "correction": msg("correction"),
    "give-point": msg("correction"),
    "take-point": msg("correction"),
    "guess": msg("guess"),
    "event": msg("event"),
    "count": msg("count"),
    "tie-break": msg("tie-break"),
    "sharing": msg("symbol"),
    "symbol": msg("symbol"),
    "description": msg("correction"),
    "column": msg("count"),
    "home": msg("room"),
    "leaving": msg("leaving"),
}


def apply(house: House, move: Move) -> House:
    house = replace(house, news=(), revealed=BLANK)
    if isinstance(house.phase, s.Opening):
        return opening.apply(house, move)
    if isinstance(house.phase, s.CountingByTap):
        return tapping.apply(house, move)
    return rounds.apply(house, move) if isinstance(house.phase, s.InRound) else closing.apply(house, move)


def view(house: House, viewer: int) -> View:
    if isinstance(house.phase, s.Over):
        final = replace(closing.final_view(house), board=knowledge.board(house), gone=house.gone, learnt=house.learnt)
        return replace(final, show=tuple(show.count_up(house))) if viewer == TABLE else final
    if viewer in house.gone:
        return watching(view(house, TABLE))
    if isinstance(house.phase, s.Opening):
        step = opening.view(house, viewer)
    elif isinstance(house.phase, s.CountingByTap):
        step = tapping.view(house, viewer)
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
        gone=house.gone,
        known=knowledge.known(house, viewer),
    )
