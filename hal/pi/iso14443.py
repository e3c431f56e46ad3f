"""ISO/IEC 14443-3 type A: wake the tags, single one out by its whole UID, and halt it."""

from contextlib import suppress

from hal.pi.rc522 import Garbled, Rc522

_REQUEST, _WAKE_UP, _HALT = b"\x26", b"\x52", b"\x50\x00"
_LEVELS = (0x93, 0x95, 0x97)
_CASCADE_TAG = 0x88
_SELECT = 0x70
_TRIES = 3  # of an anticollision frame, which changes nothing in a tag that it fits
_UID_GOES_ON = 0x04  # in the SAK


def with_crc(data: bytes) -> bytes:
    """CRC_A. The chip could work it out, but at the cost of five more transfers."""
    crc = 0x6363
    for byte in data:
        byte ^= crc & 0xFF
        byte = (byte ^ byte << 4) & 0xFF
        crc = crc >> 8 ^ byte << 8 ^ byte << 3 ^ byte >> 4
    return data + crc.to_bytes(2, "little")


def _check_byte(part: bytes) -> int:
    return part[0] ^ part[1] ^ part[2] ^ part[3]


def select_one(radio: Rc522, *, halted_too: bool = False) -> bytes | None:
    """The UID of one tag. None if there is none."""
    if radio.exchange(_WAKE_UP if halted_too else _REQUEST, 2, last_bits=7) is None:
        return None
    uid = b""
    for level in _LEVELS:
        part = _single_out(radio, level)
        sak = _select(radio, level, part)
        if sak is None:
            break
        if not sak & _UID_GOES_ON:
            return uid + part
        if part[0] != _CASCADE_TAG:
            break
        uid += part[1:]
    raise Garbled


def halt(radio: Rc522) -> None:
    """The tag that is selected."""
    with suppress(Garbled):
        radio.exchange(with_crc(_HALT), 0)


def call_by_name(radio: Rc522, uid: bytes) -> bool | None:
    """Whether it is there, halted or not; None if no tag is. It is halted again. Only the last reply is needed,
    since no other tag would give that one."""
    if radio.exchange(_WAKE_UP, 2, last_bits=7) is None:
        return None
    for level in _LEVELS:
        if len(uid) == 4:
            break
        _select(radio, level, bytes([_CASCADE_TAG]) + uid[:3])
        uid = uid[3:]
    there = _select(radio, level, uid) is not None
    halt(radio)
    return there


def _select(radio: Rc522, level: int, part: bytes) -> int | None:
    reply = radio.exchange(with_crc(bytes([level, _SELECT, *part, _check_byte(part)])), 3)
    if reply is None:
        return None
    if reply.collision or with_crc(reply.data[:1]) != reply.data:
        raise Garbled
    return reply.data[0]


def _single_out(radio: Rc522, level: int) -> bytes:
    """The anticollision loop: four bytes of one tag's UID at this cascade level."""
    bits, known = 0, 0
    while known <= 32:
        whole, spare = divmod(known, 8)
        sent = bits.to_bytes(5, "little")[: whole + 1 if spare else whole]
        frame = bytes([level, (2 + whole) << 4 | spare]) + sent
        reply = next(filter(None, (radio.exchange(frame, 5 - whole, spare, spare) for _ in range(_TRIES))), None)
        if reply is None:
            break
        bits |= int.from_bytes(reply.data, "little") >> spare << known
        if reply.collision is None:
            part = bits.to_bytes(5, "little")
            if _check_byte(part) != part[4]:
                break
            return part[:4]
        # Drivers disagree on where CollPos counts from. Take the earliest reading that makes progress:
        # every bit up to there is right, and at a true collision either value names a tag.
        readings = (reply.collision, 8 * whole + reply.collision, known + reply.collision)
        known = next(position for position in readings if position > known)
        bits &= (1 << known) - 1
    raise Garbled
