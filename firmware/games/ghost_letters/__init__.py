"""Ghost Letters, by Nikita Kuznetsov."""

from firmware.api.game import DemoPlayer, Game, MenuEntry, Rules
from firmware.api.text import Verbatim, msg
from firmware.games.ghost_letters import cards, demo, epilogue, flow, lessons, opening, outcome, roles, upgrade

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
        shuffle=opening.shuffle,
        start=opening.start,
        apply=flow.apply,
        view=flow.view,
        record=outcome.record,
        steps=flow.STEPS,
        upgrades=(upgrade.from_1,),
        story=epilogue.story,
    ),
    DemoPlayer(demo.decide, demo.hand, demo.owes_a_card),
    lessons.TEACHER,
    cards=cards.KIT,
)
