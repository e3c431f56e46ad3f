"""ISO/IEC 14443-3 type A: wake the tags, single one out by its whole UID, and halt it."""

from contextlib import suppress

from hal.pi.rc522 import Garbled, Rc522

_REQUEST, _WAKE_UP, _HALT = b"\x26", b"\x52", b"\x50\x00"
_LEVELS = (0x93, 0x95, 0x97)
_CASCADE_TAG = 0x88
_SELECT = 0x70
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


def read_one(radio: Rc522) -> bytes | None:
    """The UID of one tag that is not halted, which is then halted. None if there is none."""
    if radio.exchange(_REQUEST, 2, last_bits=7) is None:
        return None
    uid = b""
    for level in _LEVELS:
        part = _single_out(radio, level)
        sak = _select(radio, level, part)
        if sak is None:
            break
        if not sak & _UID_GOES_ON:
            with suppress(Garbled):  # the UID is sure by now, and noise must not lose it
                radio.exchange(with_crc(_HALT), 0)
            return uid + part
        if part[0] != _CASCADE_TAG:
            break
        uid += part[1:]
    raise Garbled


def is_present(radio: Rc522, uid: bytes) -> bool:
    """Call one tag by name, halted or not, and halt it again."""
    if radio.exchange(_WAKE_UP, 2, last_bits=7) is None:
        return False
    for level in _LEVELS:
        last = len(uid) == 4
        if _select(radio, level, uid if last else bytes([_CASCADE_TAG]) + uid[:3]) is None:
            return False
        if last:
            break
        uid = uid[3:]
    radio.exchange(with_crc(_HALT), 0)
    return True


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
        sent = bits.to_bytes(5, "little")[: whole + bool(spare)]
        reply = radio.exchange(bytes([level, (2 + whole) << 4 | spare]) + sent, 5 - whole, spare, spare)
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
