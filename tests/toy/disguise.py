from firmware.kit.disguise import Disguise
from firmware.kit.whim import any_answer


class MoleDisguise(Disguise):
    def other_deal(self):
        return {"mole": (self.deal["mole"][0] % self.setup.players + 1,)}

    def pairs(self):
        for crew, move in self.trace:
            yield (
                move,
                any_answer(move.seat, self.game.rules.view(crew, move.seat).ask, self.rng) if crew.prize else move,
            )

    def rightly_differ(self, one, other):
        return not one.waiting


DISGUISE = MoleDisguise
