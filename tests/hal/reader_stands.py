"""Each kind of reader on a stand, where cards are laid on it and its cable is pulled."""

import errno
import os
import select
import shutil
import socket
import struct
import subprocess
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path

import pytest

from hal.pi.hardware import rc522_on
from hal.readers.cabled import CabledReader
from hal.readers.typed import StandardInput
from hal.twin import live_rig

VPCD = Path("/usr/lib/pcsc/drivers/serial/libifdvpcd.so")


class Stand:
    types = False
    card = None

    def lay(self, uid):
        self.card = uid

    def lift(self):
        self.card = None

    def close(self):
        self.pull()


class Rc522Stand(Stand):
    def __init__(self, folder):
        self.rig = live_rig(())
        self.open = rc522_on(self.rig, self.rig.wiring)

    def lay(self, uid):
        self.rig.field.bring(uid, time.monotonic(), 600)

    def lift(self):
        self.rig.field.tags = []

    def pull(self):
        self.rig.reader.unplugged = True

    def put_back(self):
        self.rig.reader.unplugged = False


class PcscStand(Stand):
    """The real pcscd, on a socket of its own, with vsmartcard's virtual reader. A card is a connection to that."""

    name = "pcsc"
    ATR = bytes.fromhex("3B8F8001804F0CA0000003060300030000000068")  # PC/SC part 3's, for an Ultralight or NTAG
    SOCKET = Path(tempfile.gettempdir()) / f"letterbox-pcscd-{os.getpid()}"  # libpcsclite reads the name only once

    def __init__(self, folder):
        pytest.importorskip("smartcard.scard", reason="pyscard is not installed")
        if not (VPCD.exists() and shutil.which("pcscd") and shutil.which("systemd-socket-activate")):
            pytest.skip("pcscd, vsmartcard-vpcd or systemd is not installed")
        os.environ["PCSCLITE_CSOCK_NAME"] = str(self.SOCKET)
        self._folder, self._daemon, self._line = folder / "reader.conf.d", None, None
        self._folder.mkdir()
        self.times_asked = self.failures_to_come = 0
        self.put_back()

    def open(self, worker):
        from hal.readers.pcsc import Pcsc

        return CabledReader(Pcsc(), worker)

    @staticmethod
    def _two_free_ports():
        for port in range(20_000 + os.getpid() % 1000 * 10, 32_000, 2):
            with suppress(OSError), socket.socket() as first, socket.socket() as second:
                first.bind(("", port))
                second.bind(("", port + 1))
                return port
        raise AssertionError("no ports are free")

    def _start(self, readers):
        self.stop()
        (self._folder / "readers").write_text(readers)
        command = ["systemd-socket-activate", "-l", self.SOCKET, "pcscd", "--foreground", "--config", self._folder]
        self._daemon = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
        assert b"Listening" in self._daemon.stderr.readline()
        with socket.socket(socket.AF_UNIX) as first_client:
            first_client.connect(str(self.SOCKET))

    def stop(self):
        if self._daemon:
            self._daemon.kill()
            self._daemon.communicate()
        self._daemon = None
        self.SOCKET.unlink(missing_ok=True)

    def pull(self):
        self._start("")

    def put_back(self):
        self._port = self._two_free_ports()
        self._start(f'FRIENDLYNAME "Virtual PCD"\nDEVICENAME /dev/null:{self._port}\nLIBPATH {VPCD}\n')
        if self.card:
            self.lay(self.card)

    def lay(self, uid):
        """Returns an event, which is set once the card has been asked for its UID."""
        self.lift()
        self.card, asked = uid, threading.Event()
        for _ in range(2000):  # the daemon may still be starting
            with suppress(ConnectionRefusedError):
                self._line = socket.create_connection(("127.0.0.1", self._port))
                break
            asked.wait(0.01)
        threading.Thread(target=self._be_a_card, args=(self._line, asked), daemon=True).start()
        return asked

    def swap(self, uid):
        """So quickly that pcscd never finds the reader empty."""
        self.card = uid

    def _be_a_card(self, line, asked):
        """Each message has a length of two bytes. One byte alone is power off, on, reset, or 4 for the ATR."""
        with suppress(OSError), line, line.makefile("rb") as file:
            while message := file.read(int.from_bytes(file.read(2))):
                if message == bytes.fromhex("FFCA000000"):
                    self.times_asked += 1
                    reply = uid + b"\x90\x00" if (uid := self.card) else b"\x6a\x81"
                    if self.failures_to_come:  # as an ACR122U answers for a card at the edge of its field
                        self.failures_to_come, reply = self.failures_to_come - 1, b"\x63\x00"
                elif len(message) > 1 or message == b"\x04":
                    reply = self.ATR if message == b"\x04" else b"\x6d\x00"
                else:
                    continue
                line.sendall(len(reply).to_bytes(2) + reply)
                if len(message) > 1:
                    asked.set()

    def lift(self):
        self.card = None
        if self._line:
            with suppress(OSError):
                self._line.shutdown(socket.SHUT_RDWR)

    def close(self):
        self.stop()


