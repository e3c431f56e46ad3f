"""For any deck. A viewer may not know the roles that its own does not see, who pointed where, whom a protection
saved, or whose vote was whose. All of that is read from the deck."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property

from msgspec.structs import replace

from firmware.api.game import Deal
from firmware.api.moves import Answer, Move, Tap
from firmware.api.role_decks import LEARN_ROLE, LEARN_TEAM, OPEN, PROTECT, REMOVE
from firmware.games.role_deck import state as s
from firmware.kit.paired_games import PairedGames, rotated


class RoleDeckPair(PairedGames[s.GameState]):
    def _seems(self, state: s.GameState, seat: int, *, at_night: bool) -> str:
        if not self.viewer:
            return ""
        own, role = state.role(self.viewer), state.role(seat)
        passes_for = state.deck.role(role.learnt_as or role.name)
        learnt = {LEARN_TEAM: passes_for.team, LEARN_ROLE: passes_for.name}.get(own.at_night, "")
        return learnt if at_night else dict(own.sees).get(role.name, "")

    @cached_property
    def _swaps(self) -> dict[int, int]:
        """Whose role each seat has in the second game. Roles change among seats that seem alike: those that last
        longest, or at times all, if being out shows no role."""
        end = self.first.state
        most_kept = len(end.out) if end.deck.reveal or self.rng.random() < 0.5 else 0
        for kept in range(most_kept, -1, -1):
            alike: dict[str, list[int]] = {}
            for seat in set(self.setup.seats) - {self.viewer, *end.out[:kept]}:
                alike.setdefault(self._seems(end, seat, at_night=False), []).append(seat)
            swaps = {seat: other for seats in alike.values() for seat, other in rotated(seats).items()}
            if any(end.role(seat) != end.role(other) for seat, other in swaps.items()):
                return swaps
        return {}

    def other_deal(self) -> Deal:
        return {"roles": tuple(self.deal["roles"][self._swaps.get(seat, seat) - 1] for seat in self.setup.seats)}

    def _pick(self, state: s.GameState, night: s.Night, seat: int) -> int:
        """The same victims, by other hands. If there were none, the attack and the protection move elsewhere."""
        picks, was = dict(night.picks), self._swaps.get(seat, seat)
        acts = [other for other in picks if state.role(other).at_night in (REMOVE, PROTECT)]
        if was not in acts:
            return self.rng.choice(state.living)
        if not night.out and self.viewer not in acts:
            return rotated(state.living)[picks[was]]
        if state.role(was).at_night == PROTECT:
            return picks[was]
        pack = [o for o in sorted(acts) if state.role(o).at_night == REMOVE]
        return Counter(picks[o] for o in pack if state.role(o).team == state.role(was).team).most_common(1)[0][0]

    def _vote(self, state: s.GameState, vote: s.Vote, seat: int) -> int:
        """Secret votes change hands. The game's last vote goes differently, which nobody may see until it is in."""
        votes = {voter: choice for voter, choice in vote.votes if voter != self.viewer}
        if vote is [step for step in self.first.state.past if isinstance(step, s.Vote)][-1]:
            return self.rng.choice((s.AYE, s.NAY) if vote.yes_or_no else [s for s in state.living if s != seat])
        others = {voter: votes[other] for voter, other in rotated(list(votes)).items()}
        allowed = state.deck.vote != OPEN and (vote.yes_or_no or all(voter != at for voter, at in others.items()))
        return (others if allowed else votes)[seat]

    def pairs(self) -> Iterator[tuple[Move, Move]]:
        taps = [move for _, move in self.trace if isinstance(move, Tap)]
        for state, move in self.trace:
            other, steps = move, self.first.state.past[len(state.past) :][:1]
            match move, *steps:
                case Tap(), *_:
                    seat = state.waiting[0]
                    other = taps[self._swaps.get(seat, seat) - 1]
                case Answer(seat, "pick") as answer, s.Night() as night if seat != self.viewer:
                    other = replace(answer, values=(str(self._pick(state, night, seat)),))
                case Answer(seat, "vote") as answer, s.Vote() as vote if seat != self.viewer:
                    other = replace(answer, values=(str(self._vote(state, vote, seat)),))
            yield move, other

    def _told(self, state: s.GameState) -> object:
        deck, votes = state.deck, [step.votes for step in state.past if isinstance(step, s.Vote)]
        pointed = [at for night in state.nights for seat, at in night.picks if seat == self.viewer]
        return (
            [(seat, deck.reveal and state.role(seat)) for seat in state.out],
            [cast if deck.vote == OPEN else Counter(choice for _, choice in cast) for cast in votes],
            [self._seems(state, at, at_night=True) for at in pointed],
        )

    def rightly_differ(self, one: s.GameState, other: s.GameState) -> bool:
        ended = any(isinstance(state.phase, s.RolesShown | s.Over) for state in (one, other))
        return ended or self._told(one) != self._told(other)


PAIRED_GAMES = RoleDeckPair
