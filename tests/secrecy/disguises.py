"""What each game's viewers may not know, from the rulebooks."""

from msgspec.structs import replace

from firmware.ghost_letters import state as letters
from firmware.ghosts import rules as ghosts
from firmware.noises_at_night import state as noises
from firmware.protocol import TABLE, Answer, Tap
from firmware.whim import any_answer
from tests.secrecy.harness import ONLOOKER, Disguise

CULPRITS = {"murderer", "accomplice"}
MAY_SEE = {
    "ghost": {*CULPRITS, "witness", "expert", "blackmailer", "detective"},
    "murderer": CULPRITS,
    "accomplice": CULPRITS,
    "blackmailer": CULPRITS,
    "witness": {"murderer"},
}
KNOW_THE_CLUES = {"ghost", "expert", *CULPRITS}
OPPOSITE = {"atone": "avenge", "avenge": "atone", "aid": "ruin", "ruin": "aid", "ignore": "aid"}


def rotated(items):
    return dict(zip(items, [*items[1:], *items[:1]], strict=True))


class LettersDisguise(Disguise):
    """Other roles, picks, senders, vanished cards, private answers and open ballots."""

    game = "ghost-letters"

    def find_viewer(self, role):
        self.role = role
        self.roles = list(self.deal["roles"])
        self.taps_roles = self.rng.random() < 0.5
        if role not in (None, *self.roles):  # the discarded Murderer
            self.roles[self.roles.index("detective")] = role
            self.deal["roles"] = tuple(self.roles)
            self.rules.state = self.rules.game.start(self.setup, self.deal)
        return self.roles.index(role) + 1 if role else ONLOOKER

    def _role_card(self, roles, seat):
        cards = [card for card in self.setup.pack.of_kind("role") if card.role == roles[seat]]
        return Tap(cards[roles[:seat].count(roles[seat])])

    def amend(self, case, move):
        match case.phase:
            case letters.PickGhost():
                return replace(move, values=(str(self.roles.index("ghost") + 1),))
            case letters.PickDealing():
                return replace(move, values=("tap" if self.taps_roles else "deal",))
            case letters.TapRoles(cards):
                return self._role_card(self.roles, len(cards))
            case letters.Talk() if move.ask == "ability":
                ability = case.characters[move.seat - 1].ability
                tells_viewer = ability.who == "all" or move.seat == self.viewer
                return None if ability.do == "strike" or (ability.do == "test" and tells_viewer) else move
        return move

    def other_deal(self):
        seen = {"ghost", *MAY_SEE.get(self.role, ())}
        unknown = [at for at, role in enumerate(self.roles) if role not in seen and at + 1 != self.viewer]
        pool = [self.roles[at] for at in unknown]
        if "discard-role" in self.setup.options and self.role in (None, "detective"):
            pool.append("detective" if "murderer" in self.roles else "murderer")
        self.other_roles = list(self.roles)
        for _ in range(50):  # until every role that can be somewhere else is
            for at, role in zip(unknown, self.rng.sample(pool, len(pool)), strict=False):
                self.other_roles[at] = role
            if all(self.other_roles[at] != self.roles[at] or self.roles[at] == "detective" for at in unknown):
                break
        return self.deal | {"roles": tuple(self.other_roles)}

    def _other_letters(self):
        used = letters.cards_in_play(self.end)
        spare = [card for card in self.setup.pack.of_kind("clue") if card.id not in used]
        swaps = {}
        for past in self.end.rounds:
            others = [letter for letter in past.letters if letter.seat != self.viewer and letter.card.id]
            for letter, instead in rotated(others).items():
                swaps[letter.card] = instead.card if instead.shown or self.role == "ghost" else spare.pop()
        return swaps

    def pairs(self):
        swaps = self._other_letters()
        decider = self.other_roles.index("murderer" if "murderer" in self.other_roles else "ghost") + 1
        for case, move in self.trace:
            other, own = move, getattr(move, "seat", None) in (TABLE, self.viewer)
            match case.phase:
                case letters.TapRoles(cards):
                    other = self._role_card(self.other_roles, len(cards))
                case letters.Night() if not own:
                    other = any_answer(move.seat, self.rules.game.view(case, move.seat).ask, self.rng)
                    if self.role in KNOW_THE_CLUES and move.seat == decider:
                        other = replace(move, values=tuple(map(str, self.end.true_clues)))
                case letters.Letters() if isinstance(move, Tap):
                    other = Tap(swaps.get(move.card, move.card))
                case letters.Question(asker) if (
                    not own and asker != self.viewer and not case.characters[asker - 1].ability.who
                ):
                    other = any_answer(move.seat, self.rules.game.view(case, move.seat).ask, self.rng)
                case letters.Vote() if not own and len(self.rules.game.view(case, TABLE).waiting) > 1:
                    yield move, any_answer(move.seat, self.rules.game.view(case, move.seat).ask, self.rng)
            yield move, other  # for a vote, this changes it to the same in both before it is shown

    def rightly_differ(self, *cases):
        after_verdict = letters.NameWitness | letters.PointAtBlackmailer | letters.Over
        shown = [
            [case.roles[b.outcome - 1] == "accomplice" for b in case.ballots if b.stage == "arrest" and b.outcome]
            for case in cases
        ]
        return isinstance(cases[0].phase, after_verdict) or shown[0] != shown[1]

    def probes(self, case):
        return [card for card in (*case.grid[0][:1], *case.hints()[:1]) if card.id]


