"""A card's picture in black and white, for a small screen, if it can still be recognised there."""

import io
from functools import lru_cache

from PIL import Image, ImageChops, ImageFilter, ImageOps, ImageStat

SIZE = (34, 40)
_CONTRAST = 2.2  # at this size, shapes tell more than shades
_BUSIEST = 0.25  # the share of neighbouring pixels that may differ. Beyond it, a picture is only speckle
_BRIGHTEST, _EMPTIEST = 0.55, 0.03  # shares of lit pixels


def _share(image: Image.Image) -> float:
    return ImageStat.Stat(image).mean[0] / 255


@lru_cache(maxsize=32)
def thumbnail(picture: bytes) -> Image.Image | None:
    """One that would be mostly lit is a negative, since a secret screen has only so many pixels to light."""
    try:
        image = Image.open(io.BytesIO(picture), formats=["JPEG"])
        image.draft("L", (2 * SIZE[0], 2 * SIZE[1]))
        grey = ImageOps.contain(image.convert("L"), SIZE, Image.Resampling.LANCZOS)
    except OSError:
        return None
    grey = ImageOps.autocontrast(grey.filter(ImageFilter.UnsharpMask(1, 80, 0)), 2)
    dots = grey.point(lambda level: 128 + (level - 128) * _CONTRAST).convert("1")
    dots = ImageChops.invert(dots) if _share(dots) > _BRIGHTEST else dots
    busy = sum(_share(ImageChops.logical_xor(dots, ImageChops.offset(dots, *by))) for by in ((1, 0), (0, 1))) / 2
    return dots if busy <= _BUSIEST and _share(dots) >= _EMPTIEST else None
