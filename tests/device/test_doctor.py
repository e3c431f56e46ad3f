import json

import pytest

from device.cli.maintenance import PARTS
from device.system.config import Config
from device.tools.doctor import diagnose
from device.tools.doctor.guided_check import model_builder, walk
from device.tools.doctor.system import model_system
from hal.ports import HardwareError
from hal.twin import TwinHardware
from hal.twin.rig import Rig
from hal.twin.scheduler import Scheduler
from tests.command import letterbox, succeeds


def test_all_is_well_on_the_twin():
    report = json.loads(succeeds("doctor", "--hal", "twin", "--json"))
    assert report["ok"] and report["modelled"]
    assert {"SPI", "I2C speed", "antenna", "multiplexer 0x71", "pod 12", "speech", "power", "disk"} <= {
        c["part"] for c in report["checks"]
    }


def test_it_exits_1_when_anything_is_wrong(tmp_path):
    (tmp_path / "letterbox.db").write_text("rubbish" * 99)
    result = letterbox("doctor", "--hal", "twin", "--only", "disk", "--data", tmp_path)
    assert result.status == 1 and "FAIL  disk:" in result.out and "damaged" in result.out


def cannot_open():
    raise HardwareError("The reader cannot be opened (no such file).")


def on_the_trunk(rig):
    rig.i2c.trunk.chips[0x3C] = rig.screens[0]


FAULTS = {
    "SPI: it is off": lambda s, r: (s.root / "dev/spidev0.0").unlink(),
    "I2C: it is off": lambda s, r: (s.root / "dev/i2c-1").unlink(),
    "I2C speed: 100 kHz": lambda s, r: next(s.root.rglob("clock-frequency")).write_bytes((100_000).to_bytes(4)),
    "GPIO: this user may not": lambda s, r: setattr(s, "may_use", lambda path: "gpio" not in path.name),
    "libraries: RPi.GPIO is installed": lambda s, r: setattr(
        s, "packages", lambda: {"rpi.gpio", "rpi-lgpio", "mfrc522"}
    ),
    "libraries: mfrc522 missing": lambda s, r: setattr(s, "packages", lambda: {"rpi-lgpio"}),
    "reader: it does not answer": lambda s, r: setattr(r.reader, "unplugged", True),
    "reader: The reader cannot be opened": lambda s, r: setattr(r, "open_reader", cannot_open),
    "antenna: its drivers": lambda s, r: setattr(r.reader, "dead_antenna", True),
    "multiplexer 0x71: it does not answer": lambda s, r: r.i2c.trunk.chips.pop(0x71),
    "box screen: it does not answer": lambda s, r: r.plug(0, False),
    "box screen: a screen is straight on the bus": lambda s, r: on_the_trunk(r),
    "pod 3: it does not answer": lambda s, r: r.plug(3, False),
    "pod 3: its cable holds SDA low": lambda s, r: setattr(r.cables[3], "short", "sda"),
    "pod 8: its cable holds SCL low": lambda s, r: setattr(r.cables[8], "short", "scl"),
    "pod 4: its cable holds SCL low": lambda s, r: setattr(r.cables[4], "short", "scl, no limit"),
    "box screen: its cable holds SDA low": lambda s, r: setattr(r.cables[0], "short", "sda"),
    "I2C bus: SDA is held low": lambda s, r: setattr(r.i2c.trunk, "short", "sda"),
    "I2C bus: SCL is held low": lambda s, r: setattr(r.i2c.trunk, "short", "scl"),
    "I2C clock: it is not held": lambda s, r: (s.root / "boot/firmware/config.txt").write_text("#core_freq_min=400"),
    "pod 3: its buttons answer, but its screen": lambda s, r: r.cables[3].chips.pop(0x3C),
    "pod 3: its screen answers, but its MCP23008": lambda s, r: r.cables[3].chips.pop(0x20),
    "pod 3 buttons: peek stuck": lambda s, r: r.set_button(3, "peek", True, 0),
    "speaker: No sound": lambda s, r: setattr(s, "speaker_trouble", lambda device: "No sound"),
    "speech: No speech": lambda s, r: setattr(s, "voice_trouble", lambda config: "No speech"),
    "power: under-voltage": lambda s, r: next(s.root.rglob("in0_lcrit_alarm")).write_text("1"),
    "disk: only 3 MB": lambda s, r: setattr(s, "free_bytes", lambda path: 3_000_000),
}


@pytest.mark.parametrize("diagnosis", FAULTS)
def test_each_fault_gets_its_own_diagnosis_and_a_fix(tmp_path, diagnosis):
    clock, config = Scheduler().worker("doctor"), Config()
    system, rig = model_system(tmp_path / "root", config), Rig(config, range(1, 9), clock, clock)
    FAULTS[diagnosis](system, rig)
    first, *rest = (f for f in diagnose(system, rig, clock, config, tmp_path / "data", PARTS, 8) if not f.ok)
    assert f"{first.part}: {first.detail}".startswith(diagnosis) and first.fix
    assert [finding.part for finding in rest] == ["pod 8"] * diagnosis.startswith("multiplexer")


def test_a_stuck_box_button_and_an_unwritable_disk_are_found(tmp_path, monkeypatch):
    clock, config = Scheduler().worker("doctor"), Config()
    rig = Rig(config, (), clock, clock)
    monkeypatch.setattr(rig.pins.pin(config.buttons.ok), "drive_high", lambda: None)  # the pull-up cannot lift it
    (tmp_path / "file").touch()
    findings = diagnose(
        model_system(tmp_path, config), rig, clock, config, tmp_path / "file" / "data", ("buttons", "disk"), None
    )
    assert [(f.part, f.detail.split()[-1]) for f in findings if not f.ok] == [
        ("box buttons", "down."),
        ("disk", "directory."),
    ]


def test_the_walk_goes_through_every_button_screen_and_motor_and_finds_what_is_wrong():
    assert succeeds("doctor", "--hal", "twin", "--pods", 2, "--walk").count("it works") == 15
    twin = TwinHardware((1,))
    twin.rig.expanders[1]._drive_motor = lambda: None
    twin.rig.field.bring = lambda *card: None
    builder = model_builder(twin)
    findings = walk(
        twin,
        PARTS,
        lambda line: None,
        lambda panel, wanted: builder(panel, "next" if (panel, wanted) == (1, "prev") else wanted),
    )
    assert [finding.part for finding in findings if not finding.ok] == ["pod 1 prev", "pod 1 motor", "card"]