class NoisesDisguise(Disguise):
    """Other identities, and the faces of others' face-down cards."""

    game = "noises-at-night"

    def amend(self, house, move):
        match house.phase:
            case noises.PickIdentities():
                return replace(move, values=(self.rng.choice(["deal", "pick", *["tap"] * (not self.setup.untagged)]),))
            case noises.GiveIdentities(by_tap, given):
                seat = given.index(None) + 1
                card = self._identity(self.deal, seat)
                return Tap(card) if by_tap else Answer(seat, "identity", (card.id,))
            case noises.Guessing() if house.round.timer > 2:
                return replace(move, values=("pass",))
            case noises.Choose(jobs) if jobs[0].effect.do == "turn" and house.round.timer > 2:
                return replace(move, values=("pass",))
        return move

    def _identity(self, deal, seat):
        return self.setup.pack.card("character", deal["identities"][seat - 1])

    def other_deal(self):
        order = self.deal["identities"]
        own = [key for seat, key in enumerate(order, 1) if seat == self.viewer]
        swaps = rotated([card.id for card in self.setup.pack.of_kind("character") if card.id not in own])
        self.other = self.deal | {"identities": tuple(swaps.get(key, key) for key in order)}
        return self.other

    def pairs(self):
        placed = [(house.phase.card, move) for house, move in self.trace if isinstance(house.phase, noises.Place)]
        swaps = rotated([card for card, move in placed if move.values[1] == "down" and move.seat != self.viewer])
        for house, move in self.trace:
            if isinstance(house.phase, noises.GiveIdentities):
                card = self._identity(self.other, house.phase.given.index(None) + 1)
                yield move, Tap(card) if isinstance(move, Tap) else replace(move, values=(card.id,))
            else:
                yield move, Tap(swaps.get(move.card, move.card)) if isinstance(move, Tap) else move

    def rightly_differ(self, *houses):
        public = [
            (house.guesses, [laid.card for room in house.rooms for laid in room.column if laid.face_up])
            for house in houses
        ]
        return isinstance(houses[0].phase, noises.Counting | noises.Over) or public[0] != public[1]

    def probes(self, house):
        return [laid.card for room in house.rooms for laid in room.column if laid.face_up or laid.by == self.viewer][:2]


class GhostsDisguise(Disguise):
    """Other ghosts' aims, whose touch was whose, and what the other partner feels."""

    game = "ghosts"

    def pairs(self):
        hauntings = []
        for city, move in self.trace:
            if isinstance(city.phase, ghosts.Haunting):
                hauntings += [[]] * (not city.phase.touches)
                hauntings[-1] = [*hauntings[-1], move]
        touches = []
        for haunting in hauntings:
            swaps = rotated([move for move in haunting if move.seat != self.viewer])
            touches += [(swaps.get(move, move).values, haunting is hauntings[-1]) for move in haunting]
        for city, move in self.trace:
            other = move
            if isinstance(city.phase, ghosts.SetAims) and move.seat != self.viewer:
                other = replace(move, values=tuple(OPPOSITE[value] for value in move.values))
            elif isinstance(city.phase, ghosts.Haunting):
                values, last = touches.pop(0)
                if last and move.seat != self.viewer:
                    values = [
                        v if seat == self.viewer else "dominate"
                        for seat, v in zip(city.phase.seats, values, strict=True)
                    ]
                other = replace(move, values=tuple(values))
            yield move, other

    def rightly_differ(self, *cities):
        told = [(city.scenes, getattr(city.phase, "scene", None)) for city in cities]
        return isinstance(cities[0].phase, ghosts.Over) or told[0] != told[1]
