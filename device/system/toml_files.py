"""The TOML files in the data folder: the configuration, packs and role decks.

The box writes them, in UTF-8, and reads them at every start. An owner may edit one, and save it in any encoding. So
the box ends what it writes with a line that has its checksum. While that fits, there is no encoding to find out,
which spares a start the 26 MB of chardet's models. systemd/install.sh writes the same line.
"""

import hashlib
import logging

from device.system.textfile import decode, guess_note

_MARK = b"# Written by Letterbox. You may edit this file. "

log = logging.getLogger(__name__)


def with_mark(utf8: bytes) -> bytes:
    content = without_mark(utf8)
    if not content.endswith(b"\n"):
        content += b"\n"
    return content + _MARK + hashlib.sha256(content).hexdigest()[:12].encode() + b"\n"


def without_mark(file: bytes) -> bytes:
    return b"".join(line for line in file.splitlines(keepends=True) if not line.startswith(_MARK))


def toml_text(file: bytes, name: str) -> str:
    if file == with_mark(file):
        return file.decode(errors="replace")
    text, assumed = decode(file, name)
    if assumed:
        log.warning("%s", guess_note(name, assumed, text.split()))
    return text
