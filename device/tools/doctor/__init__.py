"""`letterbox doctor`: tests each part, and gives the fix in words."""

import tempfile
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING

from device.storage.database import lock_table
from device.system import backends
from device.system.config import Config
from device.system.readers import opener
from device.tools.doctor.finding import Finding, ill
from device.tools.doctor.readers import check_other_reader
from device.tools.doctor.system import System, check_disk, check_power, check_sound, check_system, model_system
from hal.ports import Clock, HardwareError

if TYPE_CHECKING:
    from hal.pi.hardware import Board


def _has_other_reader(config: Config) -> bool:
    return config.reader.kind not in ("", "rc522")


def diagnose(
    system: System,
    board: "Board",
    clock: Clock,
    config: Config,
    data: Path,
    parts: Collection[str],
    pods: int | None,
) -> Iterator[Finding]:
    """A part that cannot be opened is one finding, and the rest are still checked."""
    from device.tools.doctor import chips

    def screens() -> Iterator[Finding]:
        with closing(board.open_smbus()) as bus, closing(board.open_pins()) as pins:
            yield from chips.check_panels(bus, pins, config, clock, pods)

    def buttons() -> Iterator[Finding]:
        with closing(board.open_pins()) as pins:
            yield from chips.check_box_buttons(pins, config)

    checks = {
        "system": check_system(system, config),
        "reader": check_other_reader(config.reader.kind, system.root)
        if _has_other_reader(config)
        else chips.check_reader(board, config, clock),
        "screens": screens(),
        "buttons": buttons(),
        "sound": check_sound(system, config),
        "power": check_power(system),
        "disk": check_disk(system, data),
    }
    for part, findings in checks.items():
        try:
            yield from findings if part in parts else ()
        except (HardwareError, OSError) as error:
            detail = str(error).removesuffix(" `letterbox doctor` tells why.")
            yield ill(part, detail, "Mend what `letterbox doctor --only system` finds, and check the wires.")


def examine(
    config: Config,
    data: Path,
    hal: str,
    parts: Collection[str],
    pods: int | None,
    walking: bool,
    tell: Callable[[str], None],
) -> Iterator[Finding]:
    if hal == "twin":
        yield from _examine_twin(config, data, parts, pods, walking, tell)
        return
    if _has_other_reader(config) and not (backends.pi_model() and set(parts) - {"reader", "disk"}):
        yield from _examine_computer(config, data, parts)
        return
    backends.need_pi("To check a USB reader, give --reader. To see the checks on models of the chips, give --hal twin.")
    lock = lock_table(data)  # a running table owns the buses
    backends.need_libraries("pi")
    from device.tools.doctor.guided_check import walk
    from hal.pi.board import PiBoard
    from hal.runner import RealClock

    yield from diagnose(System(), PiBoard(config), RealClock(), config, data, parts, pods)
    if walking:
        reader = opener(config.reader.kind or "rc522", config, must_answer=False)
        with closing(backends.open_real(config, reader)) as hardware:
            yield from walk(hardware, parts, tell)
    if lock:
        lock.close()


def _examine_computer(config: Config, data: Path, parts: Collection[str]) -> Iterator[Finding]:
    """One with no box has only these two parts."""
    if not {"reader", "disk"} & set(parts):
        backends.need_pi("Only its reader and its disk can be checked.")
    if "reader" in parts:
        with closing(lock_table(data) or ExitStack()):  # a running table owns the reader
            yield from check_other_reader(config.reader.kind, System().root)
    if "disk" in parts:
        yield from check_disk(System(), data)


def _examine_twin(
    config: Config,
    data: Path,
    parts: Collection[str],
    pods: int | None,
    walking: bool,
    tell: Callable[[str], None],
) -> Iterator[Finding]:
    seats = range(1, (config.panels.pods if pods is None else pods) + 1)
    backends.need_libraries("twin")
    from device.tools.doctor.guided_check import model_builder, walk
    from hal.twin import TwinHardware
    from hal.twin.rig import Rig
    from hal.twin.scheduler import Scheduler

    clock = Scheduler().worker("doctor")
    with tempfile.TemporaryDirectory() as root:
        yield from diagnose(
            model_system(Path(root), config),
            Rig(config, seats, clock, clock),
            clock,
            config,
            data,
            parts,
            pods,
        )
    if walking:
        with closing(TwinHardware(seats, config)) as twin:
            yield from walk(twin, parts, tell, model_builder(twin))
