"""One contract for every back end. `threads` is the twin on real threads; test_real_libraries.py has the rest."""

from contextlib import closing
from random import Random
from types import SimpleNamespace

import pytest
from PIL import Image

from hal.frames import pack, unpack
from hal.mock import MockHardware
from hal.pi.pins import header_chip
from hal.ports import BOX, BUTTONS, ButtonMoved, Call, HardwareError, Light, PanelChanged, TagSeen
from hal.twin import LiveTwin, TwinHardware, live_rig

PODS = (1, 2, 8, 12)
UIDS = [bytes.fromhex(uid) for uid in ("DEADBEEF", "04A1B2C3D4E580", "0411223344556677889A")]


def lgpio_with(*labels):
    def gpiochip_open(number):
        if number >= len(labels):
            raise LookupError
        return number

    return SimpleNamespace(
        error=LookupError,
        gpiochip_open=gpiochip_open,
        gpio_get_chip_info=lambda n: [0, 54, "", labels[n]],
    )


@pytest.fixture(params=["mock", "twin", "threads"])
def bench(request):
    opened = {
        "mock": lambda: MockHardware(PODS),
        "twin": lambda: TwinHardware(PODS),
        "threads": lambda: LiveTwin(live_rig(PODS)),
    }
    with closing(opened[request.param]()) as bench:
        bench.attend(cards=True, buttons=True)
        bench.at_start = take(bench, 1 + len(PODS))
        yield bench


def take(bench, count):
    """Patient, so that a busy machine fails nothing."""
    return [bench.wait(20) for _ in range(count)]


def eventually(bench, condition):
    until = bench.now() + 20
    while not condition():
        assert bench.now() < until
        bench.wait(0.02)


def test_it_tells_which_panels_there_are(bench):
    assert bench.at_start == [PanelChanged(panel, True) for panel in (BOX, *PODS)]
    assert bench.wait(0.2) is None and bench.alive()


def test_each_screen_starts_dark_and_shows_its_own_frame(bench):
    frames = {panel: Random(panel).randbytes(1024) for panel in (BOX, *PODS)}
    for panel, frame in frames.items():
        bench.show(panel, frame)
    bench.wait(0.1)
    assert [bench.seen(panel) for panel in frames] == [None] * 5
    for panel in frames:
        bench.light(panel, Light.ON)
    eventually(bench, lambda: {panel: bench.seen(panel) for panel in frames} == frames)
    bench.light(2, Light.OFF)
    eventually(bench, lambda: bench.seen(2) is None)
    assert bench.seen(1) == frames[1]


@pytest.mark.parametrize("panel", [BOX, 12])
def test_every_button_goes_down_and_up(bench, panel):
    for button in BUTTONS:
        for down in (True, False):
            bench.set_button(panel, button, down)
            assert take(bench, 1) == [ButtonMoved(panel, button, down)]


def test_a_resting_card_of_any_uid_length_counts_once(bench):
    for uid in UIDS:
        bench.present(uid, 60)
        assert take(bench, 1) == [TagSeen(uid)]
    assert bench.wait(1.5) is None


def test_a_pod_buzzes_its_pattern(bench):
    bench.buzz(8, (0.1, 0.1, 0.3, 0.1))
    felt = []
    eventually(bench, lambda: felt.extend(bench.felt(8)) or len(felt) == 2)
    assert felt[0] >= 0.09 and felt[1] >= 0.29 and bench.felt(1) == []


def test_a_pod_comes_and_goes_and_gets_its_frame_back(bench):
    frame = Random(0).randbytes(1024)
    bench.show(2, frame)
    bench.light(2, Light.ON)
    for present in (False, True):
        bench.plug(2, present)
        assert take(bench, 1) == [PanelChanged(2, present)]
    eventually(bench, lambda: bench.seen(2) == frame)


def test_other_threads_hand_in_events_through_the_one_queue(bench):
    bench.events.put(call := Call(print))
    assert take(bench, 1) == [call]


def test_closing_leaves_every_screen_dark(bench):
    bench.light(1, Light.ON)
    eventually(bench, lambda: bench.seen(1) is not None)
    bench.close()
    assert bench.seen(1) is None


def test_a_frame_has_its_top_left_pixel_in_bit_0_and_survives_a_round_trip():
    image = Image.new("1", (128, 64))
    image.putpixel((0, 0), 1)
    image.putpixel((127, 63), 255)
    image.putpixel((5, 10), 1)
    assert {at: byte for at, byte in enumerate(pack(image)) if byte} == {0: 0x01, 133: 0x04, 1023: 0x80}
    frame = Random(0).randbytes(1024)
    assert pack(unpack(frame)) == frame


def test_the_header_is_found_by_label_whatever_its_number():
    assert header_chip(lgpio_with("a", "b", "c", "d", "pinctrl-rp1")) == 4
    with pytest.raises(HardwareError, match="gpio group"):
        header_chip(lgpio_with())
