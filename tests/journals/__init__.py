"""What release 7917b04 really wrote. These files must never be made again.

`format-1.zip` has a backup for each game, made in mid-play. `7917b04.zip` has:

    games/        a data folder with whole games: every option, at every level of kit
    games.json    each one's record, and what changed in each viewer's knowledge before each move
    exports.json  the card lists of its packs named "mine", in which some cards were renamed
    evening/      a café's box in mid-game, with phones, a shared recap and recorded phrases
    evening.json  its PIN, tokens, link, roles and phrases
    evening.zip   its backup
    broken/       the same box, with its game marked as one that could not be resumed
"""

import json
import shutil
import zipfile
from functools import cache
from pathlib import Path

FORMAT_1 = Path(__file__).parent / "format-1.zip"
RELEASE = Path(__file__).parent / "7917b04.zip"


@cache
def facts(name):
    with zipfile.ZipFile(RELEASE) as archive:
        return json.loads(archive.read(f"{name}.json"))


def unpacked(folder):
    shutil.unpack_archive(RELEASE, folder)
    return folder
