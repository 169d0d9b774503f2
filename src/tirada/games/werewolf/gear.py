"""Werewolf's weapons and armour, as the library keeps them."""

from tirada.games.werewolf.panels.equipment import armour_form, weapon_form
from tirada.games.werewolf.play import armour, weapons
from tirada.games.werewolf.rules.sheet import Armour, Harm, Weapon
from tirada.table.system.gear import GearKind

_KNIFE = Weapon("", "melee", 6, 1, Harm.LETHAL, adds_strength=True)
GEAR = (
    GearKind("weapon", weapons.TERMS, weapons.read, weapons.summary, weapon_form, _KNIFE),
    GearKind(
        "armor",
        armour.TERMS,
        lambda view, name, words: armour.read(name, words),
        armour.summary,
        lambda view, start, piece: armour_form(start, piece),
        Armour("", 1),
    ),
)
