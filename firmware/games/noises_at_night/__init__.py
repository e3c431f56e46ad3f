"""Noises at Night."""

from firmware.api.game import DemoPlayer, Game, MenuEntry, Rules
from firmware.api.text import msg
from firmware.games.noises_at_night import cards, demo, final_count, lessons, rules, scoring, setting_up, upgrade

GAME = Game(
    "noises-at-night",
    MenuEntry(
        title=msg("Noises at Night"),
        icon="moon",
        pitch=msg("Secretly be one of the things that go bump. Leave clues for points, but do not get found out."),
        credit=msg("its designers and publisher"),
        players=range(2, 5),
        usual=4,
        options={"untagged": msg("No tags")},
    ),
    Rules(
        shuffle=setting_up.shuffle,
        start=setting_up.start,
        apply=rules.apply,
        view=rules.view,
        record=scoring.record,
        steps=rules.STEPS,
        upgrades=(upgrade.from_1,),
        story=final_count.story,
    ),
    DemoPlayer(demo.decide, demo.hand),
    lessons.TEACHER,
    cards=cards.KIT,
)
