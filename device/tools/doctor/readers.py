"""The check of a reader that is not the RC522."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from device.system.errors import InputError
from device.system.readers import link_to
from device.tools.doctor.finding import Finding, ill, well
from hal.ports import HardwareError


def _trouble(message: str) -> Finding:
    detail, _, fix = message.partition(". ")
    return ill("reader", f"{detail}.", fix)


def check_other_reader(reader: str, root: Path) -> Iterator[Finding]:
    """The ACR122U may be lost to the kernel while pcscd has another reader, or is not running at all."""
    try:
        link = link_to(reader)
        if reader == "pcsc":
            from hal.readers.pcsc import CLAIMED, kernel_has_acr122u

            if kernel_has_acr122u(root):
                raise HardwareError(CLAIMED)
        if link is None:
            types = "one that types cannot be asked. Tap a card in `letterbox scan --reader keyboard` to try it."
            yield well("reader", "none is used." if reader == "none" else types)
            return
        with closing(link):
            yield well("reader", f"{link.open()}.")
    except (InputError, HardwareError) as error:
        yield _trouble(str(error))
