from msgspec import Struct
from msgspec.structs import replace

from firmware.api.game import Rules, Setup
from firmware.api.moves import Tap
from firmware.api.prompts import ChooseSeveral, Page, TapCard, View, seat_choices
from firmware.api.text import msg, who


class Crew(Struct, frozen=True):
    setup: Setup
    mole: int
    prize: str = ""
    named: tuple[tuple[int, tuple[str, ...]], ...] = ()

    @property
    def waiting(self):
        return tuple(seat for seat in self.setup.seats if seat not in dict(self.named))


def apply(crew, move):
    if isinstance(move, Tap):
        return replace(crew, prize=move.card.id)
    return replace(crew, named=(*crew.named, (move.seat, move.values)))


def view(crew, viewer):
    if not crew.prize:
        return View(msg("The prize"), (msg("Tap a gem."),), tap=TapCard("prize", "gem"), waiting=(1,))
    if not crew.waiting:
        return View(msg("Found out"), (msg("{seat} was the mole.", seat=who(crew.mole)),))
    ask = ChooseSeveral("suspects", msg("Who?"), secret=True, choices=seat_choices(crew.setup.seats), least=2, most=3)
    role = Page(msg("The mole") if viewer == crew.mole else msg("The crew"))
    secrets = (role,) if viewer else ()
    return View(msg("Suspects"), ask=ask if viewer in crew.waiting else None, waiting=crew.waiting, secrets=secrets)


def record(crew):
    return None if crew.waiting else {"winners": [seat for seat, named in crew.named if str(crew.mole) in named]}


RULES = Rules(
    shuffle=lambda setup, rng: {"mole": (rng.choice(setup.seats),)},
    start=lambda setup, deal: Crew(setup, deal["mole"][0]),
    apply=apply,
    view=view,
    record=record,
    steps={"prize": msg("prize"), "suspects": msg("suspects")},
)
