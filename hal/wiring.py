"""How the parts are connected. Pins are BCM numbers, and the defaults are the reference build."""

from typing import Annotated, Literal

from msgspec import Meta, Struct, field

from hal.ports import BUTTONS, MOST_PODS

Pin = Annotated[int, Meta(ge=0, le=27)]
Address = Annotated[int, Meta(ge=0x08, le=0x77)]
Small = Annotated[int, Meta(ge=0, le=31)]
Chip = Literal["ssd1306", "sh1106"]

CHANNELS = 8  # of one multiplexer
BUS_PINS = {"I2C": (2, 3), "SPI": (7, 8, 9, 10, 11), "I2S": (18, 19, 20, 21)}
MOTOR_BIT = 7  # on a pod's MCP23008; the buttons are GP0-4 in the order of BUTTONS


def parse_reader(text: str) -> tuple[str, str]:
    """The kind, and its port or device if it has one."""
    kind, _, place = text.partition(":")
    if text in ("none", "rc522", "pcsc", "keyboard") or (kind in ("pn532", "keyboard") and place):
        return kind, place
    raise ValueError(f"{text!r} is no reader; use none, rc522, pcsc, pn532:PORT, keyboard or keyboard:DEVICE")


class ReaderWiring(Struct, frozen=True, forbid_unknown_fields=True):
    kind: str = ""  # each command has its own default. The rest is for the RC522
    spi_bus: Small = 0
    spi_device: Annotated[int, Meta(ge=0, le=2)] = 0
    spi_hz: Annotated[int, Meta(ge=100_000, le=10_000_000)] = 1_000_000
    reset: Pin = 25
    gain: Annotated[int, Meta(ge=0, le=7)] = 4

    def __post_init__(self) -> None:
        try:
            parse_reader(self.kind or "none")
        except ValueError as error:
            raise ValueError(f"reader.kind: {error}") from None

    @property
    def wires(self) -> tuple[int, int, int, int]:
        return self.spi_bus, self.spi_device, self.spi_hz, self.reset


class ButtonWiring(Struct, frozen=True, forbid_unknown_fields=True):
    prev: Pin = 5
    next: Pin = 6
    ok: Pin = 13
    back: Pin = 12
    peek: Pin = 26


class PanelWiring(Struct, frozen=True, forbid_unknown_fields=True):
    """Multiplexer channels count on from the first to the second. The box has 0, and pod N has N."""

    i2c_bus: Small = 1
    pods: Annotated[int, Meta(ge=0, le=MOST_PODS)] = MOST_PODS
    box_chip: Chip = "ssd1306"
    pod_chip: Chip = "ssd1306"
    screen_address: Address = 0x3C
    expander_address: Address = 0x20
    multiplexers: tuple[Address, Address] = (0x70, 0x71)
    multiplexer_reset: Pin = 17


class Wiring(Struct, frozen=True, forbid_unknown_fields=True):
    reader: ReaderWiring = field(default_factory=ReaderWiring)
    buttons: ButtonWiring = field(default_factory=ButtonWiring)
    panels: PanelWiring = field(default_factory=PanelWiring)

    def __post_init__(self) -> None:
        used = {pin: f"the {bus} bus" for bus, pins in BUS_PINS.items() for pin in pins}
        for name, pin in self.pins().items():
            if pin in used:
                raise ValueError(f"{name} is pin {pin}, which {used[pin]} has; use a free pin from 0 to 27")
            used[pin] = name
        addresses = (self.panels.screen_address, self.panels.expander_address, *self.panels.multiplexers)
        if len(set(addresses)) < len(addresses):
            raise ValueError("panels: screen_address, expander_address and multiplexers must all differ")

    def pins(self) -> dict[str, int]:
        return {
            "reader.reset": self.reader.reset,
            "panels.multiplexer_reset": self.panels.multiplexer_reset,
            **{f"buttons.{name}": getattr(self.buttons, name) for name in BUTTONS},
        }
