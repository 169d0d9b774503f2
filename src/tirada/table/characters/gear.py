"""Adding, replacing and removing the named things that a sheet lists, such as weapons."""

from collections.abc import Callable
from typing import Generic, NamedTuple, Protocol, TypeVar

from tirada.language import Label, Refusal, phrase
from tirada.table.drafting.draft import Draft
from tirada.table.drafting.view import View
from tirada.table.model.records import Character
from tirada.table.syntax.naming import Intent, read_intent, read_name
from tirada.table.syntax.words import Vocabulary, Words

MOST_ITEMS = 30


class Named(Protocol):
    @property
    def name(self) -> Label: ...


Item = TypeVar("Item", bound=Named)


class Edited(NamedTuple, Generic[Item]):
    items: tuple[Item, ...]
    renamed: dict[Label, str]  # the new name, by the old


def edit(
    draft: Draft,
    owner: Character,
    items: tuple[Item, ...],
    words: Words,
    terms: Vocabulary[str],
    read: Callable[[str], Item],
    summary: Callable[[View, Item], Label],
) -> Edited[Item]:
    """`quitar NAME`, or `[nueva | cambiar "OLD":] NAME, …` with `read` for those `terms`.

    With neither word, a known name replaces that item.
    """
    known = Vocabulary((item.name, item) for item in items)
    if not words.sees(known) and words.take("quitar|remove"):
        gone = words.choose(known, "weapon")
        draft.confide(owner, "sheet.unequipped", item=gone.name)
        return Edited(tuple(item for item in items if item is not gone), {})
    intent, old = read_intent(words), None
    if intent is Intent.CHANGE:
        old = known.get(was := words.until(":"))
        intent.check(was, exists=old is not None)
        words.expect(":")
    name = read_name(words, ",", known=known, numbered=terms)
    words.take(",")
    if intent is Intent.EITHER:
        old = known.get(name)
    elif known.get(name) not in (None, old):
        raise Refusal("name.taken", name=name)
    new = read(name)
    if old is None and len(items) >= MOST_ITEMS:
        raise Refusal("sheet.too_many", limit=MOST_ITEMS)
    understood = summary(draft, new)
    described = phrase("attempt.labelled", roll=name, label=understood) if understood else name
    draft.confide(owner, "sheet.equipped", item=described)
    if old is None:
        return Edited((*items, new), {})
    return Edited(tuple(new if item is old else item for item in items), {old.name: name})
