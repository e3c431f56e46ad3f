"""Readers as the commands have them: in a game, at the doctor's, and when something is missing."""

import json
import re
import socket
import subprocess
import sys
from contextlib import closing

import pytest

from device.app.wiring import App
from device.core.equipment import Equipment
from device.storage.library import pretend_uid
from device.system import backends, readers
from device.system.config import Config
from device.tools.doctor.readers import check_other_reader
from hal.twin import LiveTwin, live_rig
from tests.command import letterbox, refused, succeeds
from tests.hal.reader_stands import KeysStand, PcscStand, Pn532Stand
from tests.mock_table import LETTERS, MockTable, open_store
from tests.web.served_table import until

pytestmark = pytest.mark.slow  # each of these readers needs an optional library


@pytest.fixture(params=[PcscStand, Pn532Stand, KeysStand])
def stand(request, tmp_path, monkeypatch):
    given = (tmp_path, monkeypatch) if request.param is KeysStand else (tmp_path,)
    with closing(request.param(*given)) as stand:
        yield stand


def test_a_box_with_another_reader_loses_it_in_mid_game_and_plays_on_when_it_is_back(stand, tmp_path):
    with closing(MockTable(4, data=tmp_path)) as before:
        first, second, *_ = before.start(LETTERS, 4).until("Letters").session.hand(1)
        uids = [before.store.library.pretend_tag(LETTERS, "house", card.id) for card in (first, second)]
    opener = readers.opener(stand.name, Config(), must_answer=True)
    with (
        open_store(tmp_path, owner=True, pretend=True) as store,
        closing(LiveTwin(live_rig(()), reader=opener)) as box,
    ):
        app = App(box, store, equipment=Equipment(reader=stand.name))
        moves = app.table.session.entry.moves
        made = len(moves)
        app.table.submit(app.presenter.box.main.offer, ("on",), 0)
        stand.lay(uids[0])
        until(lambda: app.run_for(0.05) or len(moves) == made + 1)
        stand.lift()
        stand.pull()
        until(lambda: app.run_for(0.05) or app.health.troubles())
        stand.put_back()
        until(lambda: app.run_for(0.05) or not app.health.troubles())
        stand.lay(uids[1])
        until(lambda: app.run_for(0.05) or len(moves) == made + 2)
        assert [move.card for move in moves[made:]] == [first, second]


def test_the_doctor_finds_each_reader_and_gives_the_fix_when_it_is_gone(stand):
    (found, disk) = json.loads(succeeds("doctor", "--reader", stand.name, "--json"))["checks"]
    assert re.search("Virtual PCD|PN532 on .* firmware 1.6|USB reader", found["detail"]) and disk["part"] == "disk"
    stand.pull()
    result = letterbox("doctor", "--reader", stand.name)
    assert result.status == 1 and re.search(r"FAIL  reader: .*\n +Plug (it|the reader) in", result.out)
    for command in ("serve", "scan"):
        assert re.fullmatch(r"letterbox: .*Plug (it|the reader) in.*\n", refused(command, "--reader", stand.name))


@pytest.mark.parametrize("stand", [PcscStand], indirect=True)
def test_without_pcscd_it_says_to_start_it(stand):
    stand.stop()
    assert "install pcscd" in refused("serve", "--reader", "pcsc")


@pytest.mark.parametrize("stand", [PcscStand], indirect=True)
@pytest.mark.parametrize(("product", "clash"), [("2200", True), ("5591", False)])
def test_the_doctor_knows_when_the_kernel_has_taken_the_acr122u(stand, tmp_path, product, clash):
    device, driver = tmp_path / "sys/devices/usb1/1-1", tmp_path / "sys/bus/usb/drivers/pn533_usb"
    (device / "1-1:1.0").mkdir(parents=True)
    driver.mkdir(parents=True)
    (driver / "1-1:1.0").symlink_to(device / "1-1:1.0")
    (device / "idVendor").write_text("072f\n")
    (device / "idProduct").write_text(f"{product}\n")
    (finding,) = check_other_reader("pcsc", tmp_path)
    assert (not finding.ok, "blacklist pn533_usb" in finding.fix) == (clash, clash)


@pytest.mark.parametrize("stand", [Pn532Stand], indirect=True)
def test_a_serial_port_with_no_pn532_on_it_gets_the_usual_causes(stand):
    stand.powered = False
    assert "HSU, and cross TX with RX" in refused("scan", "--reader", stand.name)


@pytest.mark.parametrize("stand", [Pn532Stand], indirect=True)
def test_scan_prints_each_card_at_once_from_the_reader_in_the_configuration(stand, tmp_path):
    (tmp_path / "config.toml").write_text(f'version = 1\n[reader]\nkind = "{stand.name}"\n')
    command = [sys.executable, "-m", "device", "scan", "--data", tmp_path]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as scan:
        try:
            stand.lay(uid := pretend_uid("", "", ""))
            assert json.loads(scan.stdout.readline())["uid"] == uid.hex().upper()
            assert "Another Letterbox" in refused("serve", "--data", tmp_path)
        finally:
            scan.terminate()


@pytest.mark.parametrize(
    ("reader", "module", "library", "extra"),
    [
        ("pcsc", "pcsc", "smartcard", "pcsc"),
        ("pn532:x", "pn532", "nfc.clf", "pn532"),
        ("keyboard:x", "evdev_keyboard", "evdev", "evdev"),
    ],
)
def test_a_missing_library_gets_one_message_with_the_fix(monkeypatch, reader, module, library, extra):
    monkeypatch.delitem(sys.modules, f"hal.readers.{module}", raising=False)
    monkeypatch.setitem(sys.modules, library, None)
    told = refused("serve", "--reader", reader)
    assert f"pip install '.[{extra}]'" in told and told.count("\n") == 1


def test_a_wrong_reader_or_a_port_in_use_gets_one_message_with_the_fix(monkeypatch):
    monkeypatch.setattr(backends, "pi_model", lambda: "")
    assert "pcsc, pn532:PORT" in refused("serve", "--reader", "pn532")
    assert "Give another --reader" in refused("serve", "--reader", "rc522")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        told = refused("serve", "--listen", "127.0.0.1", "--port", taken.getsockname()[1])
    assert "Choose another port" in told and told.count("\n") == 1
