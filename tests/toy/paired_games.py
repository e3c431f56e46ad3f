from firmware.kit.paired_games import PairedGames
from firmware.kit.random_player import any_answer


class MolePair(PairedGames):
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


PAIRED_GAMES = MolePair
