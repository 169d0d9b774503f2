"""Lines saved under a name, by a member or for the whole table."""

import re
from typing import Self

from tirada.table.drafting.view import View
from tirada.table.model.values import Scope, Setting
from tirada.table.secrecy.reader import Reader
from tirada.table.syntax.words import spelling_of

_BLANK = re.compile(r"\?\{\s*([^{}|\n]{1,40}?)\s*(?:\|([^{}\n]{0,100}))?}")


class Macro(Setting, frozen=True, tag="macro"):
    scope = Scope.TABLE
    name: str
    text: str
    owner: str | None = None  # None: the table's

    def shown_to(self, reader: Reader) -> Self | None:
        return self if self.owner in (None, reader.member.id) else None

    def keeper(self) -> str | None:
        return self.owner

    def without_words(self) -> Self:
        return type(self)(self.id, "", "", self.owner)

    @property
    def blanks(self) -> dict[str, str]:
        """Each `?{question|usual answer}`, once."""
        found: dict[str, str] = {}
        for question, usual in _BLANK.findall(self.text):
            found[question] = found.get(question) or usual.strip()
        return found

    def filled(self, answers: dict[str, str]) -> str:
        return _BLANK.sub(lambda blank: answers[blank[1]], self.text)


def macros_for(view: View) -> list[Macro]:
    """A member's own takes the place of the table's of the same name."""
    known = view.known.all(Macro).values()
    usable = (it for owner in (None, view.member.id) for it in known if it.owner == owner)
    return list({spelling_of(each.name): each for each in usable}.values())
