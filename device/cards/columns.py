"""What people call a card list's columns, in our five languages."""

import re
import unicodedata
from collections.abc import Sequence

COLUMNS = ("name", "kind", "uid", "icon", "symbols")
EXTRA_COLUMNS = ("copy", "text", "effects", "role", "traits")
QUANTITY = "quantity"

_SPELLINGS = {
    "name": "names, card, card name, title, karte, kartenname, bezeichnung, titel, nombre, carta, nombre de la carta, "
    "nom, carte, nom de la carte, titre, имя, название, карта, название карты",
    "kind": "type, card type, category, art, typ, kartenart, kartentyp, kategorie, tipo, clase, categoría, sorte, "
    "genre, catégorie, тип, вид, категория",
    "uid": "tag, tag id, sticker, serial, serial number, seriennummer, aufkleber, etiqueta, pegatina, número de serie, "
    "étiquette, autocollant, numéro de série, метка, наклейка, серийный номер",
    "icon": "icons, icono, icône, значок, иконка",
    "symbols": "symbol, symbole, symboles, símbolo, símbolos, символ, символы",
    "text": "texto, texte, текст",
    "role": "rolle, rol, papel, rôle, роль",
    QUANTITY: "qty, count, amount, copies, how many, number of cards, anzahl, anz, menge, stück, stk, cantidad, cant, "
    "copias, unidades, quantité, qté, exemplaires, количество, кол-во, шт, штук",
}
_WORDS_FOR_A_UID = {"uid", "uids", "nfc", "rfid", "ntag"}  # anywhere in a heading


def plain(heading: str) -> str:
    """Without case, accents or punctuation."""
    letters = (letter for letter in unicodedata.normalize("NFKD", heading) if not unicodedata.combining(letter))
    return " ".join(re.findall(r"[^\W_]+", "".join(letters).casefold()))


_OURS = (*COLUMNS, *EXTRA_COLUMNS, QUANTITY)
_COLUMN_OF = {plain(spelling): column for column, usual in _SPELLINGS.items() for spelling in usual.split(",")}


def _column(heading: str) -> str:
    words = plain(re.sub(r"\(.*?\)|\[.*?\]", "", heading))
    if words in _OURS:
        return words
    is_a_uid = len(words.split()) <= 3 and not _WORDS_FOR_A_UID.isdisjoint(words.split())
    return "uid" if is_a_uid else _COLUMN_OF.get(words, "")


def columns_of(headings: Sequence[str]) -> list[str]:
    """Which of our columns each is, or nothing. One that has our own name goes before any other spelling."""
    exact = [heading.casefold() if heading.casefold() in _OURS else "" for heading in headings]
    columns: list[str] = []
    for heading, ours in zip(headings, exact, strict=True):
        column = ours or _column(heading)
        columns.append(column if ours or column not in (*exact, *columns) else "")
    return columns
