"""Who holds which seat by phone, and who is asking for one. A phone is known by the digest of its token."""

import hashlib
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

from device.core.players import ALL_SEATS, LONGEST_PLAYER_NAME
from device.front.seats import Front
from device.panels.offer import Intent, Offer
from firmware.api.moves import TABLE, Refusal
from firmware.api.packs import tidy
from firmware.api.prompts import Action, Choice, ChooseOne
from firmware.api.text import Text, Verbatim, msg

ASK_FOR, ASK_BEFORE_A_GAME = 60.0, 300.0
ASK_AGAIN_AFTER = 20.0
LONGEST_PAUSE = 600.0
OPEN_FOR = 600.0
MOST_KNOCKS = 24
_CHANGES_OF_MIND = 2


class Admit(Action, frozen=True):
    granted: bool = False


@dataclass(frozen=True)
class Knock:
    key: str
    address: str
    seat: int
    name: str
    until: float


def token_digest(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


class Door:
    """`tell` is given each phone that has lost its seat or its request, and why."""

    def __init__(self, front: Front, tell: Callable[[str, Text], None]) -> None:
        self.seats = front.recall("phones", dict[int, str], {})
        self.knocks: list[Knock] = []
        self.open_until = 0.0  # while it is open, a free seat needs no yes
        self._front = front
        self._tell = tell
        self._refused: dict[str, float] = {}
        self._noes: Counter[str] = Counter()
        self._withdrawn: Counter[str] = Counter()

    def seat_of(self, key: str) -> int:
        return next((seat for seat, held in self.seats.items() if held == key), 0)

    def knock_of(self, key: str) -> Knock | None:
        return next((knock for knock in self.knocks if knock.key == key), None)

    def knock(self, key: str, address: str, seat: int, name: str) -> None:
        """Raises a Refusal. A request outlasts its socket, since a phone may lock while it waits."""
        now, name, in_play = self._front.now(), tidy(name), self._front.status().in_play
        self._refused = {address: until for address, until in self._refused.items() if until > now}
        if seat not in ALL_SEATS:
            raise Refusal(msg("That seat cannot be taken."))
        if not name:
            raise Refusal(msg("Give a name of 1 to {most} letters.", most=LONGEST_PLAYER_NAME))
        self._front.check_names({seat: name})
        for twin in [
            knock for knock in self.knocks if (knock.address, knock.seat, knock.name) == (address, seat, name)
        ]:
            self._turn_away(twin, msg("This phone has asked again, in another tab."))
        asking = sum(knock.address == address for knock in self.knocks)
        if address in self._refused or asking >= (1 if in_play else len(ALL_SEATS)) or len(self.knocks) >= MOST_KNOCKS:
            raise Refusal(msg("Wait a little before you ask again."))
        self.knocks.append(Knock(key, address, seat, name, now + (ASK_FOR if in_play else ASK_BEFORE_A_GAME)))
        if self.open_until and not in_play:
            self._admit_to_free_seats()

    def withdraw(self, key: str) -> None:
        """Too often, it counts as a no, or it could be used to pester the box."""
        if knock := self.knock_of(key):
            self.knocks.remove(knock)
            self._withdrawn[knock.address] += 1
            if self._withdrawn[knock.address] > _CHANGES_OF_MIND:
                self._hold_off(knock.address)

    def open(self) -> None:
        self.open_until = self._front.now() + OPEN_FOR
        self._admit_to_free_seats()

    def _admit_to_free_seats(self) -> None:
        for knock in list(self.knocks):
            if knock.seat not in self.seats:
                self._decide(knock, Admit(True))

    def lapse(self, now: float) -> bool:
        """Whether anything has."""
        late = [knock for knock in self.knocks if knock.until < now]
        for knock in late:
            self._refused[knock.address] = now + ASK_AGAIN_AFTER
            self._turn_away(knock, msg("Nobody confirmed it on the box. Try again in a moment."))
        shut = 0 < self.open_until < now
        self.open_until *= not shut
        return shut or bool(late)

    def question(self, knock: Knock) -> Offer:
        """The cursor starts on no, so that a press meant for the game gives no seat away."""
        status = self._front.status()
        in_use = knock.seat in self.seats or (status.in_play and knock.seat in status.seats)
        yes = msg("Yes, with its secrets") if in_use else msg("Yes")
        choices = (Choice("no", msg("No"), "xmark"), Choice("yes", yes, "mobile-screen", action=Admit(True)))
        text = msg("Seat {number} to {name}?", number=knock.seat, name=Verbatim(knock.name))
        return Offer(TABLE, ChooseOne(Admit(), text, choices=choices), partial(self._decide_on, knock.seat, knock.name))

    def _decide_on(self, seat: int, name: str, intent: Intent) -> None:
        """A request that went away may have left its twin's question on the screen."""
        for knock in [knock for knock in self.knocks if (knock.seat, knock.name) == (seat, name)][:1]:
            self._decide(knock, intent)

    def _decide(self, knock: Knock, intent: Intent) -> None:
        if intent != Admit(True):  # one no answers all that an address has asked
            self._hold_off(knock.address)
            for asked in [other for other in self.knocks if other.address == knock.address]:
                self._turn_away(asked, msg("The table said no."))
            return
        try:
            self._front.rename({knock.seat: knock.name})
        except Refusal as refusal:  # someone has taken the name meanwhile
            self._turn_away(knock, refusal.reason)
            return
        self.knocks.remove(knock)
        self._noes.pop(knock.address, None)
        for rival in [other for other in self.knocks if other.seat == knock.seat]:  # so a yes is never taken twice
            self._turn_away(rival, msg("{name} got that seat first. Choose another.", name=Verbatim(knock.name)))
        self.give(knock.seat, knock.key)

    def give(self, seat: int, key: str) -> None:
        self.free([seat], msg("The table gave your seat to another phone."))
        self.seats[seat] = key
        self._save()

    def _hold_off(self, address: str) -> None:
        self._refused[address] = self._front.now() + min(LONGEST_PAUSE, ASK_AGAIN_AFTER * 2 ** self._noes[address])
        self._noes[address] = min(10, self._noes[address] + 1)

    def _turn_away(self, knock: Knock, why: Text) -> None:
        self.knocks.remove(knock)
        self._tell(knock.key, why)

    def free(self, seats: list[int], why: Text) -> None:
        if keys := [self.seats.pop(seat) for seat in seats if seat in self.seats]:
            self._save()
        for key in keys:
            self._tell(key, why)

    def move(self, seats: Mapping[int, int]) -> None:
        self.free([seat for seat in self.seats if seat not in seats], msg("You have left your seat."))
        self.seats = {seats[seat]: key for seat, key in self.seats.items()}
        self._save()

    def forgive(self) -> None:
        self._noes.clear()
        self._withdrawn.clear()

    def _save(self) -> None:
        self._front.remember("phones", dict(self.seats))