class Pn532Stand(Stand):
    """A PN532 on a pseudo-terminal, after NXP's UM0701-02. It sleeps until woken, and wants SAMConfiguration first."""

    ACK = bytes.fromhex("0000FF00FF00")

    def __init__(self, folder):
        if not hasattr(os, "openpty"):
            pytest.skip("there are no pseudo-terminals here")
        pytest.importorskip("nfc", reason="nfcpy is not installed")
        self.port, self._thread, self.garble = folder / "ttyUSB0", None, False
        self.name, self.first_delay = f"pn532:{self.port}", 0
        self.put_back()

    def open(self, worker):
        from hal.readers.pn532 import Pn532

        return CabledReader(Pn532(str(self.port)), worker)

    def put_back(self):
        ours, theirs = os.openpty()
        self.port.symlink_to(os.ttyname(theirs))
        self.powered, self._plugged = True, True
        self._thread = threading.Thread(target=self._be_the_chip, args=(ours, theirs), daemon=True)
        self._thread.start()

    def pull(self):
        self._plugged = False
        self._thread.join()
        self.port.unlink(missing_ok=True)

    def _be_the_chip(self, ours, theirs):
        heard, awake = b"", False
        self._configured, self._retries, self._pending = False, 0xFF, None
        while self._plugged:
            if select.select([ours], [], [], 0.005)[0]:
                heard += os.read(ours, 512)
            if not awake:
                awake = self.powered and b"\x55\x55" + bytes(5) in heard
                heard = heard[heard.find(b"\x55\x55") :] if b"\x55" in heard else b""
            while awake and 0 <= (at := heard.find(b"\x00\xff")) <= len(heard) - 5:
                length, check = heard[at + 2 : at + 4]
                if (length + check) % 256:  # the host's ACK, which stops a command, or noise
                    heard, self._pending = heard[at + 4 :], None
                    continue
                if len(body := heard[at + 4 : at + 5 + length]) <= length:
                    break
                heard = heard[at + 5 + length :]
                if body[0] == 0xD4 and sum(body) % 256 == 0 and (self._configured or body[1] == 0x14):
                    time.sleep(0 if self._configured else self.first_delay)
                    os.write(ours, self.ACK)
                    self._pending = body[1], body[2:-1]
            if self._pending and (reply := self._reply(*self._pending)) is not None:
                body = bytes([0xD5, self._pending[0] + 1]) + reply
                frame = bytes([0, 0, 0xFF, len(body), -len(body) % 256, *body, (self.garble - sum(body)) % 256, 0])
                os.write(ours, frame)
                self._pending, self.garble = None, False
        os.close(ours)
        os.close(theirs)

    def _reply(self, command, data):
        """None while it goes on looking for a card, as it does for ever unless its retries are limited."""
        match command, self.card:
            case 0x02, _:
                return bytes.fromhex("32010607")
            case 0x14, _:
                self._configured = True
            case 0x32, _ if data[0] == 0x05:
                self._retries = data[3]
            case 0x4A, None:
                return None if self._retries == 0xFF else b"\x00"
            case 0x4A, uid:
                return bytes([1, 1, 0x00, 0x44, 0x00, len(uid)]) + uid
        return b""


class Typing(Stand):
    """It types a resting card over and over, as the worst of them do."""

    types = True

    def __init__(self):
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._repeat, daemon=True)
        self._thread.start()

    def _repeat(self):
        while not self._closed.wait(0.1):
            if card := self.card:
                self.type(f"{card.hex().upper()}\n")

    def close(self):
        self._closed.set()
        self._thread.join()


class InputStand(Typing):
    """A terminal is not told that a keyboard has gone."""

    def __init__(self, folder):
        self._out, self._in = os.pipe()
        self._plugged = True
        super().__init__()

    def open(self, worker):
        return StandardInput(worker, self._out)

    def type(self, text):
        os.write(self._in, text.encode() * self._plugged)

    def pull(self):
        self._plugged = False

    def put_back(self):
        self._plugged = True

    def close(self):
        super().close()
        os.close(self._in)


class KeysStand(Typing):
    """evdev's own reading of the kernel's events, but from a pipe: only the ioctls and the unplugging stand in."""

    name = "keyboard:/dev/input/by-id/reader"

    def __init__(self, folder, monkeypatch):
        self._evdev = evdev = pytest.importorskip("evdev", reason="evdev is not installed")
        self._plugged, self._in, self.grabbed = True, None, False
        stand = self

        def need_cable(number):
            if not stand._plugged:
                raise OSError(number, os.strerror(number))

        class Device(evdev.eventio.EventIO):
            name = "USB reader"

            def __init__(self, path):
                need_cable(errno.ENOENT)
                self.fd, stand._in = os.pipe2(os.O_NONBLOCK)

            def grab(self):
                stand.grabbed = True

            def read(self):
                need_cable(errno.ENODEV)
                return super().read()

            def close(self):
                stand._in = None

        monkeypatch.setattr(evdev, "InputDevice", Device)
        super().__init__()

    def open(self, worker):
        from hal.readers.evdev_keyboard import EvdevKeyboard

        return CabledReader(EvdevKeyboard(self.name.partition(":")[2]), worker)

    def type(self, text):
        """A question mark is the kernel's word that it has dropped some events."""
        codes, events = self._evdev.ecodes, []
        for sign in text:
            if sign == "?":
                events.append((codes.EV_SYN, codes.SYN_DROPPED, 0))
                continue
            keys = [codes.KEY_LEFTSHIFT] * sign.isalpha() + [codes.ecodes[f"KEY_{sign.strip() or 'ENTER'}"]]
            for key, value in (*((key, 1) for key in keys), *((key, 0) for key in keys)):
                events += [(codes.EV_MSC, codes.MSC_SCAN, 1), (codes.EV_KEY, key, value), (codes.EV_SYN, 0, 0)]
        if self._plugged and (pipe := self._in):
            os.write(pipe, b"".join(struct.pack("llHHi", 0, 0, *event) for event in events))

    def pull(self):
        self._plugged = False

    def put_back(self):
        self._plugged = True
