"""Walking a builder through what only a person can check: light, presses, vibration and range."""

from collections.abc import Callable, Collection, Iterator
from typing import TYPE_CHECKING

from device.panels.draw import draw
from device.panels.screens import Border, TextScreen
from device.sound import cues
from device.tools.doctor.finding import Finding, ill, well
from hal.frames import BLANK
from hal.ports import BOX, BUTTONS, ButtonMoved, Event, Hardware, Light, PanelChanged, Sound, TagSeen, TagTyped

if TYPE_CHECKING:
    from hal.twin import TwinHardware

PATIENCE = 15.0
Builder = Callable[[int, str], None]  # told what is wanted at a panel: a button, "screen", "motor", "sound" or "card"


def model_builder(twin: "TwinHardware") -> Builder:
    """Does as asked on the twin, going by what the models show."""

    def act(panel: int, wanted: str) -> None:
        twin.scheduler.pass_time(1.5)
        if wanted == "card":
            twin.present(bytes.fromhex("04A1B2C3D4E580"), 0.5)
        elif {"screen": twin.seen(panel), "motor": twin.felt(panel), "sound": twin.heard}.get(wanted, True):
            for down in (True, False):
                twin.set_button(panel, wanted if wanted in BUTTONS else "ok", down)
                twin.scheduler.pass_time(0.15)

    return act


class _GuidedCheck:
    def __init__(self, hardware: Hardware, tell: Callable[[str], None], builder: Builder) -> None:
        self._hardware = hardware
        self._tell = tell
        self._builder = builder

    def _ask(self, panel: int, line: str, wanted: str) -> Event | None:
        hardware, name = self._hardware, f"Pod {panel}" if panel else "The box"
        self._tell(f"{name}: {line}")
        hardware.show(panel, draw(TextScreen(Border(name), (line,))).frame)
        hardware.light(panel, Light.ON)
        self._builder(panel, wanted)
        until = hardware.now() + PATIENCE
        while hardware.now() < until:
            event = hardware.wait(0.2)
            pressed = isinstance(event, ButtonMoved) and event.down
            if isinstance(event, TagSeen | TagTyped) if wanted == "card" else pressed:
                return event
        return None

    def _confirm(self, panel: int, what: str, line: str, fix: str) -> Finding:
        part = f"pod {panel} {what}" if panel else "box screen" if what == "screen" else what
        confirmed = self._ask(panel, line, what) == ButtonMoved(panel, "ok", True)
        return well(part, "it was confirmed.") if confirmed else ill(part, "it was not confirmed.", fix)

    def buttons(self, panel: int) -> Iterator[Finding]:
        for button in BUTTONS:
            part, event = f"{f'pod {panel}' if panel else 'box'} {button}", self._ask(panel, f"Press {button}.", button)
            if not isinstance(event, ButtonMoved):
                yield ill(part, "no press came.", "Check that the button joins its pin to ground.")
            elif (event.panel, event.button) != (panel, button):
                yield ill(part, f"it arrives as {event.button} of panel {event.panel}.", "Swap the two wires.")
            else:
                yield well(part, "it works.")

    def screen(self, panel: int) -> Finding:
        fix = "If it is dark, check its supply. If it is shifted sideways, set the other chip in the configuration."
        return self._confirm(panel, "screen", "Press ok if this is clear, up to both edges.", fix)

    def motor(self, panel: int) -> Finding:
        self._hardware.buzz(panel, cues.BUZZES[cues.YOUR_TURN])
        fix = "Check the transistor on GP7, and which way round the diode is."
        return self._confirm(panel, "motor", "Press ok if it buzzed.", fix)

    def sound(self) -> Finding:
        self._hardware.speaker.play(Sound(cues.YOUR_TURN, False, lambda: cues.tone(cues.YOUR_TURN) * 3))
        fix = "Check the amplifier's 5 V, its wires to pins 18, 19 and 21 (BCM numbers), and the speaker's."
        return self._confirm(BOX, "sound", "Press ok if you heard a tune.", fix)

    def card(self) -> Finding:
        tag = self._ask(BOX, "Drop a tagged card in the slot.", "card")
        fix = "Keep metal away from the antenna, move it closer to the chute, or raise reader.gain."
        seen = tag.uid.hex().upper() if isinstance(tag, TagSeen) else tag.line if isinstance(tag, TagTyped) else ""
        return well("card", f"read {seen}.") if seen else ill("card", "none was read.", fix)


def walk(
    hardware: Hardware,
    parts: Collection[str],
    tell: Callable[[str], None],
    builder: Builder = lambda panel, wanted: None,
) -> Iterator[Finding]:
    """A pod is walked with the screens, whose bus it is on."""
    steps, pods = _GuidedCheck(hardware, tell, builder), []
    while event := hardware.wait(0.2):
        if isinstance(event, PanelChanged) and event.present and event.panel != BOX:
            pods.append(event.panel)
    hardware.attend(cards=True, buttons=True)
    if "buttons" in parts:
        yield from steps.buttons(BOX)
    if "screens" in parts:
        yield steps.screen(BOX)
        for pod in sorted(pods):
            yield from steps.buttons(pod)
            yield from (steps.screen(pod), steps.motor(pod))
            hardware.show(pod, BLANK)
    if "sound" in parts:
        yield steps.sound()
    if "reader" in parts:
        yield steps.card()
