"""What each release really wrote. These files must never be made again.

`format-1.zip` has a backup for each game, made in mid-play by 7917b04. `7917b04.zip` has:

    games/        a data folder with whole games: every option, at every level of kit
    games.json    each one's record, and what changed in each viewer's knowledge before each move
    exports.json  the card lists of its packs named "mine", in which some cards were renamed
    evening/      a café's box in mid-game, with phones, a shared recap and recorded phrases
    evening.json  its PIN, tokens, link, roles and phrases
    evening.zip   its backup
    broken/       the same box, with its game marked as one that could not be resumed

`0f884ff.zip` has:

    games/        whole games with role decks, `classic`, claims, photos, dropped seats and lessons
    games.json    each one's record and names, and what changed on each seat's secret pages before each move
    evening/      a café's box in mid-game, with phones, a call for the host, and the owner's own files of every kind
    evening.json  its PIN, tokens, link, roles and card list, and the facts about carried-on/
    evening.zip   its backup
    carried-on/   the game from 7917b04's evening, which 0f884ff resumed and left in the middle of a later round

`0f884ff-faults.zip` has:

    faults/       three whole games that today's rules would not allow: Werewolf with the ballot of someone who had
                  left, Noises at Night with three counts for one room, and Ghost Letters with a late signature
    faults.json   their records, and the seat that left
"""

import json
import shutil
import zipfile
from functools import cache
from pathlib import Path

FOLDER = Path(__file__).parent
FORMAT_1 = FOLDER / "format-1.zip"


@cache
def facts(name, release="7917b04"):
    with zipfile.ZipFile(FOLDER / f"{release}.zip") as archive:
        return json.loads(archive.read(f"{name}.json"))


def unpacked(folder, release="7917b04"):
    shutil.unpack_archive(FOLDER / f"{release}.zip", folder)
    return folder
