"""From a .po file to what gettext reads. Nothing in it may be able to break a screen later."""

import gettext
import io
from collections.abc import Iterable
from contextlib import redirect_stdout, suppress
from string import Formatter

from babel import Locale, UnknownLocaleError
from babel.messages import Catalog, Message
from babel.messages.mofile import write_mo
from babel.messages.pofile import PoFileError, read_po

from device.system.errors import InputError
from device.system.textfile import decode

_LONGEST_NAME = 20


def forms(text: str | tuple[str, ...] | list[str] | None) -> tuple[str, ...]:
    return (text,) if isinstance(text, str) else tuple(text or ())


def placeholders(text: str) -> set[str]:
    return {name for _, name, *_ in Formatter().parse(text) if name is not None}


def _fault(message: Message) -> str:
    if any("\0" in form for form in forms(message.string)):
        return "it has a NUL character"
    if message.context:  # words that are quoted whole are no templates
        return ""
    given = set().union(*map(placeholders, forms(message.id)), ["n"] * message.pluralizable)
    try:
        unknown = set().union(*map(placeholders, forms(message.string))) - given
    except ValueError:
        return "a { or } has no partner"
    return f"the English has no {{{min(unknown)}}}" if unknown else ""


def _own_name(code: str) -> str:
    with suppress(UnknownLocaleError, ValueError):
        return (Locale.parse(code).display_name or code).capitalize()
    return code


class _Named(Catalog):
    """The name is the one header that we add."""

    name = ""

    @property
    def mime_headers(self) -> list[tuple[str, str]]:
        return [("X-Name", self.name), *super().mime_headers]

    @mime_headers.setter
    def mime_headers(self, headers: Iterable[tuple[str, str]]) -> None:
        self._set_mime_headers(headers)


def catalogue_for(code: str, name: str) -> Catalog:
    """An empty one, with Babel's rule for the language's plurals."""
    catalogue = _Named(code, project="Letterbox", version="1", charset="utf-8", fuzzy=False)
    catalogue.name = name
    return catalogue


def compiled(source: bytes, filename: str, code: str) -> bytes:
    """The file's name gives the language, since its header may still be that of the one it was copied from."""
    text = decode(source, filename, keep_spaces=True).text
    catalogue = catalogue_for(code, _own_name(code)[:_LONGEST_NAME])
    try:
        with redirect_stdout(io.StringIO()):
            messages = [message for message in read_po(io.StringIO(text), abort_invalid=True) if message.id]
    except (PoFileError, ValueError, LookupError, AttributeError) as error:
        raise InputError(f"{filename} is not a catalogue: {str(error).rstrip('.')}.") from None
    for message in messages:
        if fault := _fault(message):
            raise InputError(f"{filename}, line {message.lineno}: {fault}.")
        if any(strings := forms(message.string)) and not message.fuzzy:
            filled = [form for form in strings if form]
            whole = (*filled, *filled[-1:] * catalogue.num_plurals)[: catalogue.num_plurals]
            catalogue.add(message.id, whole if message.pluralizable else filled[0], context=message.context)
    if not len(catalogue):
        raise InputError(f"{filename} has no translation in it.")
    write_mo(made := io.BytesIO(), catalogue)
    gettext.GNUTranslations(io.BytesIO(made.getvalue()))
    return made.getvalue()
