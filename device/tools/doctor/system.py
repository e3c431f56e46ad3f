"""Checks of the operating system, read from its files."""

import os
import re
import shutil
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path

from device.catalogue import installed_games
from device.locale.words import typed
from device.sound.voice import Voice
from device.storage.store import Store
from device.system.config import Config
from device.system.errors import InputError
from device.tools.doctor.finding import Finding, ill, well
from hal.ports import HardwareError

_INSTALL = "Run sudo systemd/install.sh, and reboot."
_LEAST_FREE = 50_000_000


def _installed() -> set[str]:
    return {package.name.casefold().replace("_", "-") for package in metadata.distributions()}


def _speaker_trouble(device: str) -> str:
    from hal.pi.speaker import speaker_trouble

    return speaker_trouble(device)


def _voice_trouble(config: Config) -> str:
    try:
        Voice(config.sound, None).phrase("Letterbox", 1).samples()
    except HardwareError as error:
        return str(error)
    return ""


@dataclass
class System:
    root: Path = Path("/")
    may_use: Callable[[Path], bool] = lambda path: os.access(path, os.R_OK | os.W_OK)
    packages: Callable[[], set[str]] = _installed
    speaker_trouble: Callable[[str], str] = _speaker_trouble
    voice_trouble: Callable[[Config], str] = _voice_trouble
    free_bytes: Callable[[Path], int] = lambda path: shutil.disk_usage(path).free


def model_system(root: Path, config: Config) -> System:
    """A Pi that is set up as it should be, for the twin."""
    from hal.twin.root import lay_out

    lay_out(root, config)
    return System(
        root,
        packages=lambda: {"rpi-lgpio", "mfrc522"},
        speaker_trouble=lambda _: "",
        voice_trouble=lambda _: "",
    )


def _clock_file(config: Config) -> str:
    return f"sys/bus/i2c/devices/i2c-{config.panels.i2c_bus}/of_node/clock-frequency"


def check_system(system: System, config: Config) -> Iterator[Finding]:
    dev = system.root / "dev"
    for part, path, setting in (
        ("SPI", dev / f"spidev{config.reader.spi_bus}.{config.reader.spi_device}", "dtparam=spi=on"),
        ("I2C", dev / f"i2c-{config.panels.i2c_bus}", "dtparam=i2c_arm=on"),
        ("GPIO", min(dev.glob("gpiochip*"), default=dev / "gpiochip0"), ""),
    ):
        if not path.exists():
            yield ill(
                part,
                f"it is off: there is no /dev/{path.name}.",
                f"{_INSTALL} It sets {setting}." if setting else _INSTALL,
            )
        elif not system.may_use(path):
            group = part.lower()
            yield ill(
                part,
                f"this user may not use /dev/{path.name}.",
                f"Run: sudo adduser $USER {group}; then log in again.",
            )
        else:
            yield well(part, f"/dev/{path.name} is there.")
    if (clock := system.root / _clock_file(config)).exists():
        kilohertz = int.from_bytes(clock.read_bytes()) // 1000
        fix = "Set dtparam=i2c_arm_baudrate=400000 in /boot/firmware/config.txt, and reboot."
        yield (
            well("I2C speed", "400 kHz.") if kilohertz == 400 else ill("I2C speed", f"{kilohertz} kHz, not 400.", fix)
        )
    if (boot := system.root / "boot/firmware/config.txt").exists():
        if re.search(rb"(?m)^\s*(core_freq_min=|force_turbo=1)", boot.read_bytes()):
            yield well("I2C clock", "core_freq_min holds it.")
        else:
            yield ill("I2C clock", "it is not held, and up to the Pi 4 it slows when the Pi is idle.", _INSTALL)
    packages = system.packages()
    if "rpi.gpio" in packages or "rpi-gpio" in packages:
        fix = "Run: pip uninstall RPi.GPIO rpi-lgpio; pip install rpi-lgpio. Install mfrc522 only with --no-deps."
        yield ill("libraries", "RPi.GPIO is installed, and overwrites rpi-lgpio.", fix)
    elif missing := {"rpi-lgpio", "mfrc522"} - packages:
        yield ill("libraries", f"{' and '.join(sorted(missing))} missing.", _INSTALL)
    else:
        yield well("libraries", "rpi-lgpio, without RPi.GPIO.")


def check_sound(system: System, config: Config) -> Iterator[Finding]:
    fix = "Check the amplifier's wires, that `aplay -l` lists a card, and sound.device in the configuration."
    trouble = system.speaker_trouble(config.sound.device)
    yield (
        ill("speaker", trouble, fix)
        if trouble
        else well("speaker", f"ALSA plays on {config.sound.device}. Only an ear can prove the wires: use --walk.")
    )
    trouble = system.voice_trouble(config)
    yield (
        ill("speech", trouble, "Run: sudo apt install espeak-ng") if trouble else well("speech", "espeak-ng speaks.")
    )


def check_power(system: System) -> Iterator[Finding]:
    sensors = [
        name.parent for name in system.root.glob("sys/class/hwmon/*/name") if name.read_text().strip() == "rpi_volt"
    ]
    if not sensors:
        yield ill("power", "the voltage sensor cannot be read.", "Use Raspberry Pi OS, whose kernel has it.")
    elif (sensors[0] / "in0_lcrit_alarm").read_text().strip() != "0":
        yield ill(
            "power",
            "under-voltage.",
            "Use a 5.1 V, 3 A supply and a short cable. Give the pods their own regulator.",
        )
    else:
        yield well("power", "no under-voltage just now.")


def check_disk(system: System, data: Path) -> Iterator[Finding]:
    try:
        with Store(data, installed_games()) as store, tempfile.TemporaryFile(dir=data):
            store.database.mend()
            sound = not store.database.damaged
            problems = [
                *store.catalogue.problems,
                *typed.all(store.catalogue.skipped),
                *store.library.pack_files.all_problems(),
            ]
    except OSError as error:
        yield ill(
            "disk",
            f"{data} cannot be written: {error.strerror}.",
            "Check its owner, and that the card is not read-only.",
        )
        return
    except InputError as error:
        yield ill("disk", str(error), "See docs/storage.md.")
        return
    free = system.free_bytes(data)
    if not sound:
        yield ill(
            "disk",
            "the database is damaged.",
            "Start the table, which rescues what it can. If much is lost: letterbox restore FILE",
        )
    elif free < _LEAST_FREE:
        yield ill("disk", f"only {free // 1_000_000} MB are free.", "Delete something, or use a larger card.")
    else:
        yield well("disk", f"{free // 1_000_000:,} MB free, and the database is sound.")
    for problem in problems:
        yield ill("packs", problem, "Mend the file, or move it out of the packs folder.")
