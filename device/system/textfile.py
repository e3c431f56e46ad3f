"""Reading text files however people saved them."""

import re
from pathlib import Path
from typing import NamedTuple

from device.system.errors import InputError

LARGEST_FILE = 5_000_000
_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_WINDOWS = (*(f"cp{page}" for page in range(1250, 1258)), "cp932", "gb18030", "cp949", "big5")
_ANYWHERE = (*_UNICODE, *_WINDOWS)
_MAC = ("mac-roman", "mac-cyrillic")  # Excel on a Mac writes its plain CSV in these, but no editor still does


class Decoded(NamedTuple):
    text: str
    assumed: str  # the encoding, if it had to be guessed


def read_limited(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(LARGEST_FILE + 1)
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None


def refuse_if_large(data: bytes, name: str) -> None:
    if len(data) > LARGEST_FILE:
        raise InputError(f"{name} is over the limit of {LARGEST_FILE // 1_000_000} MB.")


def _each_word_once(csv: bytes) -> bytes:
    """Or a column that says "clue" in every row would outweigh the names."""
    return b" ".join(dict.fromkeys(re.split(rb"(?<!\0)[\s,;]+(?![\0-\x08])", csv)))


def decode(data: bytes, name: str, encoding: str = "", *, is_csv: bool = False, keep_spaces: bool = False) -> Decoded:
    """With any line ends. No-break spaces, which come with pasting, become spaces unless they are to be kept."""
    import chardet

    refuse_if_large(data, name)
    data = data.removesuffix(b"\x1a")  # DOS's mark for the end of a file
    sample, likely = (_each_word_once(data), (*_ANYWHERE, *_MAC)) if is_csv else (data, _ANYWHERE)
    used = encoding or chardet.detect(sample, include_encodings=likely, max_bytes=LARGEST_FILE)["encoding"]
    if not used:
        raise InputError(f"{name} is not text. Save it as UTF-8.")
    try:
        text = data.decode(used)
    except LookupError:
        raise InputError(f"{used!r} is not an encoding. Try one such as windows-1251, shift_jis or utf-8.") from None
    except ValueError:
        raise InputError(f"{name} is not text in {used}. Save it as UTF-8.") from None
    text = text.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")
    if not keep_spaces:
        text = text.replace("\xa0", " ")
    return Decoded(text, "" if encoding or used.casefold() in _UNICODE else used)


def guess_note(name: str, assumed: str, as_read: list[str], cure: str = "save it as UTF-8") -> str:
    """Nothing, unless the encoding was guessed."""
    if not assumed:
        return ""
    told = f"{name} is not Unicode, so it was read as {assumed}"
    if sample := [words for words in as_read if not words.isascii()][:3]:
        told += f": {', '.join(sample)}"
    return f"{told}. If that is wrong, {cure}."
