"""Ghosts, by Jason Morningstar."""

from firmware.api.game import DemoPlayer, Game, MenuEntry, Rules
from firmware.api.text import Verbatim, msg
from firmware.games.ghosts import demo, lessons, rules, upgrade, views

GAME = Game(
    "ghosts",
    MenuEntry(
        title=msg("Ghosts"),
        icon="ghost",
        pitch=msg("Tell the story of a besieged city and its ghosts, in the dark, by voice and touch."),
        credit=Verbatim("Jason Morningstar"),
        players=range(4, 11),
        usual=4,
        options={"free-haunting": msg("Free haunting"), "no-touch": msg("No touch")},
        dark=True,
    ),
    Rules(
        shuffle=lambda setup, rng: {},
        start=rules.start,
        apply=rules.apply,
        view=views.view,
        record=rules.record,
        steps={
            "character": msg("character"),
            "aim": msg("aim"),
            "scene": msg("scene"),
            "turning-point": msg("turning point"),
            "haunting": msg("haunting"),
            "total": msg("total"),
            "tie": msg("tie"),
            "ending": msg("ending"),
            "leaving": msg("leaving"),
        },
        upgrades=(upgrade.from_1,),
    ),
    DemoPlayer(demo.decide),
    lessons.TEACHER,
)
