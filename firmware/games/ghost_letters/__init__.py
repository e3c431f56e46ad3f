"""Ghost Letters, by Nikita Kuznetsov."""

from firmware.api.game import DemoPlayer, Game, MenuEntry, Rules
from firmware.api.text import Verbatim, msg
from firmware.games.ghost_letters import cards, demo, epilogue, lessons, outcome, roles, rules, setting_up, upgrade

GAME = Game(
    "ghost-letters",
    MenuEntry(
        title=msg("Ghost Letters"),
        icon="envelope",
        pitch=msg("Solve a murder by posting picture cards to its silent victim. One of you did it."),
        credit=Verbatim("Nikita Kuznetsov"),
        players=range(2, 13),
        usual=4,
        options=roles.OPTIONS,
        settle=roles.settle,
        screenless="classic",
    ),
    Rules(
        shuffle=setting_up.shuffle,
        start=setting_up.start,
        apply=rules.apply,
        view=rules.view,
        record=outcome.record,
        steps=rules.STEPS,
        upgrades=(upgrade.from_1,),
        story=epilogue.story,
    ),
    DemoPlayer(demo.decide, demo.hand, demo.owes_a_card),
    lessons.TEACHER,
    cards=cards.KIT,
)
