"""Opening a back end by name. The hardware libraries are loaded only when they are needed."""

from collections.abc import Iterable
from pathlib import Path

from device.config import Config
from device.errors import InputError
from hal.ports import Bench, Hardware

_MODEL = "proc/device-tree/model"


def pi_model(root: Path = Path("/")) -> str:
    """The board's name, or nothing if this is not a Raspberry Pi."""
    try:
        model = (root / _MODEL).read_text(errors="replace").rstrip("\0")
    except OSError:
        return ""
    return model if model.startswith("Raspberry Pi") else ""


def open_bench(name: str, pods: Iterable[int], config: Config | None = None) -> Bench:
    if name == "mock":
        from hal.mock import MockHardware

        return MockHardware(pods)
    try:
        from hal.twin import TwinHardware
    except ImportError as error:
        raise InputError(f"The twin needs {error.name}. Install Letterbox with its extra: pip install '.[twin]'") from None
    return TwinHardware(pods, config)


def open_real(config: Config) -> Hardware:
    if not pi_model():
        raise InputError("This is not a Raspberry Pi. For the virtual table, run: letterbox sim")
    try:
        from hal.pi.board import open_pi
    except ImportError as error:
        raise InputError(f"The library {error.name} is missing. Run systemd/install.sh.") from None
    return open_pi(config, config.sound.device)
