"""What a viewer may not know: other ghosts' aims, whose touch was whose, and what the other partner feels."""

from collections.abc import Iterator

from msgspec.structs import replace

from firmware.api.moves import Answer, Move
from firmware.games.ghosts import state as s
from firmware.kit.paired_games import PairedGames, rotated

_OPPOSITE = {"atone": "avenge", "avenge": "atone", "aid": "ruin", "ruin": "aid", "ignore": "aid"}


class GhostsPair(PairedGames[s.GameState]):
    def pairs(self) -> Iterator[tuple[Move, Move]]:
        trace = [(state.phase, move) for state, move in self.trace if isinstance(move, Answer)]
        hauntings: list[list[Answer]] = []
        for phase, move in trace:
            if isinstance(phase, s.Haunting):
                if not phase.touches:
                    hauntings.append([])
                hauntings[-1] = [*hauntings[-1], move]
        touches = []
        for haunting in hauntings:
            swaps = rotated([move for move in haunting if move.seat != self.viewer])
            touches += [(swaps.get(move, move).values, haunting is hauntings[-1]) for move in haunting]
        for phase, move in trace:
            values = move.values
            if isinstance(phase, s.SetAims) and move.seat != self.viewer:
                values = tuple(_OPPOSITE[value] for value in values)
            elif isinstance(phase, s.Haunting):
                values, last = touches.pop(0)
                if last and move.seat != self.viewer:
                    felt = zip(phase.seats, values, strict=True)
                    values = tuple(touch if seat == self.viewer else "dominate" for seat, touch in felt)
            yield move, replace(move, values=values)

    def rightly_differ(self, one: s.GameState, other: s.GameState) -> bool:
        told = [(state.scenes, getattr(state.phase, "scene", None)) for state in (one, other)]
        return isinstance(one.phase, s.Over) or told[0] != told[1]


PAIRED_GAMES = GhostsPair
