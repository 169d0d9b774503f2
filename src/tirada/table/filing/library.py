"""Finding, adding and removing what a table's library holds."""

from msgspec.structs import replace

from tirada.language import Label, Refusal, phrase
from tirada.table.cards.library import LibraryCreature, LibraryGear, Shelved
from tirada.table.cards.powers import LibraryPower
from tirada.table.characters.skills import Skill
from tirada.table.drafting.draft import Draft
from tirada.table.drafting.view import View
from tirada.table.effects import wording
from tirada.table.model.lookup import Lookup
from tirada.table.rolls.reading.power_rolls import read_power
from tirada.table.syntax.words import Vocabulary, Words, spelling_of, tokens
from tirada.table.system.game import game_of, gear_kind

MOST_IN_LIBRARY = 2_000
LONGEST_TERMS = 500
_RECORDS = LibraryPower, LibraryGear, LibraryCreature


def kinds(view: Lookup) -> tuple[str, ...]:
    return "power", *(each.key for each in game_of(view).gear), "creature"


def entries(view: Lookup, kind: str = "") -> list[Shelved]:
    found: list[Shelved] = [*view.all(LibraryPower).values()]
    found += (*view.all(LibraryGear).values(), *view.all(LibraryCreature).values())
    return [each for each in found if kind in ("", each.kind)]


def names(view: View, kind: str) -> Vocabulary[Shelved]:
    return Vocabulary((each.name, each) for each in entries(view.known, kind))


def find(view: View, kind: str, name: str) -> Shelved | None:
    spelling = spelling_of(name)
    return next((it for it in entries(view.known, kind) if spelling_of(it.name) == spelling), None)


def read_entry(view: View, kind: str, name: str, words: Words, of_power: str = "") -> Shelved:
    """A power or a piece of gear, from all that follows its name. It has no id yet."""
    if kind == "power":
        return LibraryPower("", read_power(view, None, name, of_power, words))
    words.take(",")
    terms = " ".join(words.text[words.position :].split())
    if len(terms) > LONGEST_TERMS:
        raise Refusal("library.long_terms", limit=LONGEST_TERMS)
    gear_kind(view, kind).read(view, name, words)
    return LibraryGear("", kind, name, terms, skills=skills_in(view, terms))


def skills_in(view: Lookup, text: str) -> tuple[str, ...]:
    """The table's own."""
    if not view.all(Skill):
        return ()
    said = f" {' '.join(each.folded for each in tokens(text.replace(chr(34), ' ')))} "
    own = view.all(Skill).values()
    return tuple(each.id for each in own if f" {' '.join(spelling_of(each.name))} " in said)


def summary(view: View, entry: Shelved) -> Label:
    if isinstance(entry, LibraryPower):
        return wording.summary(view, entry.power)
    if isinstance(entry, LibraryCreature):
        return phrase("list.terms", terms=entry.summary) if entry.summary else ""
    kind = gear_kind(view, entry.kind)
    return kind.summary(view, kind.read(view, entry.name, Words(entry.terms)))


def described(view: View, entry: Shelved) -> Label:
    terms = summary(view, entry)
    return phrase("attempt.labelled", roll=entry.name, label=terms) if terms else entry.name


def shelve(draft: Draft, old: Shelved | None, new: Shelved, hidden: bool) -> Shelved:
    """What is added from a hidden scene is for the GM alone."""
    new = replace(new, id=old.id if old else draft.sources.new_id())
    if not isinstance(new, LibraryCreature):
        new = replace(new, hidden=hidden or (draft.scene.hidden and (not old or old.hidden)))
    if old is None and sum(len(draft.all(each)) for each in _RECORDS) >= MOST_IN_LIBRARY:
        raise Refusal("library.full", limit=MOST_IN_LIBRARY)
    if old and new != old:
        _require_unknown_outside(draft, old)
    return draft.put(new)


def unshelve(draft: Draft, old: Shelved) -> None:
    _require_unknown_outside(draft, old)
    draft.drop(type(old), old.id)


def _require_unknown_outside(draft: Draft, entry: Shelved) -> None:
    if draft.scene.hidden and not entry.hidden:
        raise Refusal("scene.known_outside", name=entry.name)
