"""Opening a back end by name. The hardware libraries are loaded only when they are needed."""

from collections.abc import Iterable
from importlib.util import find_spec
from pathlib import Path

from device.system.config import Config
from device.system.errors import InputError
from hal.ports import Hardware, VirtualHardware
from hal.readers import OpenReader

_MODEL = "proc/device-tree/model"


def pi_model(root: Path = Path("/")) -> str:
    """The board's name, or nothing if this is not a Raspberry Pi."""
    try:
        model = (root / _MODEL).read_text(errors="replace").rstrip("\0")
    except OSError:
        return ""
    return model if model.startswith("Raspberry Pi") else ""


def open_virtual_hardware(name: str, pods: Iterable[int], config: Config | None = None) -> VirtualHardware:
    if name == "mock":
        from hal.mock import MockHardware

        return MockHardware(pods)
    need_libraries("twin")
    from hal.twin import TwinHardware

    return TwinHardware(pods, config)


def need_pi(instead: str = "For the virtual table, run: letterbox sim. For phones, run: letterbox serve") -> None:
    if not pi_model():
        raise InputError(f"This is not a Raspberry Pi. {instead}")


def need_libraries(extra: str) -> None:
    for library in ("gpiozero", "luma", "smbus2"):
        if find_spec(library) is None:
            fix = (
                "Run systemd/install.sh."
                if extra == "pi"
                else "Install Letterbox with its extra: pip install '.[twin]'"
            )
            raise InputError(f"The library {library} is missing. {fix}")


def open_real(config: Config, reader: OpenReader) -> Hardware:
    need_libraries("pi")
    from hal.pi.board import open_pi

    return open_pi(config, config.sound.device, reader)
