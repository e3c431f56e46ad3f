"""The unchanged command on the real lgpio, rpi-lgpio, gpiozero, spidev and smbus2, with only the kernel standing in."""

import json
import os
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import closing, contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path

import pytest

from device.cli.maintenance import PARTS
from device.tools.bench.drops import drops
from device.tools.bench.pi import family
from hal.ports import BOX, BUTTONS
from hal.twin import live_rig
from hal.twin.kernel import Kernel, environment
from tests.command import succeeds
from tests.web.served_table import until

NTAG = bytes.fromhex("04A1B2C3D4E580")
pytestmark = [
    pytest.mark.needs("cc", "aplay", "espeak-ng"),
    pytest.mark.skipif(
        not all(map(find_spec, ("lgpio", "spidev", "RPi"))), reason="a Pi's libraries are not installed"
    ),
]


class Pi(Kernel):
    def __init__(self, root, data):
        super().__init__(live_rig((1, 9)), root)
        self.data = data
        (data / "config.toml").write_text('[table]\nlanguage = "en"\n[sound]\ndevice = "null"\n')

    @contextmanager
    def running(self, *arguments, **variables):
        command = [sys.executable, "-m", "device", *arguments, f"--data={self.data}"]
        options = {"cwd": self.data, "env": environment(self.root) | variables, "text": True}
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, **options) as program:
            try:
                yield program
            finally:
                program.kill()

    def press(self, panel, button):
        for down in (True, False):
            self.set_button(panel, button, down)
            time.sleep(0.06)  # a finger's time, on the real clock

    def after(self, panel, act):
        """Waits for a screen to change, and to stand still."""
        before = self.rig.seen(panel)
        act()
        until(lambda: self.rig.seen(panel) != before)
        return until(lambda: (first := self.rig.seen(panel)) == (time.sleep(0.2) or self.rig.seen(panel)) and first)

    def tap(self, uid=NTAG):
        self.rig.field.tags = []
        self.rig.field.bring(uid, time.monotonic(), 600)


@pytest.fixture
def pi(tmp_path):
    with tempfile.TemporaryDirectory() as root, closing(Pi(Path(root), tmp_path)) as pi:  # a socket's path is short
        yield pi


def children_of(program):
    commands = {}
    for pid in family(program.pid)[1:]:
        with suppress(FileNotFoundError, ProcessLookupError):  # it has just ended
            commands[pid] = Path(f"/proc/{pid}/cmdline").read_text()
    return commands


def test_run_takes_presses_and_cards_outlives_its_reader_feeds_the_watchdog_and_stops_dark(pi):
    with closing(socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)) as manager:
        manager.bind(address := str(pi.root / "notify"))
        manager.settimeout(60)
        with pi.running("run", NOTIFY_SOCKET=address, WATCHDOG_USEC="400000") as box:
            assert [manager.recv(99) for _ in range(4)] == [b"READY=1", *[b"WATCHDOG=1"] * 3]
            with pi.running("run") as second:
                assert second.wait() == 2 and "Another Letterbox" in second.stderr.read()
            until(lambda: all(map(pi.rig.seen, (BOX, 1, 9))))
            menus = [pi.after(BOX, lambda: pi.press(BOX, "next")) for _ in range(4)]
            assert len(set(menus)) > 2
            pi.after(9, lambda: pi.press(9, "back"))
            pi.after(BOX, pi.tap)
            pi.after(BOX, lambda: pi.press(BOX, "ok"))
            pi.rig.field.tags = []
            (reader,) = (pid for pid, command in children_of(box).items() if "reader" in command)
            os.kill(reader, signal.SIGKILL)
            until(lambda: any("reader" in command and pid != reader for pid, command in children_of(box).items()))
            pi.after(BOX, pi.tap)
            pi.rig.cables[1].short = "sda"
            time.sleep(0.3)
            pi.after(9, lambda: pi.press(9, "back"))
            pi.rig.cables[1].short, helpers = "", children_of(box)
            pi.rig.cables[1].plugged = False
            box.terminate()
            _, err = box.communicate()
    assert box.returncode == 0 and "Traceback" not in err and [pi.rig.seen(panel) for panel in (BOX, 9)] == [None] * 2
    assert len(helpers) == 2 and not any(Path(f"/proc/{pid}").exists() for pid in helpers)


def test_the_whole_doctor_passes_a_box_that_is_wired_rightly(pi):
    with pi.running("doctor", "--walk", "--json") as doctor:
        for line in doctor.stderr:
            assert line.startswith(("The box: ", "Pod ")), line + doctor.stderr.read()
            panel = int(line.split()[1][:-1]) if line.startswith("Pod") else BOX
            if "card" in line:
                pi.tap()
            else:
                pi.press(panel, next(button for button in BUTTONS if f"Press {button}" in line))
        report = json.load(doctor.stdout)
    assert [check for check in report["checks"] if not check["ok"]] == [] and not report["modelled"]
    on_the_twin = json.loads(
        succeeds("doctor", "--hal=twin", "--json", "--pods=1", *(f"--only={part}" for part in PARTS))
    )
    parts = {check["part"] for check in report["checks"]}
    assert parts > {check["part"] for check in on_the_twin["checks"]} | {"box peek", "pod 9 motor", "card", "sound"}


def test_the_doctor_names_a_shorted_cable_and_scan_reads_a_card(pi):
    pi.rig.cables[9].short = "sda"
    with pi.running("doctor", "--only=screens") as doctor:
        assert [line for line in doctor.stdout if "FAIL" in line] == ["FAIL  pod 9: its cable holds SDA low.\n"]
    pi.tap()
    with pi.running("scan", "--reader=rc522") as scan:
        assert json.loads(scan.stdout.readline())["uid"] == NTAG.hex().upper()
    (pi.root / "dev/spidev0.0").unlink()
    with pi.running("scan", "--reader=rc522") as scan:
        assert scan.wait() == 2 and "The reader cannot be opened" in scan.stderr.read()


def test_bench_drops_counts_cards_under_its_load():
    """How many are read depends on the computer, so that is the benchmark's to say."""
    counts = drops(12)
    assert counts["cards"] == 12 and 0 < counts["read"] <= 12 and counts["twice"] == 0
