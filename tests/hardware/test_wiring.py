"""The diagrams, held to the default configuration."""

import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
import yaml
from gpiozero.pins.mock import MockFactory

from hal.ports import BUTTONS
from hal.wiring import CHANNELS, MOTOR_BIT, Wiring

HARDWARE = Path(__file__).parents[2] / "hardware"
DEFAULT = Wiring()


def source(name):
    return yaml.safe_load((HARDWARE / "wiring" / f"{name}.yml").read_text())


def wires(name):
    """From each far end, as "part.label", to the label at the near end."""
    diagram, found = source(name), {}

    def labels(end):
        ((part, pins),) = end.items()
        connector = diagram["connectors"][part]
        numbers = connector.get("pins", range(1, 99))
        spans = [[int(end) for end in str(pin).split("-")] for pin in pins]
        return [
            f"{part}.{connector['pinlabels'][numbers.index(pin)]}"
            for span in spans
            for pin in range(span[0], span[-1] + 1)
        ]

    for near, _, far in diagram["connections"]:
        found |= dict(zip(labels(far), labels(near), strict=True))
    return found


def test_the_box():
    pins = {
        **{"Reader.RST": DEFAULT.reader.reset, "Reader.SDA": 8 - DEFAULT.reader.spi_device},
        **{"Reader.MISO": 9, "Reader.MOSI": 10, "Reader.SCK": 11, "Screen.SDA": 2, "Screen.SCL": 3},
        **{f"Buttons.{name}": getattr(DEFAULT.buttons, name) for name in BUTTONS},
        **{"Amplifier.BCLK": 18, "Amplifier.LRC": 19, "Amplifier.DIN": 21},
    }
    assert {end: pin for end, pin in wires("box").items() if "GPIO" in pin} == {
        end: f"Pi.GPIO{pin}" for end, pin in pins.items()
    }
    assert wires("box")["Reader.3V3"] == wires("box")["Screen.VCC"] == "Pi.3V3"


def test_the_hub():
    hub = wires("hub")
    for index, address in enumerate(DEFAULT.panels.multiplexers):
        assert source("hub")["connectors"][f"Mux{index}"]["type"].endswith(f"0x{address:X}")
        assert [hub[f"Mux{index}.{pin}"] for pin in ("RST", "SDA", "SCL")] == [
            f"Pi.GPIO{n}" for n in (DEFAULT.panels.multiplexer_reset, 2, 3)
        ]
    for part, channel in (("Screen", 0), ("Pod1", 1), ("Pod8", 8)):
        assert (hub[f"{part}.SDA"], hub[f"{part}.VCC"]) == (
            f"Mux{channel // CHANNELS}.SD{channel % CHANNELS}",
            "Regulator.OUT",
        )


def test_the_pod():
    pod, parts = wires("pod"), source("pod")["connectors"]
    assert [pod[f"Buttons.{name}"] for name in BUTTONS] == [f"Expander.GP{pin}" for pin in range(5)]
    assert pod["Driver.base"] == f"Expander.GP{MOTOR_BIT}"
    assert f"0x{DEFAULT.panels.expander_address:X}" in parts["Expander"]["type"]
    assert f"0x{DEFAULT.panels.screen_address:X}" in parts["Screen"]["type"]


@pytest.mark.parametrize("name", ["box", "hub"])
def test_header_pins_are_what_gpiozero_says_they_are(name):
    header, pi = MockFactory().board_info.headers["J8"].pins, source(name)["connectors"]["Pi"]
    assert [header[pin].name for pin in pi["pins"]] == pi["pinlabels"]


@pytest.mark.needs("dot")
@pytest.mark.parametrize("name", ["box", "hub", "pod"])
def test_the_pictures_in_the_guide_are_of_these_sources(tmp_path, name):
    wireviz = Path(sys.executable).with_name("wireviz")
    subprocess.run([wireviz, "-f", "s", "-o", tmp_path, HARDWARE / "wiring" / f"{name}.yml"], check=True)
    fresh, shown = (
        sorted("".join(ElementTree.parse(folder / f"{name}.svg").getroot().itertext()).split())
        for folder in (tmp_path, HARDWARE / "images")
    )
    assert fresh == shown
