"""The pi drivers on the twin: their counts, and the faults that they must outlive."""

from random import Random

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from device.sound import cues
from device.tools.bench.buses import dropped_cards, events_within, lost_presses, reader_cost, whole_game
from hal.pi.reader import TROUBLE
from hal.ports import BOX, ButtonMoved, Light, PanelChanged, PartChanged, TagSeen
from hal.twin import TwinHardware
from hal.twin.tags import Tag
from hal.wiring import PanelWiring, Wiring

NTAG, OTHER = bytes.fromhex("04A1B2C3D4E580"), bytes.fromhex("04A1B2C3D4E581")
uids = (
    st.sampled_from([4, 7, 10])
    .flatmap(lambda size: st.binary(min_size=size, max_size=size))
    .filter(lambda uid: uid[-4] != 0x88)
)


def ready(pods=(), wiring=None):
    twin = TwinHardware(pods, wiring)
    twin.attend(cards=True, buttons=True)
    for panel in (BOX, *pods):
        twin.light(panel, Light.ON)
    events_within(twin, 0.5)
    return twin


def test_transfers_for_an_empty_field_and_for_a_seven_byte_tag():
    assert reader_cost("ours", None)[0] <= 12
    transfers, _, _, read = reader_cost("ours", NTAG)
    assert transfers <= 70 and read == NTAG


def test_falling_cards_are_all_read_once():
    assert dropped_cards(60, 0.04) == (60, 60, 0)
    dropped, read, twice = dropped_cards(40, 0.1, (2, 3))
    assert (read, twice) == (dropped, 0)


@settings(max_examples=40)
@given(st.sets(uids, min_size=1, max_size=3), st.sampled_from(["uid", "byte", "bit"]), st.booleans())
def test_any_cards_together_are_told_apart_however_collpos_counts(cards, counting, parity):
    twin = ready()
    twin.rig.reader.coll_pos_from, twin.rig.reader.parity_at_collision = counting, parity
    for uid in cards:
        twin.present(uid, 2.5)
    assert sorted(event.uid for event in events_within(twin, 3)) == sorted(cards)


@pytest.mark.parametrize("fault", ["deaf", "bad_crc", "reset"])
@pytest.mark.parametrize("resting", [False, True])
def test_a_sick_reader_is_mended_within_two_seconds_with_no_false_card(fault, resting):
    twin = ready()
    if resting:
        twin.present(OTHER, 60)
        assert events_within(twin, 0.6) == [TagSeen(OTHER)]
    reader = twin.rig.reader
    reader.reset() if fault == "reset" else setattr(reader, fault, True)
    twin.present(NTAG, 60)
    assert events_within(twin, 2) == [TagSeen(NTAG)]
    assert events_within(twin, 3) == []


def test_a_flickering_card_counts_once_and_a_second_tap_counts_again():
    twin, events = ready(), []
    for _ in range(10):
        twin.present(NTAG, 0.2)
        events += events_within(twin, 0.3)
    assert events + events_within(twin, 0.7) == [TagSeen(NTAG)]
    twin.present(NTAG, 0.1)
    assert events_within(twin, 0.2) == [TagSeen(NTAG)]


def test_an_unplugged_reader_is_reported_and_comes_back_even_as_a_clone():
    twin = ready()
    twin.rig.reader.unplugged = True
    assert events_within(twin, 2) == [PartChanged("reader", TROUBLE)]
    twin.rig.reader.unplugged, twin.rig.reader.version = False, 0xB2
    twin.present(NTAG, 5)
    assert set(events_within(twin, 2)) == {PartChanged("reader", ""), TagSeen(NTAG)}


