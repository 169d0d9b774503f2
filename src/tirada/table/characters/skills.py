"""Skills that a table adds to its game's own."""

from functools import lru_cache
from typing import Self

from tirada.language import Label, Language, Phrase, Refusal, phrase, say
from tirada.table.drafting.draft import Draft
from tirada.table.drafting.view import View
from tirada.table.model.posts import GM_ONLY, Notice
from tirada.table.model.values import Record, Scope
from tirada.table.secrecy.reader import Reader
from tirada.table.syntax.naming import require_no_secrecy
from tirada.table.syntax.words import Vocabulary, Words, is_quoted, quoted, spelling_of, valid_name

MOST_SKILLS = 100


class Skill(Record, frozen=True, tag="skill"):
    """By its key in a sheet's traits."""

    scope = Scope.TABLE
    name: str
    attribute: str | None = None
    scene: str | None = None  # when it was added in a hidden scene
    hidden: bool = False  # it was added for the GM's characters

    def shown_to(self, reader: Reader) -> Self | None:
        return None if self.hidden or self.scene not in (None, *reader.scenes) else self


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
        skills = tuple(view.known.all(Skill).values()) if added else ()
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
    # The table's come first: a game may gain a trait whose name a table had already given a skill.
    return Vocabulary([*((skill.name, skill.id) for skill in added), *names.spellings(keys)])


def take_hidden(words: Words) -> bool:
    """Consume `oculta`. It counts only before quotes, since a name may start so."""
    if is_quoted(words.peek(1)) and words.take("oculta|oculto|secreta|hidden"):
        return True
    require_no_secrecy(words, ":")
    return False


def add_skill(
    draft: Draft, taken: Vocabulary[str], name: str, attribute: str | None, hidden: bool
) -> None:
    """Adding a secret one again tells this scene of it."""
    name = valid_name(name)
    key = "_".join(word for word in spelling_of(name) if word.isalnum())
    if not name[0].isalpha() or any(symbol in name for symbol in "+-−"):
        raise Refusal("sheet.bad_skill_name")
    if name.split()[-1].isdigit():
        raise Refusal("sheet.skill_with_level", name=name)
    old = draft.get(Skill, key)
    is_told = old and not hidden and (old.hidden or old.scene not in (None, draft.scene.id))
    if not is_told and (taken.get(name) or key in taken.meanings.values()):
        raise Refusal("name.taken", name=name)
    if not old and len(draft.all(Skill)) >= MOST_SKILLS:
        raise Refusal("sheet.too_many", limit=MOST_SKILLS)
    draft.put(Skill(key, name, attribute, draft.scene.id if draft.scene.hidden else None, hidden))
    added = Notice(phrase("sheet.skill_added", name=name))
    draft.post(added, audience=GM_ONLY if hidden else None)
