"""Plays any role deck. Ours are the .toml files in this folder."""

from functools import partial

from firmware.api.game import UNTAGGED, DemoPlayer, Game, MenuEntry, Rules
from firmware.api.role_decks import RoleDeck
from firmware.api.text import Verbatim, msg
from firmware.games.role_deck import cards, demo, epilogue, lessons, rules, views

_USUAL = 7


def game_of(name: str, deck: RoleDeck) -> Game[rules.GameState]:
    return Game(
        name,
        MenuEntry(
            title=deck.said(deck.title),
            icon=deck.icon,
            pitch=deck.said(deck.text),
            credit=Verbatim(deck.credit),
            players=deck.sizes,
            usual=min(deck.sizes, key=lambda players: abs(players - _USUAL)),
            options={UNTAGGED: cards.NO_CARDS},
        ),
        Rules(
            shuffle=partial(rules.shuffle, deck),
            start=partial(rules.start, deck),
            apply=rules.apply,
            view=views.view,
            record=epilogue.record,
            steps={
                "role-card": msg("role card"),
                "deal": msg("deal"),
                "look": msg("look"),
                "pick": msg("pick"),
                "call": msg("end of talk"),
                "vote": msg("vote"),
                "nightfall": msg("start of the night"),
                "ending": msg("ending"),
                "outcome": msg("outcome"),
                "leaving": msg("leaving"),
            },
        ),
        DemoPlayer(demo.decide, demo.hand),
        lessons.teacher(deck),
        deck=deck,
        cards=cards.kit(name, deck),
    )
