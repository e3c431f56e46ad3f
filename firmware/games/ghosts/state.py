"""The state of a game of Ghosts: one small type for each phase."""

from msgspec import Struct

from firmware.api.game import Setup
from firmware.api.text import BLANK, Text, msg
from firmware.games.ghosts.characters import CAST

VIGOR = 5
TOUCHES = {"nothing": 0, "influence": 1, "dominate": 3}
Pair = tuple[int, int]


class Aim(Struct, frozen=True):
    wish: str  # atone or avenge
    feelings: tuple[tuple[int, str], ...]  # towards other seats' characters


class Scene(Struct, frozen=True):
    seats: Pair
    totals: Pair
    winner: int | None


class PickCharacters(Struct, frozen=True):
    pass


class SetAims(Struct, frozen=True):
    pass


class SetScene(Struct, frozen=True):
    pass


class Playing(Struct, frozen=True):
    seats: Pair


class Haunting(Struct, frozen=True):
    seats: Pair
    touches: tuple[tuple[int, tuple[str, ...]], ...] = ()  # by ghost: one for each partner


class Haunted(Struct, frozen=True):
    seats: Pair
    felt: tuple[tuple[str, ...], ...]  # by partner, sorted, so that nothing tells whose touch it was


class Totals(Struct, frozen=True):
    seats: Pair
    first: int | None = None


class Tied(Struct, frozen=True):
    scene: Scene


class Over(Struct, frozen=True):
    pass


Phase = PickCharacters | SetAims | SetScene | Playing | Haunting | Haunted | Totals | Tied | Over


class GameState(Struct, frozen=True):
    setup: Setup
    phase: Phase
    aims: tuple[Aim | None, ...]
    characters: tuple[str, ...] = ()
    scenes: tuple[Scene, ...] = ()
    paid: tuple[int, ...] = ()  # a seat for each vigor that it has paid
    gone: tuple[int, ...] = ()
    news: tuple[Text, ...] = ()
    revealed: Text = BLANK

    def vigor(self, seat: int) -> int:
        return VIGOR - self.paid.count(seat)

    def name(self, seat: int) -> Text:
        return CAST[self.characters[seat - 1]].name

    def icon(self, seat: int) -> str:
        return CAST[self.characters[seat - 1]].icon

    @property
    def present(self) -> tuple[int, ...]:
        return tuple(seat for seat in self.setup.seats if seat not in self.gone)

    def ghosts(self, partners: Pair) -> tuple[int, ...]:
        return tuple(seat for seat in self.present if seat not in partners)

    def haunts(self, seat: int) -> tuple[int, ...]:
        """The seats that a ghost has feelings about: the one on its right, or under free-haunting all."""
        if "free-haunting" in self.setup.options:
            return tuple(other for other in self.setup.seats if other != seat)
        return self.setup.clockwise_from(seat)[-1:]

    @property
    def is_spent(self) -> bool:
        return sum(self.vigor(seat) > 0 for seat in self.present) <= 1


def totals_of(state: GameState, scene: Scene) -> Text:
    one, other = map(state.name, scene.seats)
    return msg("{one} {first}, {other} {second}.", one=one, other=other, first=scene.totals[0], second=scene.totals[1])
