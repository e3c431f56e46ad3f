"""The SPI worker: turns polls of the field into one event per tap, and keeps the reader well."""

from hal.pi.iso14443 import call_by_name, halt, select_one
from hal.pi.rc522 import ChipFault, Garbled, Rc522
from hal.ports import SAME_TAP, PartChanged, TagSeen
from hal.runner import Worker

_EAGER, _RESTING, _LAZY = 0.002, 0.008, 0.1
_TAG_WAKES = 0.005
_ROLL_CALL = 0.1
_FRESH_FOR = 1.5  # a deaf reader looks just like an empty field, so it is reset this often regardless
_GARBLED_IN_A_ROW = 4
# A card that loses half of its replies is this silent, or misses so many calls, less than once in a million times.
_SILENT_CALLS, _MISSED_CALLS = 30, 48
_CALLS_BEFORE_A_RESET = 10  # few, so that it is over before the next card comes
_AT_MOST_AWAY = 5.0
TROUBLE = "The reader does not answer. Check its wires."


class Reader:
    def __init__(self, radio: Rc522, worker: Worker) -> None:
        self._radio = radio
        self._worker = worker
        self._eager = False
        self._reset_at = float("-inf")
        self._reset_due = True
        self._garbled, self._garbled_at = 0, float("-inf")
        self._faults = 0
        self._last_seen: dict[bytes, float] = {}  # cards that may still be resting on the reader
        self._missed: dict[bytes, int] = {}  # calls since then which some tag answered, but not that one
        self._silent = 0  # calls in a row that no tag has answered

    def attend(self, eager: bool) -> None:
        if eager and not self._eager:
            self._worker.wake()
        self._eager = eager

    def step(self) -> float:
        try:
            if self._reset_due or self._worker.now() - self._reset_at > _FRESH_FOR:
                self._reset_at = self._worker.now()
                self._radio.reset()
                self._reset_due, self._garbled = False, 0
                self._silent = min(self._silent, _CALLS_BEFORE_A_RESET)
                self._worker.sleep(_TAG_WAKES)
            found = self._poll()
        except Garbled:
            self._garbled, self._silent, self._garbled_at = self._garbled + 1, 0, self._worker.now()
            self._reset_due = self._garbled >= _GARBLED_IN_A_ROW
            return 0.001
        except (ChipFault, OSError):
            self._reset_due = True
            self._faults += 1
            if self._faults == 3:
                self._worker.emit(PartChanged("reader", TROUBLE))
            return 0.0 if self._faults < 3 else 0.5
        if self._faults >= 3:
            self._worker.emit(PartChanged("reader", ""))
        self._faults = 0
        if found or self._eager or self._worker.now() - self._garbled_at < SAME_TAP:  # a weak card is hard to read
            return 0.0 if found else _EAGER
        return _RESTING if self._last_seen else _LAZY

    def _poll(self) -> bool:
        """In a field that has fallen silent, whatever answers is most likely new, so no time goes on calling names."""
        deserted = bool(self._last_seen) and self._silent >= _CALLS_BEFORE_A_RESET
        uid = select_one(self._radio, halted_too=deserted)
        if uid is None:
            self._call_the_roll(deserted)
            return False
        if uid not in self._last_seen:
            self._worker.emit(TagSeen(uid))
        self._saw(uid)
        halt(self._radio)
        return True

    def _saw(self, uid: bytes) -> None:
        self._last_seen[uid], self._missed[uid] = self._worker.now(), 0
        self._garbled = self._silent = 0

    def _call_the_roll(self, deserted: bool) -> None:
        """A halted card is silent, so ask after one by name: at every poll, once it has missed a call."""
        overdue = [uid for uid, seen in self._last_seen.items() if self._worker.now() - seen >= _ROLL_CALL]
        if not overdue:
            return
        uid = min(overdue, key=self._missed.__getitem__)
        answer = None if deserted else call_by_name(self._radio, uid)
        if answer:
            self._saw(uid)
            return
        if answer is not None:
            self._missed[uid] += 1
        self._silent = self._silent + 1 if answer is None else 0
        for missing in overdue:
            self._forget_if_gone(missing)

    def _forget_if_gone(self, uid: bytes) -> None:
        """Only if a fresh reader agrees."""
        seen = self._last_seen[uid]
        away = self._worker.now() - seen
        if self._reset_at < seen + _ROLL_CALL:
            self._reset_due |= self._silent + self._missed[uid] >= _CALLS_BEFORE_A_RESET or away > SAME_TAP
        elif away > SAME_TAP and (
            self._silent >= _SILENT_CALLS or self._missed[uid] >= _MISSED_CALLS or away > _AT_MOST_AWAY
        ):
            del self._last_seen[uid], self._missed[uid]

    def close(self) -> None:
        self._radio.close()
