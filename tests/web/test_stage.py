import base64

from device.panels.draw import SECRET_LIT
from device.sim.stage import Sit, Stage, Start
from hal.frames import lit
from tests.sitting import LETTERS, Sitting


def secret_frames_shown(humans):
    table = Sitting(12)
    stage, shown = Stage(table.app, table.bench), 0
    stage.request(Sit(1, humans))
    stage.request(Start(LETTERS, 4, [], True, False))
    table.until("Night")
    for _ in range(1500):
        stage.turn(0.02)
        seats = stage.picture()["seats"][1:]
        assert not any(seat["hand"] for seat in seats)
        shown += sum(lit(base64.b64decode(seat["pod"]["frame"] or "")) == SECRET_LIT for seat in seats)
    assert set(table.session.view(0).waiting) <= {1} or not humans
    return shown


def test_what_demo_players_peek_at_is_shown_only_when_nobody_plays_against_them():
    assert secret_frames_shown(humans=True) == 0
    assert secret_frames_shown(humans=False) > 0
