"""The files of a Pi Zero 2 W that is set up as it should be."""

from pathlib import Path

from hal.wiring import Wiring


def devices_of(wiring: Wiring) -> dict[str, str]:
    spi = f"dev/spidev{wiring.reader.spi_bus}.{wiring.reader.spi_device}"
    return {"spi": spi, "i2c": f"dev/i2c-{wiring.panels.i2c_bus}", "gpio": "dev/gpiochip0"}


def lay_out(root: Path, wiring: Wiring) -> None:
    for name, content in {
        **dict.fromkeys(devices_of(wiring).values(), b""),
        "proc/device-tree/model": b"Raspberry Pi Zero 2 W Rev 1.0\0",
        "proc/device-tree/system/linux,revision": bytes.fromhex("00902120"),
        f"sys/bus/i2c/devices/i2c-{wiring.panels.i2c_bus}/of_node/clock-frequency": (400_000).to_bytes(4),
        "sys/class/hwmon/hwmon1/name": b"rpi_volt\n",
        "sys/class/hwmon/hwmon1/in0_lcrit_alarm": b"0\n",
        "boot/firmware/config.txt": b"core_freq_min=400\n",
    }.items():
        if not (root / name).exists():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_bytes(content)
