"""From an owner's .po file to what gettext reads. Nothing in it may be able to break a screen later."""

import io
import re
from contextlib import suppress
from gettext import GNUTranslations, c2py
from string import Formatter

import polib
from babel import Locale, UnknownLocaleError
from babel.messages.plurals import get_plural

from device.system.errors import InputError
from device.system.textfile import decode

_LONGEST_NAME = 20
_COUNTS_TRIED = 1001


def forms_of(entry: polib.POEntry) -> list[str]:
    """Its translation, or each of its plural forms."""
    return [entry.msgstr_plural[n] for n in sorted(entry.msgstr_plural)] if entry.msgid_plural else [entry.msgstr]


def placeholders(text: str) -> set[str]:
    return {name for _, name, *_ in Formatter().parse(text) if name is not None}


def _fault(entry: polib.POEntry) -> str:
    if any("\0" in text for text in (entry.msgid, entry.msgid_plural, *forms_of(entry))):
        return "it has a NUL character"
    if entry.msgctxt:  # words that are quoted whole are no templates
        return ""
    try:
        given = placeholders(entry.msgid) | placeholders(entry.msgid_plural)
        used = {name for form in forms_of(entry) for name in placeholders(form)}
    except ValueError:
        return "a { or } has no partner"
    if entry.msgid_plural:
        given.add("n")
    return f"the English has no {{{min(used - given)}}}" if used - given else ""


def name_of(code: str) -> str:
    """What a language calls itself."""
    with suppress(UnknownLocaleError, ValueError):
        name = Locale.parse(code, sep="-").display_name or code
        return (name[:1].upper() + name[1:])[:_LONGEST_NAME]
    return code


def _plural_rule(header: str, code: str) -> tuple[int, str]:
    """How many forms there are, and the header that picks one. A file that has no rule that works gets Babel's."""
    if own := re.search(r"nplurals *= *([1-9]) *; *plural *=([^;]+)", header):
        with suppress(ValueError, ArithmeticError):
            if all(map(range(int(own[1])).__contains__, map(c2py(own[2].strip()), range(_COUNTS_TRIED)))):
                return int(own[1]), f"nplurals={own[1]}; plural={own[2].strip()};"
    try:
        rule = get_plural(code.partition("-")[0])
    except (UnknownLocaleError, ValueError):
        rule = get_plural("en")
    return rule.num_plurals, rule.plural_forms


def translations_in(source: bytes, filename: str, code: str) -> GNUTranslations:
    """The file's name gives the language, since its header may still be that of the one it was copied from."""
    text = decode(source, filename, keep_spaces=True).text
    try:
        given = polib.pofile(f"{text}\n", encoding="utf-8")  # with the line's end, it is never taken for a path
    except (OSError, ValueError, LookupError) as error:
        raise InputError(f"{filename} is not a catalogue: {str(error).rstrip('.')}.") from None
    count, rule = _plural_rule(given.metadata.get("Plural-Forms", ""), code)
    checked = polib.POFile()
    checked.metadata = {"Content-Type": "text/plain; charset=utf-8", "Plural-Forms": rule}
    for entry in given:
        if entry.obsolete or entry.fuzzy:  # gettext's tools leave any words in those
            continue
        if fault := _fault(entry):
            raise InputError(f"{filename}, line {entry.linenum or 1}: {fault}.")
        filled = [form for form in forms_of(entry) if form]
        if filled:
            if entry.msgid_plural:  # the last form stands in for any that are missing
                entry.msgstr_plural = {n: entry.msgstr_plural.get(n) or filled[-1] for n in range(count)}
            checked.append(entry)
    if not checked:
        raise InputError(f"{filename} has no translation in it.")
    return GNUTranslations(io.BytesIO(checked.to_binary()))