@pytest.mark.parametrize("chip", ["ssd1306", "sh1106"])
@pytest.mark.parametrize("pods", [(), (1, 9)])
def test_partial_updates_always_end_in_the_right_picture(chip, pods):
    twin, rng, frame = ready(pods, Wiring(panels=PanelWiring(box_chip=chip, pod_chip=chip))), Random(0), bytearray(1024)
    for _ in range(60):
        for _ in range(rng.choice((1, 3, 40))):
            frame[rng.choice((0, 127, 1023, rng.randrange(1024)))] = rng.randrange(256)
        for panel in (BOX, *pods):
            twin.show(panel, bytes(frame))
        events_within(twin, settle := rng.choice((0.004, 0.2)))
        assert settle < 0.1 or {twin.seen(panel) for panel in (BOX, *pods)} == {bytes(frame)}
    assert twin.rig.i2c.clashes == 0


def test_a_whole_game_sends_under_half_of_the_bytes_and_loses_no_press():
    assert whole_game()[1] <= 0.5
    assert lost_presses(100) == 0


FAULTS = {
    "pulled in mid-frame": {"pulled_after": 300},
    "SDA low": {"short": "sda"},
    "SDA low in mid-read": {"shorts_in_a_read": True},
    "SCL low": {"short": "scl"},
    "SCL low, and a controller that waits": {"short": "scl, no limit"},
}


@pytest.mark.first_is_quick
@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize("moment", range(6))
def test_a_bad_pod_leaves_the_others_working_and_can_come_back(fault, moment):
    twin, frame = ready((1, 2, 9)), Random(0).randbytes(1024)
    twin.set_button(1, "peek", True)
    assert events_within(twin, 0.1) == [ButtonMoved(1, "peek", True)]
    for panel in (BOX, 1, 2, 9):
        twin.show(panel, frame)
    events_within(twin, moment * 0.011 * (not fault.startswith("pulled")))
    vars(twin.rig.cables[2]).update(FAULTS[fault])
    assert events_within(twin, 30) == [PanelChanged(2, False)]  # no phantom pod, press or release
    twin.set_button(9, "ok", True)
    assert events_within(twin, 1.2) == [ButtonMoved(9, "ok", True)]
    assert {twin.seen(panel) for panel in (BOX, 1, 9)} == {frame}
    twin.rig.cables[2].short = ""
    twin.plug(2, True)
    assert events_within(twin, 31) == [PanelChanged(2, True)]
    assert twin.seen(2) == frame


@pytest.mark.parametrize("pods", [(), (1, 2)])
def test_a_shorted_trunk_makes_no_phantom_pods(pods):
    twin = ready(pods)
    twin.rig.i2c.trunk.short = "sda"
    twin.show(BOX, frame := Random(0).randbytes(1024))
    assert {event.present for event in events_within(twin, 20)} <= {False}
    twin.rig.i2c.trunk.short = ""
    assert {event.panel for event in events_within(twin, 20)} <= {BOX, *pods} and twin.seen(BOX) == frame


def test_a_short_that_comes_and_goes_never_puts_a_frame_on_another_pod_or_leaves_a_motor_running():
    twin, rng = ready((1, 2, 9)), Random(0)
    for turn in range(300):
        for panel in (1, 2, 9):
            twin.show(panel, bytes([panel, turn % 2 * 16]) * 512)
            twin.buzz(panel, (0.01, 0.01) * (turn % 9 == 0))
        twin.rig.cables[2].short = rng.choice(("", "", "", "sda"))
        assert not any(isinstance(event, ButtonMoved) for event in events_within(twin, rng.uniform(0.001, 0.03)))
        for panel in (1, 2, 9):
            assert set((twin.seen(panel) or b"")[::2]) <= {0, panel}
    twin.rig.cables[2].short = ""
    events_within(twin, 6)
    assert [twin.seen(panel) for panel in (1, 9)] == [bytes([panel, 16]) * 512 for panel in (1, 9)]
    assert [expander.motor_since for expander in twin.rig.expanders.values()] == [None] * 3


@pytest.mark.parametrize("loss", [{"lost_replies": 0.5}, {"lost_replies": 0.3, "lost_frames": 0.3}])
@pytest.mark.parametrize("beside", [False, True])
def test_a_weak_card_counts_once_while_it_rests_and_again_when_it_is_tapped_again(loss, beside):
    twin = ready()
    vars(twin.rig.field).update(loss)
    twin.present(OTHER, 999 * beside)
    for seconds in (60, 2, 2):
        twin.present(NTAG, seconds)
        assert events_within(twin, seconds + (3 if beside else 0.8)).count(TagSeen(NTAG)) == 1


