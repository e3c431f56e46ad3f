"""The real drivers, unchanged, on models of the chips. Faults are injected through `rig`."""

from collections.abc import Iterable

from hal.mock import MockSpeaker
from hal.pi import PiHardware
from hal.twin.rig import Rig
from hal.twin.scheduler import Scheduler
from hal.wiring import Wiring


class TwinHardware(PiHardware):
    """The speaker is the mock's: I2S is not modelled."""

    def __init__(self, pods: Iterable[int] = (), wiring: Wiring | None = None) -> None:
        wiring = wiring or Wiring()
        self.scheduler = Scheduler()
        self.rig = Rig(wiring, pods, self.scheduler.lane("spi"), self.scheduler.lane("i2c"))
        speaker = MockSpeaker()
        self.heard = speaker.heard
        super().__init__(wiring, self.rig.buses(), self.scheduler, speaker)
        self.scheduler.catch_up()

    def set_button(self, panel: int, button: str, down: bool) -> None:
        self.rig.set_button(panel, button, down, self.now())

    def present(self, uid: bytes, seconds: float) -> None:
        self.rig.field.bring(uid, self.now(), seconds)

    def plug(self, panel: int, present: bool) -> None:
        self.rig.plug(panel, present)

    def seen(self, panel: int) -> bytes | None:
        return self.rig.seen(panel)

    def felt(self, panel: int) -> list[float]:
        return self.rig.felt(panel)
