"""Making a CthulhuTech character, and what its traits cost in experience."""

from tirada.games.cthulhutech.rules.bodies import Person, base_trait
from tirada.games.cthulhutech.rules.traits import (
    ARMOUR,
    ATTRIBUTES,
    DERIVED,
    HIGHEST_ATTRIBUTE,
    HIGHEST_SKILL,
    NAMES,
    USUAL_ATTRIBUTE,
    skills,
)
from tirada.language import phrase
from tirada.table.cards.growth import Creation
from tirada.table.cards.powers import Power
from tirada.table.drafting.view import View
from tirada.table.model.records import Character
from tirada.table.system.growth import GrowthRules, Raise, Section, Step, rating

_SKILL_PRICES = ("student", "novice", "adept", "expert", "master")
_MOST_SPECIALTY = 2
_LEARNT = ("spell", "psychic")


class FramewerkGrowth(GrowthRules):
    def steps(self, view: View, creation: Creation) -> tuple[Step, ...]:
        figures = view.numbers("budgets") | view.numbers("free_prices")
        sections = _attributes(view, creation), _skills(view, creation), _qualities(creation)
        return tuple(
            Step(each.title, phrase(f"ct.creation.{each.key}_about", **figures), (each,))
            for each in sections
        )

    def free_points(self, view: View) -> int:
        return view.number("budgets", "free")

    def raises(self, view: View, character: Character) -> dict[str, Raise]:
        person, prices, found = view.need(Person, character.id), view.numbers("prices"), {}
        for key in (*ATTRIBUTES, *skills(view)):
            label, typed = NAMES.label(view, key), NAMES.typed(view, key)
            level, extra = base_trait(view, person, key), person.specialties.get(key, 0)
            if level < (HIGHEST_ATTRIBUTE if key in ATTRIBUTES else HIGHEST_SKILL):
                price = prices["attribute" if key in ATTRIBUTES else _SKILL_PRICES[level]]
                found[key] = Raise(label, level + 1, price, f"{typed} = {level + 1}")
            if key not in ATTRIBUTES and level and extra < _MOST_SPECIALTY:
                name, edit = (
                    phrase("ct.specialty_in", skill=label),
                    f"specialty {typed} {extra + 1}",
                )
                found[f"specialty {key}"] = Raise(name, extra + 1, prices["specialty"], edit)
        return found

    def power_price(self, view: View, character: Character, power: Power) -> int:
        return power.level * view.number("prices", "power") if power.kind in _LEARNT else 0

    def settled(self, view: View, character: Character) -> dict[str, object]:
        person, blank = view.need(Person, character.id), Person(character.id)
        fields = ("specialties", "size", "giant", "form")
        return {
            **{
                key: value
                for key, value in person.traits.items()
                if key in DERIVED or (key not in ARMOUR and value != base_trait(view, blank, key))
            },
            **{key: it for key in fields if (it := getattr(person, key)) != getattr(blank, key)},
        }


def _attributes(view: View, creation: Creation) -> Section:
    ratings = tuple(
        rating(creation, key, NAMES.label(view, key), 1, HIGHEST_ATTRIBUTE, USUAL_ATTRIBUTE)
        for key in ATTRIBUTES
    )
    left = view.number("budgets", "attributes") - sum(each.value for each in ratings)
    free = max(0, -left) * view.number("free_prices", "attribute")
    return Section("attributes", phrase("sheet.attributes"), ratings, left=max(0, left), free=free)


def _skills(view: View, creation: Creation) -> Section:
    ratings = tuple(
        rating(creation, key, NAMES.label(view, key), 0, HIGHEST_SKILL) for key in skills(view)
    )
    left = view.number("budgets", "skills") - sum(each.value for each in ratings)
    cap = view.number("budgets", "skill_cap")
    faults = tuple(
        phrase("ct.creation.high_skill", skill=each.label, level=cap)
        for each in ratings
        if each.value > cap
    )
    free, title = max(0, -left) * view.number("free_prices", "skill"), phrase("ct.sheet.skills")
    return Section("skills", title, ratings, left=max(0, left), free=free, faults=faults)


def _qualities(creation: Creation) -> Section:
    """An asset costs its level and a drawback gives it. The other powers are the GM's to judge."""
    signs = {"asset": 1, "drawback": -1, "spell": 0, "psychic": 0, "tager": 0}
    free = sum(signs[each.kind] * each.level for each in creation.powers)
    return Section("qualities", phrase("ct.creation.qualities"), kinds=tuple(signs), free=free)
