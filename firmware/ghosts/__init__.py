"""Ghosts, by Jason Morningstar."""

from firmware.ghosts import demo, rules, upgrade, views
from firmware.protocol import Game

GAME = Game(
    name="ghosts",
    title="Ghosts",
    icon="ghost",
    pitch="Tell the story of a besieged city and its ghosts, in the dark, by voice and touch.",
    credit="Jason Morningstar",
    players=range(4, 11),
    options={"free-haunting": "Free haunting", "no-touch": "No touch"},
    settle=lambda players, options: options,
    shuffle=lambda setup, rng: {},
    start=rules.start,
    apply=rules.apply,
    view=views.view,
    record=rules.record,
    demo=demo.decide,
    upgrades=(upgrade.from_1,),
    dark=True,
)
