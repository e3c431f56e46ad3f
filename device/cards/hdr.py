"""HDR photos, which phones and cameras store as PQ or HLG in BT.2020, brought down to sRGB.

The curves are those of ITU-R BT.2100, and the white of paper is where BT.2408 puts it.
"""

import math
from functools import cache

from PIL import Image, ImageFilter

PQ, HLG = 16, 18  # as ITU-T H.273 numbers transfer characteristics
_WHITE = {PQ: 0.58, HLG: 0.75}  # as a signal
_TO_SRGB = {  # from linear light, by H.273's number for the primaries
    9: ((1.6605, -0.5876, -0.0728), (-0.1246, 1.1329, -0.0083), (-0.0182, -0.1006, 1.1187)),  # BT.2020
    12: ((1.2249, -0.2249, 0), (-0.0421, 1.0421, 0), (-0.0196, -0.0786, 1.0983)),  # Display P3
}
_AS_IT_IS = ((1, 0, 0), (0, 1, 0), (0, 0, 1))


def _light(signal: float, transfer: int) -> float:
    if transfer == PQ:
        power = math.pow(signal, 1 / 78.84375)
        return math.pow(max(power - 0.8359375, 0) / (18.8515625 - 18.6875 * power), 1 / 0.1593017578125)
    scene = signal**2 / 3 if signal <= 0.5 else (math.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12
    return math.pow(scene, 1.2)


def _srgb(light: float) -> float:
    """It goes on past black and white, so that the table's neighbouring entries can be blended."""
    return 12.92 * max(light, -0.01) if light <= 0.0031308 else min(1.2, 1.055 * math.pow(light, 1 / 2.4) - 0.055)


@cache
def _table(transfer: int, primaries: int) -> ImageFilter.Color3DLUT:
    white = _light(_WHITE[transfer], transfer)

    def convert(*signals: float) -> tuple[float, ...]:
        lights = [_light(signal, transfer) / white for signal in signals]
        rows = _TO_SRGB.get(primaries, _AS_IT_IS)
        return tuple(_srgb(sum(share * light for share, light in zip(row, lights, strict=True))) for row in rows)

    return ImageFilter.Color3DLUT.generate(49, convert)


def in_ordinary_range(image: Image.Image) -> Image.Image:
    """Any photo that is not HDR is left as it is."""
    profile = image.info.get("nclx_profile") or {}
    if profile.get("transfer_characteristics") not in (PQ, HLG):
        return image
    return image.filter(_table(profile["transfer_characteristics"], profile["color_primaries"]))
