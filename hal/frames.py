"""A frame is a 128x64 picture as the display chips hold it: 8 pages of 128 columns, top pixel in bit 0."""

from PIL import Image

WIDTH, HEIGHT, PAGES = 128, 64, 8
BLANK = bytes(WIDTH * PAGES)


def pack(image: Image.Image) -> bytes:
    columns = image.transpose(Image.Transpose.ROTATE_270).tobytes()
    return b"".join([columns[PAGES - 1 - page :: PAGES] for page in range(PAGES)])


def unpack(frame: bytes) -> Image.Image:
    columns = bytearray(len(frame))
    for page in range(PAGES):
        columns[PAGES - 1 - page :: PAGES] = frame[page * WIDTH : (page + 1) * WIDTH]
    return Image.frombytes("1", (HEIGHT, WIDTH), bytes(columns)).transpose(Image.Transpose.ROTATE_90)


def lit(frame: bytes) -> int:
    return int.from_bytes(frame).bit_count()
