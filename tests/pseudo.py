"""A language with no Latin letter in it, so that any English which shows stands out."""

import re
from gettext import NullTranslations
from string import ascii_lowercase

_LETTERS = "абцдефгнійклмпорчяѕтившхуз"
_TABLE = str.maketrans(ascii_lowercase + ascii_lowercase.upper(), _LETTERS + _LETTERS.upper())


class Pseudo(NullTranslations):
    def gettext(self, message):
        return "".join(part if part[:1] == "{" else part.translate(_TABLE) for part in re.split(r"(\{\w+\})", message))

    def ngettext(self, one, many, n):
        return self.gettext(one if n == 1 else many)


PSEUDO = Pseudo()


def english_in(texts):
    return sorted({text for text in texts if re.search("[A-Za-z]", text)})


BUTTONS = re.compile(
    r"\b(press|prev|back opens|hold back|(with|tap) (next|ok|peek)|next tells|pod)\b|\bok:", re.IGNORECASE
)
