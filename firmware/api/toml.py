"""Reading TOML that anyone may have written."""

import re
import tomllib
from typing import Any

_DEEPEST_KEY, _LONGEST_NUMBER = 32, 200
# tomllib needs memory in the square of a key's depth, and Python refuses to print a very long number.
_KEY_PART = r"""[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+'"""
_TOO_DEEP = re.compile(rf"(?:\.[ \t]*+(?:{_KEY_PART})[ \t]*+){{{_DEEPEST_KEY}}}")
_TOO_LONG = re.compile(rf"(?<![0-9a-fA-F_])[0-9a-fA-F_]{{{_LONGEST_NUMBER}}}")


class NotToml(ValueError):
    pass


def table_in(text: str) -> dict[str, Any]:
    limits = {
        _TOO_DEEP: f"a key has more than {_DEEPEST_KEY} parts",
        _TOO_LONG: f"a number has {_LONGEST_NUMBER} digits or more",
    }
    for pattern, cause in limits.items():
        if found := pattern.search(text):
            line = text.count("\n", 0, found.start()) + 1
            raise NotToml(f"{cause} (at line {line})")
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise NotToml(str(error)) from None
    except RecursionError:
        raise NotToml("its lists or tables are nested too deeply") from None
