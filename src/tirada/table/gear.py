"""Adding, replacing and removing the named things that a sheet lists, such as weapons."""

from collections.abc import Callable
from typing import Protocol, TypeVar

from tirada.language import Label, Refusal, phrase
from tirada.table.draft import Draft
from tirada.table.records import Character
from tirada.table.view import View
from tirada.table.words import Vocabulary, Words, valid_name

MOST_ITEMS = 30


class Named(Protocol):
    @property
    def name(self) -> Label: ...


Item = TypeVar("Item", bound=Named)


def edit(
    draft: Draft,
    owner: Character,
    items: tuple[Item, ...],
    words: Words,
    read: Callable[[str], Item],
    summary: Callable[[View, Item], Label],
) -> tuple[Item, ...]:
    """`quitar NAME`, or `NAME, …` with `read` for the rest. A known name replaces that item."""
    known = Vocabulary((item.name, item) for item in items)
    if not words.sees(known) and words.take("quitar|remove"):
        gone = words.choose(known, "weapon")
        draft.confide(owner, "sheet.unequipped", item=gone.name)
        return tuple(item for item in items if item is not gone)
    name = valid_name(words.until(","))
    words.take(",")
    old, new = known.get(name), read(name)
    if old is None and len(items) >= MOST_ITEMS:
        raise Refusal("sheet.too_many", limit=MOST_ITEMS)
    terms = summary(draft, new)
    described = phrase("attempt.labelled", roll=name, label=terms) if terms else name
    draft.confide(owner, "sheet.equipped", item=described)
    return tuple(new if item is old else item for item in items) if old else (*items, new)
