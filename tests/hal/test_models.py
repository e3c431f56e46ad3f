"""The models must satisfy other people's drivers, unchanged, and the standards' own examples."""

from random import Random

import pytest
from luma.core.error import DeviceNotFoundError
from luma.core.interface.serial import i2c
from luma.oled import device as luma

from device.tools.bench.buses import bare_rig, reader_cost
from hal.frames import unpack
from hal.pi.iso14443 import with_crc
from hal.twin.mcp23008 import GPINTEN, GPIO, GPPU, INTCAP, INTF
from hal.twin.rig import Rig
from hal.twin.scheduler import Scheduler
from hal.twin.tags import Tag, TagState, crc16, to_bits
from hal.wiring import PanelWiring, Wiring

CLASSIC, NTAG = bytes.fromhex("DEADBEEF"), bytes.fromhex("04A1B2C3D4E580")


def with_tag(uid):
    rig, clock = bare_rig()
    rig.field.bring(uid, 0, 60)
    return rig, clock


def rig_of(pods=(), **panels):
    clock = Scheduler().worker("bus")
    return Rig(Wiring(panels=PanelWiring(**panels)), pods, clock, clock), clock


@pytest.mark.parametrize(("data", "crc"), [("0000", "a01e"), ("1234", "26cf"), ("5000", "57cd")])
def test_both_crcs_give_the_known_values(data, crc):
    assert crc16(bytes.fromhex(data)).hex() == with_crc(bytes.fromhex(data))[-2:].hex() == crc


@pytest.mark.parametrize(("uid", "first_level", "sak"), [(CLASSIC, CLASSIC, 0x08), (NTAG, b"\x88" + NTAG[:3], 0x04)])
def test_stock_mfrc522_selects_at_cascade_level_one(uid, first_level, sak):
    rig, clock = with_tag(uid)
    chip = rig.open_reader().chip
    clock.sleep(0.01)
    assert chip.MFRC522_Request(chip.PICC_REQIDL) == (chip.MI_OK, 16)
    status, read = chip.MFRC522_Anticoll()
    assert (status, bytes(read[:4]), chip.MFRC522_SelectTag(read)) == (chip.MI_OK, first_level, sak)


@pytest.mark.parametrize("uid", [CLASSIC, NTAG])
def test_stock_pi_rc522_reads_the_whole_uid(uid):
    assert reader_cost("pi-rc522", uid)[3] == uid


def test_stock_mfrc522_makes_its_known_2013_transfers_and_sees_a_collision_as_an_error():
    assert reader_cost("mfrc522", None)[::3] == (2013, None)
    rig, clock = with_tag(CLASSIC)
    rig.field.bring(b"\x01\x02\x03\x04", 0, 60)
    chip = rig.open_reader().chip
    clock.sleep(0.01)
    chip.MFRC522_Request(chip.PICC_REQIDL)
    assert chip.MFRC522_Anticoll()[0] == chip.MI_ERR


@pytest.mark.parametrize("parity", [False, True])
def test_a_collision_sets_collerr_and_parityerr_only_if_the_model_is_told_to(parity):
    """Drivers that give up on ParityErr, as Arduino's does, can then still tell two tags apart."""
    rig, clock = with_tag(CLASSIC)
    rig.field.bring(b"\x01\x02\x03\x04", 0, 60)
    rig.reader.parity_at_collision, chip = parity, rig.open_reader().chip
    clock.sleep(0.01)
    chip.MFRC522_Request(chip.PICC_REQIDL)
    chip.MFRC522_Anticoll()
    assert chip.Read_MFRC522(chip.ErrorReg) == 0x08 | 0x02 * parity


def test_the_timer_runs_out_after_the_time_that_the_registers_give():
    rig, clock = bare_rig()
    chip = rig.open_reader().chip  # sets a prescaler of 0xD3E and a reload of 30: 15.5 ms
    for register, value in (
        (chip.FIFODataReg, 0x26),
        (chip.CommandReg, chip.PCD_TRANSCEIVE),
        (chip.BitFramingReg, 0x87),
    ):
        chip.Write_MFRC522(register, value)
    fired = []
    for seconds in (0.0150, 0.001):
        clock.sleep(seconds)
        fired.append(chip.Read_MFRC522(chip.CommIrqReg) & 1)
    assert fired == [0, 1]


def test_a_halted_tag_wakes_only_to_wupa_and_falls_back_to_halt():
    tag, request, wake_up = Tag(CLASSIC, 0, 1), to_bits(b"\x26")[:7], to_bits(b"\x52")[:7]
    assert tag.hear(request) == to_bits(b"\x04\x00")
    assert tag.hear(to_bits(with_crc(b"\x93\x70" + tag.parts[0]))) == to_bits(b"\x08\xb6\xdd")
    tag.hear(to_bits(with_crc(b"\x50\x00")))
    assert tag.hear(request) is None and tag.hear(wake_up) and tag.state is TagState.READY
    assert tag.hear(to_bits(b"\x93\x70" + tag.parts[0] + b"\0\0")) is None and tag.state is TagState.HALT


@pytest.mark.parametrize("chip", ["ssd1306", "sh1106"])
def test_stock_luma_draws_on_the_modelled_display(chip):
    rig, clock = rig_of(box_chip=chip)
    screen = getattr(luma, chip)(i2c(bus=rig.i2c))
    assert rig.seen(0) == bytes(1024)
    frame, before = Random(0).randbytes(1024), clock.now()
    screen.display(unpack(frame))
    assert rig.seen(0) == frame
    assert 0.023 < clock.now() - before < 0.028  # 1,024 bytes of nine bits at 400 kHz, and their headers
    screen.hide()
    assert rig.seen(0) is None


def test_an_sh1106_driven_as_an_ssd1306_shows_rubbish():
    rig, _ = rig_of(box_chip="sh1106")
    luma.ssd1306(i2c(bus=rig.i2c)).display(unpack(frame := Random(1).randbytes(1024)))
    assert rig.seen(0) not in (None, frame)


def test_a_multiplexer_hides_closed_channels_and_two_open_ones_clash():
    rig, _ = rig_of((1, 8))
    with pytest.raises(DeviceNotFoundError):
        luma.ssd1306(i2c(bus=rig.i2c))
    rig.i2c.write_byte(0x70, 0x02)
    luma.ssd1306(i2c(bus=rig.i2c))
    assert [rig.seen(panel) is not None for panel in (0, 1, 8)] == [False, True, False]
    assert (rig.i2c.read_byte(0x70), rig.i2c.clashes) == (0x02, 0)
    rig.i2c.write_byte(0x71, 0x01)
    rig.i2c.read_byte(0x20)
    assert rig.i2c.clashes == 1


def test_the_expander_latches_a_press_until_it_is_read():
    rig, clock = rig_of((1,))
    bus = rig.i2c
    bus.write_byte(0x70, 0x02)
    bus.write_byte_data(0x20, GPPU, 0x1F)
    bus.write_byte_data(0x20, GPINTEN, 0x1F)
    for down in (True, False):
        rig.set_button(1, "ok", down, clock.now())
        clock.sleep(0.01)
    assert [bus.read_i2c_block_data(0x20, register, 1)[0] for register in (INTF, INTCAP, INTF, GPIO)] == [
        0x04,
        0x1B,
        0,
        0x1F,
    ]
