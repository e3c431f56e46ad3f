"""The MFRC522 as seen over SPI: registers, FIFO, commands, timer and CRC unit. No MIFARE cipher."""

from collections.abc import Sequence
from enum import IntEnum

from hal.ports import Clock
from hal.twin.tags import BIT_TIME, REPLY_DELAY, Bits, Field, air_time, crc16, to_bits, to_bytes

TRANSFER_OVERHEAD = 15e-6  # an assumed cost of one spidev call on a Pi
_START_UP = 0.000_4  # an assumed time for the crystal to settle
_FIFO_SIZE = 64
_CRC_PRESETS = (0x0000, 0x6363, 0xA671, 0xFFFF)


class Reg(IntEnum):
    COMMAND = 0x01
    COM_IEN = 0x02
    COM_IRQ = 0x04
    DIV_IRQ = 0x05
    ERROR = 0x06
    STATUS1 = 0x07
    FIFO_DATA = 0x09
    FIFO_LEVEL = 0x0A
    WATER_LEVEL = 0x0B
    CONTROL = 0x0C
    BIT_FRAMING = 0x0D
    COLL = 0x0E
    MODE = 0x11
    TX_MODE = 0x12
    RX_MODE = 0x13
    TX_CONTROL = 0x14
    TX_ASK = 0x15
    CRC_HIGH = 0x21
    CRC_LOW = 0x22
    RF_CFG = 0x26
    T_MODE = 0x2A
    T_PRESCALER = 0x2B
    T_RELOAD_HIGH = 0x2C
    T_RELOAD_LOW = 0x2D
    VERSION = 0x37


class Command(IntEnum):
    IDLE = 0x0
    CALC_CRC = 0x3
    NO_CHANGE = 0x7
    TRANSCEIVE = 0xC
    AUTHENTICATE = 0xE
    SOFT_RESET = 0xF


_RESET_VALUES: dict[int, int] = {
    Reg.COMMAND: 0x20,
    Reg.COM_IEN: 0x80,
    Reg.COM_IRQ: 0x14,
    Reg.STATUS1: 0x21,
    Reg.WATER_LEVEL: 0x08,
    Reg.CONTROL: 0x10,
    Reg.COLL: 0xA0,
    Reg.MODE: 0x3F,
    Reg.TX_CONTROL: 0x80,
    Reg.CRC_HIGH: 0xFF,
    Reg.CRC_LOW: 0xFF,
    Reg.RF_CFG: 0x48,
}
_TX_IRQ, _RX_IRQ, _ERR_IRQ, _TIMER_IRQ, _CRC_IRQ = 0x40, 0x20, 0x02, 0x01, 0x04
_OVERFLOW, _COLL_ERR, _CRC_ERR, _PARITY_ERR = 0x10, 0x08, 0x04, 0x02
_RECEIVER_OFF = 0x20


