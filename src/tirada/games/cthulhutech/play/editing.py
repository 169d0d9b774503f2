"""Reading what is typed for a person's or a mecha's sheet."""

from msgspec.structs import replace

from tirada.games.cthulhutech.rules import harm, horror
from tirada.games.cthulhutech.rules.bodies import (
    SIZES,
    Mech,
    Person,
    base_rating,
    base_trait,
    orgone_left,
    trait,
)
from tirada.games.cthulhutech.rules.traits import (
    ARMOUR,
    ATTRIBUTES,
    DERIVED,
    HIGHEST_ATTRIBUTE,
    HIGHEST_SKILL,
    MONSTROUS,
    MOST_INSANITY,
    NAMES,
    RANKS,
    ROLLED,
    SKILLS,
)
from tirada.language import Label, Refusal, phrase
from tirada.table.cards.exchange import report
from tirada.table.drafting.draft import Draft
from tirada.table.drafting.view import View
from tirada.table.model.records import Character
from tirada.table.syntax.words import Vocabulary, Words

PERSON_FIELDS = (
    *(*ROLLED, *DERIVED, *ARMOUR, *MONSTROUS, "specialty", "size", "giant"),
    *("drama", "xp", "damage", "current_orgone", "insanity"),
)
MECH_RANGES = {
    "integrity": (1, 999),
    "actions": (0, 10),
    "initiative": (-20, 20),
    "control": (-20, 20),
    "sensors": (-20, 20),
    "strength": (1, 40),
    "trauma_armour": (0, 30),
    "projectile_armour": (0, 30),
    "scale": (1, 9_999),
    "damage_control": (0, 99),
    "regeneration": (0, 99),
}
MECH_FIELDS = (*MECH_RANGES, "size", "damage")

_PERSON_RANGES = {
    **dict.fromkeys(ATTRIBUTES, (1, HIGHEST_ATTRIBUTE)),
    **dict.fromkeys(ARMOUR, (0, 30)),
    "reflex": (0, 30),
    "vitality": (1, 9_999),
    "actions": (1, 10),
    "orgone": (0, 999),
    **dict.fromkeys(MONSTROUS, (0, 99)),
}
_MOST = 99_999
_HIGHEST_FOR_CREATURES = 999


def edit_person(draft: Draft, person: Person, words: Words) -> list[Label]:
    changes: list[Label] = []
    first = words.at
    for key in words.listing(NAMES.vocabulary(draft, PERSON_FIELDS), "trait"):
        name = NAMES.label(draft, key)
        if key == "orgone" and words.is_at_change:
            raise _which_orgone(draft, person, words, first)
        value: Label | int
        if key == "specialty":
            person, value = _specialty(draft, person, words)
        elif key == "size":
            person = replace(person, size=_size(words, SIZES))
            value = phrase(f"ct.size.{person.size}")
        elif key == "giant":
            person = replace(person, giant=words.switch())
            value = phrase("form.yes" if person.giant else "form.no")
        elif key in ("drama", "xp", "damage"):
            most = draft.number("drama", "most") if key == "drama" else _MOST
            value = _gm_number(draft, words, name, getattr(person, key), most)
            person = replace(person, **{key: value})
        elif key == "current_orgone":
            most = trait(draft, person, "orgone")
            value = words.new_value(name, orgone_left(draft, person), 0, most)
            person = replace(person, orgone_spent=most - value)
        elif key == "insanity":
            value = _gm_number(draft, words, name, person.insanity, MOST_INSANITY)
            horror.set_insanity(draft, draft.need(Character, draft.put(person).id), value)
            person = draft.need(Person, person.id)
        elif key in DERIVED and words.take("auto"):
            person = replace(person, traits={k: v for k, v in person.traits.items() if k != key})
            value = phrase("ct.sheet.derived_again")
        else:
            value = _rating(draft, person, key, words)
            person = replace(person, traits={**person.traits, key: value})
        changes.append(phrase("sheet.value", name=name, value=value))
        first = words.at
    draft.put(person)
    return changes


def _which_orgone(view: View, person: Person, words: Words, first: int) -> Refusal:
    """`Orgón -2` may be what is left, or the most that it holds."""
    change = words.integer() or 0
    name, most = phrase("ct.trait.orgone"), max(0, base_trait(view, person, "orgone") + change)
    current = phrase("sheet.value", name=phrase("ct.trait.current_orgone"), value=f"{change:+}")
    highest = phrase("sheet.value", name=name, value=most)
    refusal = Refusal("ct.sheet.which_orgone", current=current, highest=highest)
    return refusal.offering(words.since(first).lstrip(",; "), current, highest)


def form_range(key: str) -> tuple[int, int]:
    """A second form passes human limits."""
    return (1, _HIGHEST_FOR_CREATURES) if key in ATTRIBUTES else _PERSON_RANGES[key]


def edit_mech(draft: Draft, before: Mech, words: Words) -> list[Label]:
    mech, changes = before, list[Label]()
    for key in words.listing(NAMES.vocabulary(draft, MECH_FIELDS, added=False), "trait"):
        name = phrase(f"ct.trait.{key}")
        value: Label | int
        if key == "size":
            mech = replace(mech, size=_size(words, SIZES[1:]))
            value = phrase(f"ct.size.{mech.size}")
        elif key == "damage":
            value = _gm_number(draft, words, name, mech.damage, _MOST)
            mech = replace(mech, damage=value)
        else:
            value = words.new_value(name, base_rating(draft, mech, key), *MECH_RANGES[key])
            mech = replace(mech, traits={**mech.traits, key: value})
        changes.append(phrase("sheet.value", name=name, value=value))
    results = harm.after_edit(draft, before, draft.put(mech))
    report(draft, draft.need(Character, mech.id), results)
    return changes


def _rating(view: View, person: Person, key: str, words: Words) -> int:
    is_skill = key not in _PERSON_RANGES
    ranks = Vocabulary((rank, level) for level, rank in enumerate(RANKS, 1))
    if is_skill and (level := words.match(ranks)):
        return level
    limits = _PERSON_RANGES.get(key, (0, HIGHEST_SKILL))
    if view.need(Character, person.id).owner is None and (is_skill or key in ATTRIBUTES):
        limits = 0, _HIGHEST_FOR_CREATURES
    return words.new_value(NAMES.label(view, key), base_trait(view, person, key), *limits)


def _gm_number(view: View, words: Words, name: Label, now: int, highest: int) -> int:
    if not view.member.is_gm:
        raise Refusal("sheet.gm_sets", name=name)
    return words.new_value(name, now, 0, highest)


def _size(words: Words, sizes: tuple[str, ...]) -> str:
    names: list[tuple[Label, str]] = [(phrase(f"ct.size.{size}"), size) for size in sizes]
    feminine = {"diminuta": "tiny", "pequeña": "small", "mediana": "medium"}
    return words.choose(Vocabulary([*names, *feminine.items()]), "size")


def _specialty(view: View, person: Person, words: Words) -> tuple[Person, Label]:
    skill = words.choose(NAMES.vocabulary(view, tuple(SKILLS)), "trait")
    dice = words.number(phrase("ct.trait.specialty"), 0, 2)
    specialties = {
        key: extra for key, extra in {**person.specialties, skill: dice}.items() if extra
    }
    change = phrase("sheet.value", name=NAMES.label(view, skill), value=dice)
    return replace(person, specialties=specialties), change
