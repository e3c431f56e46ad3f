"""The languages that a table has: ours, and the owner's in the data folder. docs/languages.md describes a file."""

import re
from functools import cache
from gettext import GNUTranslations, NullTranslations
from pathlib import Path

from device.system.errors import InputError
from device.system.textfile import read_limited

OURS = Path(__file__).parent
FOLDER = "languages"
_CODE = "[a-z]{2,3}(-[a-z0-9]{2,8})?"  # a language, and perhaps its region or script
_NAME = re.compile(rb'"X-Name: *([^"\\]+)')


def _code_of(tag: str) -> str:
    return re.sub("[_@]", "-", tag.strip().casefold())


class Language(NullTranslations):
    """A message that none of its catalogues has is left in English."""

    def __init__(self, code: str, name: str, *catalogues: NullTranslations) -> None:
        super().__init__()
        self.code, self.name = code, name
        for catalogue in catalogues:  # each is added to the end of the one before
            self.add_fallback(catalogue)


ENGLISH = Language("en", "English")


@cache
def _our_names() -> dict[str, str]:
    """Without loading any."""
    names = {}
    for path in sorted(OURS.glob("*.po")):
        with path.open("rb") as file:
            names[path.stem] = found[1].decode() if (found := _NAME.search(file.read(2000))) else path.stem
    return names


@cache
def _ours(code: str) -> Language:
    """Its .mo file is compiled when the package is built."""
    if code == ENGLISH.code:
        return ENGLISH
    with (OURS / f"{code}.mo").open("rb") as file:
        return Language(code, _our_names()[code], GNUTranslations(file))


class Languages:
    """Ours are loaded when they are first wanted. The owner's go before ours, and one that is broken is left out."""

    def __init__(self, data: Path | None = None) -> None:
        self.names = {ENGLISH.code: ENGLISH.name, **_our_names()}
        self.problems: list[str] = []
        self._own: dict[str, Language] = {}
        if data is None:
            return
        for path in sorted((data / FOLDER).glob("[!.]*.[pP][oO]"), key=lambda path: _code_of(path.stem)):
            try:
                self._add(path, _code_of(path.stem))
            except InputError as error:
                self.problems.append(str(error))

    def _add(self, path: Path, code: str) -> None:
        from device.locale.compiling import name_of, translations_in

        if not re.fullmatch(_CODE, code):
            raise InputError(f"{path.name} must be named after its language, as it.po and pt_BR.po are.")
        own = translations_in(read_limited(path), path.name, code)
        behind = self._exactly(code) or self._exactly(code.partition("-")[0])
        self.names.setdefault(code, name_of(code))
        self._own[code] = Language(code, self.names[code], own, *([behind] if behind else []))

    def _exactly(self, code: str) -> Language | None:
        return self._own.get(code) or (_ours(code) if code in self.names else None)

    def get(self, tag: str) -> Language | None:
        """By a tag such as de, de-AT or de_AT: that region's, or else the language's own, or else another region's."""
        code = _code_of(tag)
        language = code.partition("-")[0]
        regions = (other for other in self.names if other.startswith(f"{language}-"))
        wanted = ("-".join(code.split("-")[:2]), language, *regions)
        return next(filter(None, map(self._exactly, wanted)), None)

    def named(self, tag: str) -> Language:
        if language := self.get(tag):
            return language
        raise InputError(" ".join((f"There is no language {tag!r}. Use {', '.join(self.names)}.", *self.problems)))
