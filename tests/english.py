"""Russian has no Latin letter, so any English which shows among it stands out."""

import re

from device.locale.languages import Languages

LANGUAGES = Languages()
CODES = ("de", "es", "fr", "ru")
RUSSIAN = LANGUAGES.named("ru")
_THE_SAME_IN_ALL = re.compile("|".join(("Letterbox", *LANGUAGES.names.values(), r"\b(EN|DE|ES|FR|RU)\b")))


def english_in(texts):
    return sorted({text for text in texts if re.search("[A-Za-z]", _THE_SAME_IN_ALL.sub("", text))})


BUTTONS = re.compile(
    r"\b(press|prev|back opens|hold back|(with|tap) (next|ok|peek)|next tells|pod)\b|\bok:", re.IGNORECASE
)
