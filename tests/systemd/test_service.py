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
from tests.mock_table import MockTable

UNITS = Path(__file__).parents[2] / "systemd"


@pytest.mark.needs("systemd-analyze")
@pytest.mark.parametrize("drop_ins", [(), ("serve.conf", "usb-reader.conf")])
def test_systemd_accepts_the_units_and_finds_the_service_hardened(tmp_path, drop_ins):
    units = {tmp_path / unit.name: unit.read_text() for unit in (*UNITS.glob("*.service"), *UNITS.glob("*.path"))}
    units[tmp_path / "letterbox.service"] += "".join((UNITS / name).read_text() for name in drop_ins)
    for unit, text in units.items():
        unit.write_text(text.replace("/opt/letterbox/current/bin/letterbox", shutil.which("true")))
    verify = subprocess.run(["systemd-analyze", "verify", "--man=no", *units], capture_output=True, text=True)
    assert verify.returncode == 0 and "letterbox" not in verify.stderr
    report = subprocess.check_output(
        ["systemd-analyze", "security", "--offline=true", tmp_path / "letterbox.service"], text=True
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


@pytest.mark.slow  # its reader needs nfcpy
def test_serve_runs_as_the_service_with_its_reader_away_and_keeps_the_pin_out_of_the_log(
    manager, tmp_path, monkeypatch
):
    monkeypatch.setenv("RUNTIME_DIRECTORY", str(tmp_path))
    (config := tmp_path / "config.toml").write_text(f'[reader]\nkind = "pn532:{tmp_path / "tty"}"\n')
    arguments = (UNITS / "serve.conf").read_text().split("bin/letterbox")[1].split()
    command = [sys.executable, "-m", "device", *arguments, "--listen=127.0.0.1", "--port=0", f"--config={config}"]
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, encoding="utf-8", **pipes) as table:
        try:
            assert [manager.recv(99) for _ in range(3)] == [b"READY=1", *[b"WATCHDOG=1"] * 2]
        finally:
            table.terminate()
        log = table.stdout.read()
    pin = (tmp_path / "pin").read_text().strip()
    assert table.returncode == 0 and pin.isdigit() and pin not in log and str(tmp_path / "pin") in log


def test_the_watchdog_starves_while_a_bus_worker_hangs(manager, monkeypatch):
    table, handlers = MockTable(), {}
    monkeypatch.setattr(signal, "signal", handlers.__setitem__)
    monkeypatch.setattr(sys, "setswitchinterval", lambda seconds: None)
    monkeypatch.setattr(gc, "freeze", lambda: None)
    health = [True, False, False, False]

    def turn():
        table.wait(1)
        alive = health.pop(0)
        table.hardware.alive = lambda: alive
        if not health:
            handlers[signal.SIGTERM](signal.SIGTERM, None)

    service.serve(table.hardware, turn)
    assert [manager.recv(99) for _ in range(3)] == [b"READY=1", b"WATCHDOG=1", b"STOPPING=1"]


def test_shutting_down_leaves_the_very_file_that_the_path_unit_watches(tmp_path, monkeypatch):
    monkeypatch.delenv("RUNTIME_DIRECTORY", raising=False)
    assert service.power_off_request() is None
    monkeypatch.setenv("RUNTIME_DIRECTORY", str(tmp_path))
    service.power_off_request()()
    (request,) = tmp_path.iterdir()
    assert f"PathExists=/run/letterbox/{request.name}\n" in (UNITS / "letterbox-poweroff.path").read_text()
    assert "RuntimeDirectory=letterbox\n" in (UNITS / "letterbox.service").read_text()
