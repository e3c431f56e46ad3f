"""ISO/IEC 14443-3 type A tags, bit by bit, and the field that they pass through."""

from dataclasses import dataclass, field
from enum import Enum
from random import Random

WAKE_TIME = 0.005  # the longest that the standard lets a tag take
BIT_TIME = 128 / 13.56e6
REPLY_DELAY = 1236 / 13.56e6

Bits = list[int]  # in the order sent: each byte's lowest bit first


def to_bits(data: bytes) -> Bits:
    return [byte >> n & 1 for byte in data for n in range(8)]


def to_bytes(bits: Bits) -> bytes:
    return bytes(sum(bit << n for n, bit in enumerate(bits[at : at + 8])) for at in range(0, len(bits), 8))


def air_time(bits: int) -> float:
    """With a parity bit for each byte, and the marks of start and end."""
    return (bits + bits // 8 + 2) * BIT_TIME


def crc16(data: bytes, preset: int = 0x6363) -> bytes:
    """x^16 + x^12 + x^5 + 1 as a shift register, lowest bit first."""
    register = preset
    for bit in to_bits(data):
        register = register >> 1 ^ (0x8408 if register & 1 != bit else 0)
    return register.to_bytes(2, "little")


class TagState(Enum):
    IDLE = "idle"
    READY = "ready"
    ACTIVE = "active"
    HALT = "halt"


@dataclass
class Tag:
    """One stay of a tag in range of the antenna."""

    uid: bytes
    enters: float
    leaves: float
    state: TagState = TagState.IDLE
    rest: TagState = TagState.IDLE  # where an unexpected frame sends it: HALT if it was woken from there
    level: int = 0
    powered_at: float = float("-inf")
    parts: list[bytes] = field(init=False)

    def __post_init__(self) -> None:
        if len(self.uid) not in (4, 7, 10):
            raise ValueError("a UID has 4, 7 or 10 bytes")
        starts = range(0, len(self.uid) - 4, 3)
        parts = [b"\x88" + self.uid[at : at + 3] for at in starts] + [self.uid[-4:]]
        self.parts = [part + bytes([part[0] ^ part[1] ^ part[2] ^ part[3]]) for part in parts]

    def hear(self, bits: Bits) -> Bits | None:
        data = to_bytes(bits)
        if self.state in (TagState.IDLE, TagState.HALT):
            if len(bits) == 7 and (data == b"\x52" or (data == b"\x26" and self.state is TagState.IDLE)):
                self.rest, self.state, self.level = self.state, TagState.READY, 0
                return to_bits(bytes([0x04 | (len(self.parts) - 1) << 6, 0x00]))
            return None
        if self.state is TagState.READY and len(bits) >= 16 and data[0] == 0x93 + 2 * self.level:
            part = self.parts[self.level]
            if data[1] < 0x70 and len(bits) == (data[1] >> 4) * 8 + (data[1] & 0x0F):
                own = to_bits(part)
                return own[len(bits) - 16 :] if own[: len(bits) - 16] == bits[16:] else None
            if data[1] == 0x70 and data[2:7] == part and data[7:] == crc16(data[:7]):
                return self._selected()
        halted = self.state is TagState.ACTIVE and data == b"\x50\x00" + crc16(b"\x50\x00")
        self.state = TagState.HALT if halted else self.rest
        return None

    def _selected(self) -> Bits:
        self.level += 1
        if self.level < len(self.parts):
            sak = b"\x04"
        else:
            self.state = TagState.ACTIVE
            sak = b"\x08" if len(self.uid) == 4 else b"\x00"  # MIFARE Classic 1K, or NTAG
        return to_bits(sak + crc16(sak))


class Field:
    def __init__(self) -> None:
        self.tags: list[Tag] = []
        self.on_since: float | None = None
        self.lost_replies = self.lost_frames = 0.0  # shares, for a weak signal: from the tag, and to it
        self.chance = Random(0)

    def bring(self, uid: bytes, enters: float, seconds: float) -> None:
        for tag in self.tags:
            if tag.uid == uid and tag.enters <= enters <= tag.leaves:
                tag.leaves = max(tag.leaves, enters + seconds)
                return
        self.tags = [*self.tags, Tag(uid, enters, enters + seconds)]

    def send(self, bits: Bits, start: float) -> list[Bits]:
        """Every reply to a frame. A tag must be awake at its start, and still in range at the reply's end."""
        if self.on_since is None:
            return []
        replies = []
        for tag in self.tags:
            powered_at = max(tag.enters, self.on_since)
            if powered_at + WAKE_TIME <= start < tag.leaves:
                if powered_at != tag.powered_at:
                    tag.powered_at, tag.state = powered_at, TagState.IDLE
                reply = None if self.chance.random() < self.lost_frames else tag.hear(bits)
                reply = None if self.chance.random() < self.lost_replies else reply
                if reply and start + air_time(len(bits)) + REPLY_DELAY + air_time(len(reply)) <= tag.leaves:
                    replies.append(reply)
        if self.tags and self.tags[0].leaves < start:
            del self.tags[0]
        return replies
