"""The names in a game's file: none given twice, none unknown, and none that needs itself."""

from collections.abc import Collection, Iterable, Mapping

from tirada.dice.formulas import Formula
from tirada.games.defined.file.source import Section
from tirada.language import Label, Refusal
from tirada.language.spelling import nearest
from tirada.table.syntax.words import spelling_of, spellings

BUILT_IN = ("number", "difficulty", "extra_dice", "rerolled", "total", "value", "xp")
_DEEPEST = 8


class Names:
    """Keys, which formulas use, and words, which people type."""

    def __init__(self, keys: Iterable[str], words: Iterable[str] = ()) -> None:
        self.keys = set(keys)
        self._words = set(map(spelling_of, words))

    def claim(self, section: Section, *also: str) -> Label:
        name = section.name()
        words = {spelling_of(each): each for each in (*spellings(name), *also)}
        taken = [each for spelling, each in words.items() if spelling in self._words]
        if section.key in self.keys or taken:
            raise section.mistake("", Refusal("defined.taken", name=[*taken, section.key][0]))
        if not all(each[0].isalpha() for each in words.values()):
            raise section.mistake("", Refusal("defined.starts_with_letter"))
        self.keys.add(section.key)
        self._words |= words.keys()
        return name


def require_known(
    section: Section,
    key: str,
    formula: Formula,
    known: Collection[str],
    pools: Collection[str] = (),
) -> None:
    for name in sorted(each for each in formula.names if each not in known):
        near = nearest(name, known)
        key_of_cause = "defined.misspelt_name" if near else "defined.unknown_name"
        raise section.mistake(key, Refusal(key_of_cause, name=name, near=near))
    for each in formula.reads:
        if each.pool not in pools:
            raise section.mistake(key, Refusal("defined.unknown_dice", name=each.pool))


def in_order(formulas: Mapping[str, Formula], places: Mapping[str, Section]) -> list[str]:
    """In an order in which each needs only earlier ones."""
    order, left = list[str](), dict(formulas)
    for _ in range(_DEEPEST):
        ready = [key for key, each in left.items() if each.names.isdisjoint(left)]
        order += ready
        left = {key: each for key, each in left.items() if key not in ready}
    for key in left:
        place = places[key]
        where = key if place.key != key else "is"
        raise place.mistake(where, Refusal("defined.circular", name=key, limit=_DEEPEST))
    return order