@pytest.mark.parametrize("pattern", [*cues.BUZZES.values(), cues.counted((3, 0, 2))])
def test_a_coin_motor_can_make_every_pulse_of_every_pattern(pattern):
    twin = ready((1,))
    twin.buzz(1, pattern * 2)
    events_within(twin, 3 * sum(pattern))
    assert twin.felt(1) == pytest.approx(pattern[::2] * 2, abs=0.02)


def test_a_pod_that_loses_power_between_two_polls_is_set_up_again():
    twin = ready((1,))
    twin.plug(1, False)
    twin.plug(1, True)
    assert events_within(twin, 0.5) == [] and twin.seen(1) == bytes(1024)


@pytest.mark.parametrize("panel", [BOX, 1])
@pytest.mark.parametrize("eager", [True, False])
def test_a_bouncing_or_stuck_button_gives_one_press(panel, eager):
    twin, rng = ready((1,)), Random(0)
    twin.attend(cards=False, buttons=eager)
    for held in (0.04, 0.2, 0.11, 0.5, 30):
        events = events_within(twin, rng.uniform(2, 3))
        for final, wait in ((True, held), (False, 0.3)):
            for down in (final, not final, final, not final, final):
                twin.set_button(panel, "ok", down)
                events += events_within(twin, 0.002)
            events += events_within(twin, wait)
        assert events == [ButtonMoved(panel, "ok", True), ButtonMoved(panel, "ok", False)]


def test_a_screen_is_never_lit_over_what_its_memory_held():
    twin, wanted = TwinHardware((1,)), Random(1).randbytes(1024)
    twin.show(1, wanted)
    twin.light(1, Light.ON)
    seen = set()
    for _ in range(100):
        twin.wait(0.001)
        seen.add(twin.seen(1))
    assert seen == {None, wanted}


def test_closing_stops_a_running_motor_and_wipes_the_screens():
    twin = ready((1,))
    twin.show(1, b"\xff" * 1024)
    twin.buzz(1, (60.0, 0.0))
    events_within(twin, 0.2)
    assert twin.rig.expanders[1].motor_since is not None
    twin.close()
    assert twin.rig.expanders[1].motor_since is None and not any(twin.rig.screens[1].ram)


@pytest.mark.parametrize("bit", [0, 2, 9, 23])
def test_a_select_reply_with_a_wrong_crc_gives_no_card(monkeypatch, bit):
    """Bit 2 says that the UID goes on, so without the check a card would be read short."""
    honest = Tag._selected
    monkeypatch.setattr(Tag, "_selected", lambda tag: [was ^ (at == bit) for at, was in enumerate(honest(tag))])
    twin = ready()
    twin.present(NTAG, 1)
    assert not any(isinstance(event, TagSeen) for event in events_within(twin, 1.5))


@pytest.mark.parametrize("gain", [0, 4, 7])
def test_the_configured_gain_is_in_the_chip_also_after_its_resets(gain):
    twin = ready(wiring=msgspec.convert({"reader": {"gain": gain}}, Wiring))
    for _ in range(3):
        twin.present(NTAG, 0.5)
        assert events_within(twin, 1.3) == [TagSeen(NTAG)]
        twin.present(OTHER, 0.5)
        assert twin.wait(0.3) == TagSeen(OTHER) and twin.rig.reader._registers[0x26] >> 4 & 7 == gain  # RFCfgReg
        events_within(twin, 1)


@pytest.mark.parametrize("back_at_once", [False, True])
def test_a_button_held_on_a_pod_that_drops_is_let_go(back_at_once):
    twin = ready((1,))
    twin.set_button(1, "peek", True)
    assert events_within(twin, 0.2) == [ButtonMoved(1, "peek", True)]
    twin.plug(1, False)
    if back_at_once:
        twin.plug(1, True)
    assert events_within(twin, 0.3)[:1] == [ButtonMoved(1, "peek", False)]
