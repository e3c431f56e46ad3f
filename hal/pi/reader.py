"""The SPI worker: turns polls of the field into one event per tap, and keeps the reader well."""

from hal.pi.iso14443 import is_present, read_one
from hal.pi.rc522 import ChipFault, Garbled, Rc522
from hal.ports import SAME_TAP, PartChanged, TagSeen
from hal.runner import Lane

_EAGER, _LAZY = 0.008, 0.1
_TAG_WAKES = 0.005
_ROLL_CALL = 0.1
_FRESH_FOR = 1.0  # a deaf reader looks just like an empty field, so it is reset this often regardless
_GARBLED_IN_A_ROW = 4
TROUBLE = "The reader does not answer. Check its wires."


class Reader:
    def __init__(self, radio: Rc522, lane: Lane) -> None:
        self._radio = radio
        self._lane = lane
        self._eager = False
        self._reset_at = float("-inf")
        self._reset_due = True
        self._garbled = 0
        self._faults = 0
        self._last_seen: dict[bytes, float] = {}  # cards that may still be resting on the reader
        self._called_at = 0.0

    def attend(self, eager: bool) -> None:
        if eager and not self._eager:
            self._lane.wake()
        self._eager = eager

    def step(self) -> float:
        try:
            if self._reset_due or self._lane.now() - self._reset_at > _FRESH_FOR:
                self._reset_at = self._lane.now()
                self._radio.reset()
                self._reset_due, self._garbled = False, 0
                self._lane.sleep(_TAG_WAKES)
            found = self._poll()
        except Garbled:
            self._garbled += 1
            self._reset_due = self._garbled >= _GARBLED_IN_A_ROW
            return 0.001
        except (ChipFault, OSError):
            self._reset_due = True
            self._faults += 1
            if self._faults == 3:
                self._lane.emit(PartChanged("reader", TROUBLE))
            return 0.0 if self._faults < 3 else 0.5
        if self._faults >= 3:
            self._lane.emit(PartChanged("reader", ""))
        self._faults = 0
        return 0.0 if found else _EAGER if self._eager or self._last_seen else _LAZY

    def _poll(self) -> bool:
        uid = read_one(self._radio)
        if uid is None:
            self._call_the_roll()
            return False
        if uid not in self._last_seen:
            self._lane.emit(TagSeen(uid))
        self._last_seen[uid] = self._lane.now()
        self._garbled = 0
        return True

    def _call_the_roll(self) -> None:
        """A halted card is silent, so ask after one by name. It has gone only if a fresh reader agrees."""
        now = self._lane.now()
        if not self._last_seen or now - self._called_at < _ROLL_CALL / len(self._last_seen):
            return
        uid, seen = min(self._last_seen.items(), key=lambda entry: entry[1])
        if now - seen < _ROLL_CALL:
            return
        self._called_at = now
        if is_present(self._radio, uid):
            self._last_seen[uid] = self._lane.now()
        elif now - seen > SAME_TAP:
            if self._reset_at > seen + SAME_TAP / 2:
                del self._last_seen[uid]
            else:
                self._reset_due = True

    def close(self) -> None:
        self._radio.close()
