"""Walking a builder through what only a person can check: light, presses, vibration and range."""

from collections.abc import Callable, Iterator

from device.panels.draw import draw
from device.panels.screens import Frame, Sheet
from device.sound import cues
from device.tools.doctor.finding import Finding, ill, well
from hal.frames import BLANK
from hal.ports import BOX, BUTTONS, ButtonMoved, Event, Hardware, Light, PanelChanged, TagSeen, TagTyped
from hal.twin import TwinHardware

PATIENCE = 15.0
Builder = Callable[[int, str], None]  # told what is wanted at a panel: a button, "screen", "motor" or "card"


def model_builder(twin: TwinHardware) -> Builder:
    """Does as asked on the twin, going by what the models show."""

    def act(panel: int, wanted: str) -> None:
        twin.scheduler.pass_time(1.5)
        if wanted == "card":
            twin.present(bytes.fromhex("04A1B2C3D4E580"), 0.5)
        elif {"screen": twin.seen(panel), "motor": twin.felt(panel)}.get(wanted, True):
            for down in (True, False):
                twin.set_button(panel, wanted if wanted in BUTTONS else "ok", down)
                twin.scheduler.pass_time(0.15)

    return act


def walk(
    hardware: Hardware, tell: Callable[[str], None], builder: Builder = lambda panel, wanted: None
) -> Iterator[Finding]:
    panels = []
    while event := hardware.wait(0.2):
        if isinstance(event, PanelChanged) and event.present:
            panels.append(event.panel)
    hardware.attend(cards=True, buttons=True)

    def ask(panel: int, line: str, wanted: str) -> Event | None:
        name = f"Pod {panel}" if panel else "The box"
        tell(f"{name}: {line}")
        hardware.show(panel, draw(Sheet(Frame(name), (line,))).frame)
        hardware.light(panel, Light.ON)
        builder(panel, wanted)
        until = hardware.now() + PATIENCE
        while hardware.now() < until:
            event = hardware.wait(0.2)
            if (
                isinstance(event, TagSeen | TagTyped)
                if wanted == "card"
                else isinstance(event, ButtonMoved) and event.down
            ):
                return event
        return None

    for panel in sorted(panels):
        part = f"pod {panel}" if panel else "box"
        for button in BUTTONS:
            event = ask(panel, f"Press {button}.", button)
            if not isinstance(event, ButtonMoved):
                yield ill(f"{part} {button}", "no press came.", "Check that the button joins its pin to ground.")
            elif (event.panel, event.button) != (panel, button):
                yield ill(
                    f"{part} {button}",
                    f"it arrives as {event.button} of panel {event.panel}.",
                    "Swap the two wires.",
                )
            else:
                yield well(f"{part} {button}", "it works.")
        fix = "If it is dark, check its supply. If it is shifted sideways, set the other chip in the configuration."
        read = ask(panel, "Press ok if this is clear, up to both edges.", "screen") == ButtonMoved(panel, "ok", True)
        yield (
            well(f"{part} screen", "it can be read.") if read else ill(f"{part} screen", "it was not confirmed.", fix)
        )
        if panel != BOX:
            hardware.buzz(panel, cues.BUZZES[cues.YOUR_TURN])
            felt = ask(panel, "Press ok if it buzzed.", "motor") == ButtonMoved(panel, "ok", True)
            fix = "Check the transistor on GP7, and which way round the diode is."
            yield (well(f"{part} motor", "it was felt.") if felt else ill(f"{part} motor", "it was not felt.", fix))
        hardware.show(panel, BLANK)
    tag = ask(BOX, "Drop a tagged card in the slot.", "card")
    fix = "Keep metal away from the antenna, move it closer to the chute, or raise reader.gain."
    seen = tag.uid.hex().upper() if isinstance(tag, TagSeen) else tag.line if isinstance(tag, TagTyped) else ""
    yield well("card", f"read {seen}.") if seen else ill("card", "none was read.", fix)
