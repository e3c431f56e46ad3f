import math
import re
import subprocess
from pathlib import Path

import pytest

from device.cards.printing import STICKER
from device.tools.bench.buses import dropped_cards

HARDWARE = Path(__file__).parents[2] / "hardware"
PARTS = re.search(r"for part in (.*);", (HARDWARE / "build.sh").read_text())[1].split()
pytestmark = pytest.mark.needs("openscad")

PUSH = 0.7  # metres a second: a brisk flick
STICKER_FROM_EDGE = 5 + STICKER / 2


def openscad(design, part, output):
    subprocess.run(
        ["openscad", "--hardwarnings", "-D", f'part="{part}"', "-o", output, HARDWARE / "case" / f"{design}.scad"],
        check=True,
    )
    return output


@pytest.mark.parametrize("part", PARTS)
def test_each_part_is_watertight_and_fits_a_220_mm_bed(tmp_path, part):
    import trimesh

    mesh = trimesh.load(openscad(*part.split(":"), tmp_path / "part.stl"))
    assert mesh.is_watertight and mesh.volume > 500 and max(mesh.extents) <= 220


def test_a_flicked_card_is_in_range_for_long_enough(tmp_path):
    """The worst case: no friction, and the sticker at the trailing end, so that it has furthest to speed up."""
    sizes = {
        name: float(value)
        for name, value in re.findall(r"(\w+) = ([\d.]+)", openscad("box", "lid", tmp_path / "box.echo").read_text())
    }
    gravity = 9.81 * math.sin(math.radians(sizes["slope"]))
    enters, leaves = (
        math.sqrt(
            PUSH**2
            + 2 * gravity * (sizes["coil_from_slot"] - STICKER_FROM_EDGE + side * sizes["read_window"] / 2) / 1000
        )
        for side in (-1, 1)
    )
    in_range = (leaves - enters) / gravity
    assert in_range >= 0.040
    assert dropped_cards(50, in_range) == (50, 50, 0)
