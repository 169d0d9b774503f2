"""Reading a game's file. Whatever could go wrong at the table is refused here, with its line."""

from collections.abc import Collection
from dataclasses import replace
from functools import lru_cache
from hashlib import sha256

from tirada.dice import notation
from tirada.dice.formulas import Formula
from tirada.games.defined.file import source
from tirada.games.defined.file.definition import Definition, Initiative, RollOption, Track, Trait
from tirada.games.defined.file.names import BUILT_IN, Names, in_order, require_known
from tirada.games.defined.file.reading_rolls import read_changes, read_roll
from tirada.games.defined.file.source import LARGEST_NUMBER, Section
from tirada.language import Refusal
from tirada.table.rolls.reading.roll_options import shared_words
from tirada.table.syntax.words import valid_name

MOST_TRAITS = 500
MOST_ROLLS = 100
MOST_TERMS = 5_000  # in a sheet's formulas, or a roll's: the table waits while they are worked out
_MOST_OF_THE_REST = 50
_ANY = (-LARGEST_NUMBER, LARGEST_NUMBER)


@lru_cache(maxsize=64)
def read(text: str) -> Definition:
    if not text:
        return Definition()
    file = source.load(text)
    found = Definition(file.name(), sha256(text.encode(errors="replace")).hexdigest()[:12])
    fields, words = Names(BUILT_IN), Names(BUILT_IN, shared_words())
    _read_sheet(file, found, fields)
    on_the_sheet = {*found.traits, *found.tracks}
    for each in file.sections("difficulties", _MOST_OF_THE_REST):
        found.difficulties[each.key] = each.name(), each.get("is", int)
    words.keys |= fields.keys
    for each in file.sections("options", _MOST_OF_THE_REST):
        found.options[each.key] = _option(each, found, words, on_the_sheet)
    earlier: dict[str, Section] = {}
    for each in file.sections("rolls", MOST_ROLLS):
        if like := each.choice("like", list(earlier), ""):
            each.inheriting(earlier[like])
        earlier[each.key] = each
        found.rolls[each.key] = rule = read_roll(each, found, words)
        _limit_terms(each, rule.size + sum(found.options[it].start.size for it in rule.options))
    initiative = (
        _initiative(file.section("initiative"), on_the_sheet) if "initiative" in file else None
    )
    file.section("initiative")
    file.finish()
    return replace(found, initiative=initiative)


def _read_sheet(file: Section, found: Definition, names: Names) -> None:
    formulas: list[tuple[Section, str, Formula, Collection[str]]] = []
    derived: dict[str, Section] = {}
    terms = 0
    for group in file.sections("sections", _MOST_OF_THE_REST):
        keys, usual = [], _scale(group, Trait("", (0, 5)), formulas)
        for each in group.sections("traits", MOST_TRAITS):
            trait = replace(_scale(each, usual, formulas), name=names.claim(each))
            if "is" in each:
                trait = replace(trait, derived=each.formula("is"), range=each.span("range", _ANY))
                formulas.append((each, "is", each.formula("is"), ()))
                derived[each.key] = each
            found.traits[each.key] = trait
            keys.append(each.key)
            terms += sum(it.size for it in (trait.derived, trait.rolls_as) if it)
            _limit_terms(each, terms)
            if len(found.traits) > MOST_TRAITS:
                raise each.mistake("", Refusal("defined.too_many", limit=MOST_TRAITS))
        found.sections[group.key] = group.name(), tuple(keys)
    for each in file.sections("tracks", _MOST_OF_THE_REST):
        flags = each.get("fills", bool, False), each.get("takes_damage", bool, False)
        found.tracks[each.key] = Track(names.claim(each), each.formula("most"), *flags)
        formulas.append((each, "most", each.formula("most"), ()))
        terms += found.tracks[each.key].most.size
        _limit_terms(each, terms)
    for each in file.sections("texts", _MOST_OF_THE_REST):
        found.texts[each.key] = names.claim(each)
    for section, key, formula, own in formulas:
        require_known(section, key, formula, {*found.traits, *own})
    found.derived.extend(
        in_order({key: it.derived for key, it in found.traits.items() if it.derived}, derived)
    )


def _limit_terms(section: Section, terms: int) -> None:
    if terms > MOST_TERMS:
        raise section.mistake("", Refusal("defined.too_many_terms", limit=MOST_TERMS))


def _scale(
    section: Section, usual: Trait, formulas: list[tuple[Section, str, Formula, Collection[str]]]
) -> Trait:
    """A trait's range, start and way of being rolled, which its section may give for all."""
    lowest, highest = section.span("range", usual.range)
    start = section.get("start", int, max(lowest, min(usual.start, highest)))
    if not lowest <= start <= highest:
        raise section.mistake("start", Refusal("defined.outside_range"))
    rolls_as = section.formula("rolls_as", "value")
    formulas.append((section, "rolls_as", rolls_as, ("value",)))
    return Trait(
        "", (lowest, highest), start, rolls_as if "rolls_as" in section else usual.rolls_as
    )


def _option(section: Section, found: Definition, words: Names, known: set[str]) -> RollOption:
    start, also = section.formula("start", "0"), section.several("also", str, most=10)
    with section.about("also"):
        also = [valid_name(each, forbidden='|"') for each in also]
    require_known(section, "start", start, known)
    span = section.span("range", (0, 0))
    name, changes = words.claim(section, *also), read_changes(section, found)
    return RollOption(name, tuple(also), span if "range" in section else None, start, changes)


def _initiative(section: Section, known: set[str]) -> Initiative:
    adds, dice = section.formula("adds", "0"), section.get("dice", str, "")
    require_known(section, "adds", adds, known)
    section.finish()
    with section.about("dice"):
        return Initiative(notation.parse(dice) if dice else None, adds)
