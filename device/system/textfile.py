"""Reading text files however people saved them."""

import codecs
from pathlib import Path

from device.system.errors import InputError

LARGEST_FILE = 5_000_000
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def read_limited(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(LARGEST_FILE + 1)
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None


def decode(data: bytes, name: str) -> str:
    """UTF-8, UTF-16 or Windows-1252, with any line ends. No-break spaces, which come with pasting, become spaces."""
    if len(data) > LARGEST_FILE:
        raise InputError(f"{name} is over the limit of {LARGEST_FILE // 1_000_000} MB.")
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise InputError(f"{name} is a workbook or an archive, not text. Save it as CSV.")
    encodings = [encoding for mark, encoding in _MARKS if data.startswith(mark)][:1]
    if not encodings and data[:200].count(0) > len(data[:200]) // 8:
        encodings = ["utf-16-be" if data[:200:2].count(0) > data[1:200:2].count(0) else "utf-16-le"]
    for encoding in encodings or ["utf-8", "cp1252"]:
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return text.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ")
    raise InputError(f"{name} is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8.")