class Mfrc522:
    """It stands in for `spidev.SpiDev`. Faults last until a reset, but for `unplugged` and `dead_antenna`."""

    def __init__(self, field: Field, clock: Clock, version: int = 0x92) -> None:
        self.max_speed_hz = 1_000_000
        self.transfers = 0
        self.bus_time = 0.0
        self.version = version
        self.unplugged = False
        self.dead_antenna = False
        self.coll_pos_from = "byte"  # the datasheet can be read three ways: "uid", "byte" or "bit"
        self.parity_at_collision = False  # the datasheet does not say whether a collision sets ParityErr too
        self._field = field
        self._clock = clock
        self._held_in_reset = False
        self._awake_at = 0.0
        self.reset()

    def reset(self) -> None:
        self.deaf = False
        self.bad_crc = False
        self._registers = [_RESET_VALUES.get(n, 0) for n in range(64)]
        self._fifo = bytearray()
        self._may_send = False
        self._sent_at = self._timer_at = self._reply_at = float("inf")
        self._replies: list[Bits] = []
        self._known_bits = 0
        self._field.on_since = None

    def set_reset_pin(self, level: int) -> None:
        if level and self._held_in_reset:
            self._awake_at = self._clock.now() + _START_UP
        self._held_in_reset = not level
        if not level:
            self.reset()

    def open(self, bus: int, device: int) -> None:
        """There is only this chip."""

    def close(self) -> None:
        """Nothing is held."""

    def xfer2(self, sent: Sequence[int]) -> list[int]:
        seconds = TRANSFER_OVERHEAD + 8 * len(sent) / self.max_speed_hz
        self.transfers += 1
        self.bus_time += seconds
        self._clock.sleep(seconds)
        now = self._clock.now()
        if self.unplugged or self._held_in_reset or now < self._awake_at:
            return [0] * len(sent)
        self._catch_up(now)
        if sent[0] & 0x80:
            return [0, *(self._read(byte >> 1 & 0x3F) for byte in sent[:-1])]
        for value in sent[1:]:
            self._write(sent[0] >> 1 & 0x3F, value & 0xFF, now)
        return [0] * len(sent)

    def _read(self, register: int) -> int:
        if register == Reg.FIFO_DATA:
            return self._fifo.pop(0) if self._fifo else 0
        if register == Reg.FIFO_LEVEL:
            return len(self._fifo)
        return self.version if register == Reg.VERSION else self._registers[register]

    def _write(self, register: int, value: int, now: float) -> None:
        r = self._registers
        match register:
            case Reg.COMMAND:
                self._start(value, now)
            case Reg.COM_IRQ | Reg.DIV_IRQ:  # bit 7 says whether the marked bits are set or cleared
                r[register] = r[register] | value & 0x7F if value & 0x80 else r[register] & ~value
            case Reg.FIFO_DATA if len(self._fifo) < _FIFO_SIZE:
                self._fifo.append(value)
            case Reg.FIFO_DATA:
                r[Reg.ERROR] |= _OVERFLOW
            case Reg.FIFO_LEVEL if value & 0x80:
                self._fifo.clear()
                r[Reg.ERROR] &= ~_OVERFLOW
            case Reg.BIT_FRAMING:
                r[register] = value
                if value & 0x80 and self._may_send:
                    self._transmit(now)
            case Reg.COLL:
                r[register] = r[register] & 0x7F | value & 0x80
            case Reg.TX_CONTROL:
                r[register] = value & ~0x03 if self.dead_antenna else value
                if not r[register] & 0x03:
                    self._field.on_since = None
                elif self._field.on_since is None:
                    self._field.on_since = now
            case Reg.ERROR | Reg.STATUS1 | Reg.CONTROL | Reg.FIFO_LEVEL | Reg.VERSION:
                pass
            case _:
                r[register] = value

    def _start(self, value: int, now: float) -> None:
        r, command = self._registers, value & 0x0F
        if command == Command.NO_CHANGE:
            r[Reg.COMMAND] = r[Reg.COMMAND] & 0x0F | value & 0x30
            return
        r[Reg.COMMAND] = value & 0x3F
        self._may_send = command == Command.TRANSCEIVE
        self._sent_at = self._reply_at = float("inf")
        if command == Command.SOFT_RESET:
            self.reset()
        elif command == Command.CALC_CRC:
            r[Reg.CRC_LOW], r[Reg.CRC_HIGH] = crc16(bytes(self._fifo), _CRC_PRESETS[r[Reg.MODE] & 0x03])
            self._fifo.clear()
            r[Reg.DIV_IRQ] |= _CRC_IRQ
        elif command == Command.AUTHENTICATE:  # as with an NTAG, which has no such command: silence
            del self._fifo[2:]
            self._transmit(now)

    def _transmit(self, now: float) -> None:
        r = self._registers
        data, last_bits = bytes(self._fifo), r[Reg.BIT_FRAMING] & 0x07
        self._fifo.clear()
        self._may_send = False  # until a reply has come, or the command is started again
        if r[Reg.TX_MODE] & 0x80:
            data += crc16(data, _CRC_PRESETS[r[Reg.MODE] & 0x03])
        bits = to_bits(data)[: len(data) * 8 - (-last_bits % 8)]
        self._known_bits = max(0, len(bits) - 16)
        self._sent_at = now + air_time(len(bits))
        r[Reg.ERROR] &= _OVERFLOW
        self._timer_at = float("inf")
        if r[Reg.T_MODE] & 0x80:
            prescaler = (r[Reg.T_MODE] & 0x0F) << 8 | r[Reg.T_PRESCALER]
            reload = r[Reg.T_RELOAD_HIGH] << 8 | r[Reg.T_RELOAD_LOW]
            self._timer_at = self._sent_at + (2 * prescaler + 1) * (reload + 1) / 13.56e6
        heard = r[Reg.TX_ASK] & 0x40 and not self.deaf  # type A tags need 100% modulation
        self._replies = self._field.send(bits, now) if heard else []
        if self._replies and not r[Reg.COMMAND] & _RECEIVER_OFF:
            begins = self._sent_at + REPLY_DELAY
            self._reply_at = begins + air_time(max(map(len, self._replies)))
            if begins + 5 * BIT_TIME < self._timer_at:  # the fifth bit received stops the timer
                self._timer_at = float("inf")

    def _catch_up(self, now: float) -> None:
        if now >= self._sent_at:
            self._registers[Reg.COM_IRQ] |= _TX_IRQ
            self._sent_at = float("inf")
        if now >= self._timer_at:
            self._registers[Reg.COM_IRQ] |= _TIMER_IRQ
            self._timer_at = float("inf")
        if now >= self._reply_at:
            self._reply_at = float("inf")
            self._receive()

    def _receive(self) -> None:
        r = self._registers
        columns = [set(column) for column in zip(*self._replies, strict=False)]
        bits = [max(column) for column in columns]
        clash = next((index for index, column in enumerate(columns) if len(column) > 1), None)
        align = r[Reg.BIT_FRAMING] >> 4 & 0x07
        r[Reg.COLL] = r[Reg.COLL] & 0x80 | 0x20
        if clash is not None:
            r[Reg.ERROR] |= _COLL_ERR
            if self.parity_at_collision:
                r[Reg.ERROR] |= _PARITY_ERR
            position = clash + 1 + {"uid": self._known_bits, "byte": align, "bit": 0}[self.coll_pos_from]
            if position <= 32:
                r[Reg.COLL] = r[Reg.COLL] & 0x80 | position & 0x1F
            if not r[Reg.COLL] & 0x80:
                bits[clash + 1 :] = [0] * (len(bits) - clash - 1)
        if self.bad_crc and len(bits) > 16:
            bits[-1] ^= 1
        data = to_bytes([0] * align + bits)
        if r[Reg.RX_MODE] & 0x80:
            if data[-2:] != crc16(data[:-2], _CRC_PRESETS[r[Reg.MODE] & 0x03]):
                r[Reg.ERROR] |= _CRC_ERR
            data = data[:-2]
        self._fifo += data
        r[Reg.CONTROL] = 0x10 | (align + len(bits)) % 8
        r[Reg.COM_IRQ] |= _RX_IRQ | (_ERR_IRQ if r[Reg.ERROR] else 0)
        self._may_send = True
