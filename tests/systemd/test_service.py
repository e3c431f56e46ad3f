import gc
import re
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from device.system import service
from tests.sitting import Sitting

UNITS = Path(__file__).parents[2] / "systemd"


@pytest.mark.needs("systemd-analyze")
def test_systemd_accepts_the_units_and_finds_the_service_hardened(tmp_path):
    units = []
    for unit in (*UNITS.glob("*.service"), *UNITS.glob("*.path")):
        units.append(tmp_path / unit.name)
        units[-1].write_text(unit.read_text().replace("/opt/letterbox/current/bin/letterbox", shutil.which("true")))
    verify = subprocess.run(["systemd-analyze", "verify", "--man=no", *units], capture_output=True, text=True)
    assert verify.returncode == 0 and "letterbox" not in verify.stderr
    report = subprocess.check_output(
        ["systemd-analyze", "security", "--offline=true", UNITS / "letterbox.service"], text=True
    )
    assert float(re.search(r"exposure level for letterbox.service: ([\d.]+)", report)[1]) <= 3.5


@pytest.fixture
def manager(tmp_path_factory, monkeypatch):
    path = tmp_path_factory.mktemp("n") / "s"
    with closing(socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)) as listener:
        listener.bind(str(path))
        listener.settimeout(60)
        monkeypatch.setenv("NOTIFY_SOCKET", str(path))
        monkeypatch.setenv("WATCHDOG_USEC", "400000")
        yield listener


def test_the_real_loop_tells_ready_feeds_the_watchdog_and_stops_dark(manager, tmp_path):
    command = [sys.executable, "-m", "device.cli.on_models", "--data", tmp_path]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as box:
        assert [manager.recv(99) for _ in range(4)] == [b"READY=1", *[b"WATCHDOG=1"] * 3]
        second = subprocess.run(command, capture_output=True, text=True)
        assert second.returncode == 2 and "Another Letterbox" in second.stderr
        box.terminate()
        out, err = box.communicate()
    assert "lit\n" in out and out.endswith("stopped with 0 lit and 0 motors\n") and (box.returncode, err) == (0, "")
    assert b"STOPPING=1" in iter(lambda: manager.recv(99), None)


def test_the_watchdog_starves_while_a_bus_worker_hangs(manager, monkeypatch):
    table, handlers = Sitting(), {}
    monkeypatch.setattr(signal, "signal", handlers.__setitem__)
    monkeypatch.setattr(sys, "setswitchinterval", lambda seconds: None)
    monkeypatch.setattr(gc, "freeze", lambda: None)
    health = [True, False, False, False]

    def turn():
        table.wait(1)
        alive = health.pop(0)
        table.bench.alive = lambda: alive
        if not health:
            handlers[signal.SIGTERM](signal.SIGTERM, None)

    service.serve(table.bench, turn)
    assert [manager.recv(99) for _ in range(3)] == [b"READY=1", b"WATCHDOG=1", b"STOPPING=1"]


def test_shutting_down_leaves_the_very_file_that_the_path_unit_watches(tmp_path, monkeypatch):
    monkeypatch.delenv("RUNTIME_DIRECTORY", raising=False)
    assert service.power_off_request() is None
    monkeypatch.setenv("RUNTIME_DIRECTORY", str(tmp_path))
    service.power_off_request()()
    (request,) = tmp_path.iterdir()
    assert f"PathExists=/run/letterbox/{request.name}\n" in (UNITS / "letterbox-poweroff.path").read_text()
    assert "RuntimeDirectory=letterbox\n" in (UNITS / "letterbox.service").read_text()
