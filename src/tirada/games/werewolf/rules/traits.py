"""Werewolf's traits, forms, breeds and auspices."""

from collections.abc import Iterable

from tirada.language import Label, Phrase
from tirada.table.characters.skills import TraitNames
from tirada.table.syntax.words import Vocabulary

ATTRIBUTE_GROUPS = {
    "physical": ("strength", "dexterity", "stamina"),
    "social": ("charisma", "manipulation", "appearance"),
    "mental": ("perception", "intelligence", "wits"),
}
ATTRIBUTES = tuple(key for group in ATTRIBUTE_GROUPS.values() for key in group)
_ABILITIES = {
    "talents": """
        alertness athletics brawl dodge empathy expression intimidation primal_urge streetwise
        subterfuge acting
    """,
    "skills": """
        animal_ken crafts drive etiquette firearms leadership melee performance stealth survival
        security repair larceny
    """,
    "knowledges": """
        computer enigmas investigation law linguistics medicine occult politics rituals science
        academics technology
    """,
}
ABILITY_GROUPS = {group: tuple(keys.split()) for group, keys in _ABILITIES.items()}
ABILITIES = tuple(key for group in ABILITY_GROUPS.values() for key in group)
BACKGROUNDS = (
    *("allies", "ancestors", "contacts", "fetish", "kinfolk", "mentor"),
    *("pure_breed", "resources", "known_rites", "totem"),
)
RENOWN = ("glory", "honor", "wisdom")
MOST_TEMPORARY = 999
ELDER = 5
HIGHEST_RANK = 6
POOLS = ("rage", "gnosis", "willpower")
HIGHEST_POOL = 10
ROLLED = (*ATTRIBUTES, *ABILITIES, *POOLS, *BACKGROUNDS, *RENOWN, "rank")

FORMS = ("homid", "glabro", "crinos", "hispo", "lupus")
FRENZY_FORMS = ("crinos", "hispo")
BREED_FORMS = {"homid": "homid", "metis": "crinos", "lupus": "lupus"}
AUSPICE_MOONS = {
    "ragabash": "new",
    "theurge": "crescent",
    "philodox": "half",
    "galliard": "gibbous",
    "ahroun": "full",
}

_SPANISH_POOLS = zip(POOLS, ("Rabia", "Gnosis", "Voluntad"), strict=True)
NAMES = TraitNames(
    "ww",
    {
        "Fuerza de Voluntad": "willpower",
        "Fuerza de Voluntad actual": "current_willpower",
        "Esquiva": "dodge",
        "Fuerza de Voluntad permanente": "willpower",
        **{f"{name} permanente": pool for pool, name in _SPANISH_POOLS},
        **{f"Permanent {pool}": pool for pool in POOLS},
        "Primal-Urge": "primal_urge",
        "Instinto Primario": "primal_urge",
        "Armas C.C.": "melee",
        "Pelea con Armas": "melee",
        "Computers": "computer",
        "Craft": "crafts",
        "Rites": "rituals",
        "Ciencias": "science",
        "px": "xp",
        "xp": "xp",
    },
)
_FEMININE = {"homínida": "homid", "humana": "human"}


def terms(prefix: str, keys: Iterable[str]) -> Vocabulary[str]:
    """The words under `ww.<prefix>`: forms, breeds, moons."""
    names: list[tuple[Label, str]] = [(Phrase(f"ww.{prefix}.{key}"), key) for key in keys]
    known = {key for _, key in names}
    return Vocabulary(names + [(word, key) for word, key in _FEMININE.items() if key in known])
