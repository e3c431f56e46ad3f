from firmware.api.game import DemoPlayer
from firmware.api.moves import Tap
from firmware.kit.random_player import any_answer


def decide(me, rng):
    if me.view.tap and me.hand:
        return Tap(me.hand[0])
    return me.view.ask and any_answer(me.seat, me.view.ask, rng)


DEMO_PLAYER = DemoPlayer(decide, lambda crew, seat, seed: crew.setup.pack.cards)
