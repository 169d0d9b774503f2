"""Skills that a table adds to its game's own."""

from functools import lru_cache

from tirada.language import Label, Language, Phrase, Refusal, say
from tirada.table.draft import Draft
from tirada.table.values import Record
from tirada.table.view import View
from tirada.table.words import Vocabulary, quoted, spelling_of, valid_name

MOST_SKILLS = 100


class Skill(Record, frozen=True, tag="skill"):
    """By its key in a sheet's traits."""

    name: str
    attribute: str | None = None


class TraitNames:
    """A game's traits, worded under `<prefix>.trait`, with a table's own skills after them."""

    def __init__(self, prefix: str, aliases: dict[str, str]) -> None:
        self._prefix = prefix
        self._aliases = aliases

    def label(self, view: View, key: str) -> Label:
        added = view.all(Skill).get(key)
        return added.name if added else Phrase(f"{self._prefix}.trait.{key}")

    def typed(self, view: View, key: str) -> str:
        """A spelling of it that a button's command can use."""
        return quoted(say(self.label(view, key), Language.ENGLISH))

    def vocabulary(self, view: View, keys: tuple[str, ...], added: bool = True) -> Vocabulary[str]:
        skills = tuple(view.all(Skill).values()) if added else ()
        return _vocabulary(self, keys, skills)

    def spellings(self, keys: tuple[str, ...]) -> list[tuple[Label, str]]:
        names: list[tuple[Label, str]] = [
            (Phrase(f"{self._prefix}.trait.{key}"), key) for key in keys
        ]
        return names + [(alias, key) for alias, key in self._aliases.items() if key in keys]


@lru_cache(maxsize=256)
def _vocabulary(
    names: TraitNames, keys: tuple[str, ...], added: tuple[Skill, ...]
) -> Vocabulary[str]:
    return Vocabulary([*names.spellings(keys), *((skill.name, skill.id) for skill in added)])


def add_skill(draft: Draft, taken: Vocabulary[str], name: str, attribute: str | None) -> None:
    name = valid_name(name)
    key = "_".join(word for word in spelling_of(name) if word.isalnum())
    if not name[0].isalpha() or any(symbol in name for symbol in "+-−"):
        raise Refusal("sheet.bad_skill_name")
    if name.split()[-1].isdigit():
        raise Refusal("sheet.skill_with_level", name=name)
    if taken.get(name) or key in taken.meanings.values():
        raise Refusal("name.taken", name=name)
    if len(draft.all(Skill)) >= MOST_SKILLS:
        raise Refusal("sheet.too_many", limit=MOST_SKILLS)
    draft.put(Skill(key, name, attribute))
    draft.tell("sheet.skill_added", name=name)
