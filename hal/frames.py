"""A frame is a 128x64 picture as the display chips hold it: 8 pages of 128 columns, top pixel in bit 0."""

from struct import Struct

from PIL import Image

WIDTH, HEIGHT, PAGES = 128, 64, 8
BLANK = bytes(WIDTH * PAGES)
_ROWS = Struct(f"{WIDTH}s" * HEIGHT)
_MASKS = [int.from_bytes(bytes([1 << bit]) * WIDTH * PAGES) for bit in range(8)]


def pack(image: Image.Image) -> bytes:
    """Every eighth row fills the same bit of the frame's bytes, so eight wide ANDs do it all."""
    rows, frame = _ROWS.unpack(image.tobytes("raw", "L")), 0
    for bit, mask in enumerate(_MASKS):
        frame |= int.from_bytes(b"".join(rows[bit::8])) & mask
    return frame.to_bytes(WIDTH * PAGES)


def unpack(frame: bytes) -> Image.Image:
    columns = bytearray(len(frame))
    for page in range(PAGES):
        columns[PAGES - 1 - page :: PAGES] = frame[page * WIDTH : (page + 1) * WIDTH]
    return Image.frombytes("1", (HEIGHT, WIDTH), bytes(columns)).transpose(Image.Transpose.ROTATE_90)


def lit(frame: bytes) -> int:
    return int.from_bytes(frame).bit_count()
