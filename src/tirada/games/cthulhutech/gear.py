"""CthulhuTech's weapons and armour, as the library keeps them."""

from tirada.games.cthulhutech.panels.equipment_layout import weapon_form
from tirada.games.cthulhutech.play import armour, equipment
from tirada.games.cthulhutech.rules.bodies import Mech, Person, Scale, Weapon
from tirada.language import phrase
from tirada.table.drafting.view import View
from tirada.table.model.layout import Form
from tirada.table.panels.fields import number_field
from tirada.table.panels.fights.combat import gear_form
from tirada.table.syntax.words import Words
from tirada.table.system.gear import GearKind


def _read_weapon(view: View, name: str, words: Words) -> Weapon:
    """Only a mecha's has a damage code."""
    is_coded = any(each.folded in ("code", "codigo") for each in words.tokens[words.at :])
    return equipment.read_weapon(view, Mech("") if is_coded else Person(""), words, name)


def _weapon_form(view: View, start: str, weapon: Weapon) -> Form:
    return weapon_form(view, start, Mech(""), weapon)


def _armour_form(view: View, start: str, suit: armour.Suit) -> Form:
    fields = (
        number_field(phrase(f"ct.trait.{key}_armour"), f" {key} {{}},", getattr(suit, key))
        for key in ("trauma", "projectile")
    )
    return gear_form(start, suit.name, *fields)


_GUN = Weapon("", "marksman", 1, "projectile", Scale.VITALITY)
GEAR = (
    GearKind("weapon", equipment.WEAPON_TERMS, _read_weapon, equipment.summary, _weapon_form, _GUN),
    GearKind("armor", armour.TERMS, armour.read, armour.summary, _armour_form, armour.Suit("")),
)
