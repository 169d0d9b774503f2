"""CthulhuTech's attributes and skills."""

from tirada.language import Phrase
from tirada.table.characters.skills import Skill, TraitNames
from tirada.table.drafting.view import View

ATTRIBUTES = ("agility", "intellect", "perception", "presence", "strength", "tenacity")
GROUPS = {
    "agility": "physical",
    "strength": "physical",
    "presence": "social",
    "intellect": "mental",
    "perception": "mental",
    "tenacity": "mental",
}
DERIVED = ("reflex", "vitality", "actions", "orgone")
MONSTROUS = ("regeneration", "fear")
ARMOUR = ("trauma_armour", "projectile_armour")
OF_A_FORM = (*ATTRIBUTES, "reflex", "vitality", "actions", *ARMOUR, *MONSTROUS)
MOST_INSANITY = 10
USUAL_ATTRIBUTE = 5
HIGHEST_ATTRIBUTE = 10
RANKS = tuple(
    Phrase(f"ct.rank.{rank}") for rank in ("student", "novice", "adept", "expert", "master")
)
"""What a skill's levels are called, from 1 up."""
HIGHEST_SKILL = len(RANKS)

_BY_ATTRIBUTE = {
    "agility": "athletics criminal pilot stealth dodge fighting armed_fighting thrown_weapons",
    "perception": "appraisal art observation marksman support_weapons",
    "presence": "intimidate misdirect performance persuade seduction",
    "tenacity": "survival",
    "intellect": """
        arcanotechnician arcanotech_engineering armorer bureaucracy business communications
        computers culture demolitions education engineering history larceny law_enforcement
        literacy medicine munitions occult parapsychology regional_knowledge research savoir_faire
        earth_science life_science physical_science security streetwise surveillance technician
    """,
}
SKILLS = {
    skill: attribute for attribute, skills in _BY_ATTRIBUTE.items() for skill in skills.split()
}
ROLLED = (*ATTRIBUTES, *SKILLS)

NAMES = TraitNames(
    "ct",
    {
        "Computer": "computers",
        "Esquiva": "dodge",
        "Piloting": "pilot",
        "Marksmanship": "marksman",
        "Armourer": "armorer",
        "Reflexes": "reflex",
        "Trauma armor": "trauma_armour",
        "Projectile armor": "projectile_armour",
        "Armour trauma": "trauma_armour",
        "Armour projectile": "projectile_armour",
        "Armor trauma": "trauma_armour",
        "Armor projectile": "projectile_armour",
        "Especialización": "specialty",
        "Specialisation": "specialty",
        "px": "xp",
        "xp": "xp",
        "Ratio": "scale",
        "Miedo": "fear",
        "Fear": "fear",
    },
)


def skills(view: View) -> dict[str, str]:
    """Each skill of this table, with its attribute."""
    return SKILLS | {key: skill.attribute or "" for key, skill in view.all(Skill).items()}


def attribute_of(view: View, skill: str) -> str:
    return SKILLS.get(skill) or view.need(Skill, skill).attribute or ""
