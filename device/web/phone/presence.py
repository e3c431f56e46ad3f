"""When a seat whose phone is away goes to the box instead."""

from collections.abc import Collection

from device.front.seats import Front, Question

GRACE = 45.0


class Presence:
    """A locked phone costs nothing. Each question waits for it afresh, until its owner has turned to the box."""

    def __init__(self, front: Front) -> None:
        self.on_the_box: set[int] = set()  # until the phone is back
        self._front = front
        self._heard: dict[int, float] = {}
        self._waiting: dict[int, tuple[Question, float]] = {}

    def alive(self, seat: int) -> bool:
        return self._front.now() - self._heard.get(seat, self._front.now()) < GRACE

    def keeping(self, seats: Collection[int], here: Collection[int]) -> set[int]:
        """The seats whose questions stay with their phones."""
        now, away = self._front.now(), [seat for seat in seats if seat not in here]
        self._heard = {seat: self._heard.get(seat, now) if seat in away else now for seat in seats}
        self.on_the_box.intersection_update(away)
        before, self._waiting = self._waiting, {}
        for seat in away:
            question, (last, since) = self._front.question(seat), before.get(seat, (None, now))
            if last and last.secret and now - since >= GRACE and self._front.moves_by(seat) > last.moves:
                self.on_the_box.add(seat)
            if question:
                self._waiting[seat] = question, since if question == last else now
        overdue = {seat for seat, (_, since) in self._waiting.items() if now - since >= GRACE}
        return set(seats) - overdue - self.on_the_box
