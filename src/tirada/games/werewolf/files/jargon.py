"""The words of Werewolf's sheets as players write them."""

from tirada.games.werewolf.rules.traits import POOLS
from tirada.table.system.sheet_io import Jargon

_SHORT_FORMS = {
    "strength": "Str Fue Fuer Fza Frz",
    "dexterity": "Dex Des Dest",
    "stamina": "Sta Stam Res Resist",
    "charisma": "Cha Car",
    "manipulation": "Man Manip",
    "appearance": "App Apa Apar",
    "perception": "Per Perc Percep",
    "intelligence": "Int Intel",
    "wits": "Wit Ast",
    "xp": "Exp",
}
_POOL_NAMES = {
    "rage": ("Rabia", "Rage", "Rab"),
    "gnosis": ("Gnosis", "Gno"),
    "willpower": (
        *("Voluntad", "Fuerza de Voluntad", "F. de Voluntad", "F. Voluntad", "Fza. de Voluntad"),
        *("FdV", "FV", "Vol", "Willpower", "Will", "WP"),
    ),
}
_POOL_SIDES = {
    "": ("", "permanente", "permanent", "perm", "máxima", "max"),
    "current_": ("actual", "temporal", "current", "temporary", "temp"),
}
ALIASES = [
    *((short, key) for key, forms in _SHORT_FORMS.items() for short in forms.split()),
    ("Raza Pura", "pure_breed"),
    ("Parientes", "kinfolk"),
    ("Honour", "honor"),
    *((name, "xp") for name in ("Puntos de experiencia", "Experience points")),
    *(
        (alias, prefix + pool)
        for pool, names in _POOL_NAMES.items()
        for name in names
        for prefix, sides in _POOL_SIDES.items()
        for side in sides
        for alias in (f"{name} {side}", f"{side} {name}")
    ),
]

_UNKEPT = """
    Gloria, Glory, Honor, Honour, Sabiduría, Wisdom, Renombre, Renown, Rango, Rank, Salud, Health,
    Manada, Pack, Nombre de la manada, Pack name, Tótem, Totem, Tótem de la manada, Pack totem,
    Nombre garou, Deed name, Naturaleza, Nature, Conducta, Demeanor, Campo, Camp,
    Trasfondos, Backgrounds, Aliados, Allies, Ancestros, Ancestors, Contactos, Contacts,
    Fetiche, Fetiches, Fetish, Fetishes, Parentela, Kinfolk, Mentor, Recursos, Resources,
    Raza Pura, Pura Raza, Pure Breed, Don, Dones, Gift, Gifts, Rito, Ritos, Rite, Rites,
    Breed Gift, Breed Gifts, Auspice Gift, Auspice Gifts, Tribe Gift, Tribe Gifts, Tribal Gifts,
    Dones de raza, Dones de auspicio, Dones de tribu, Breed form, Forma natal, Forma de raza,
    Tribe totem, Tribe weakness, Méritos, Merits, Defectos, Flaws
"""
_LISTS = {
    "gift": """Don, Dones, Gift, Gifts, Dones de raza, Dones de auspicio, Dones de tribu,
        Breed Gift, Breed Gifts, Auspice Gift, Auspice Gifts, Tribe Gift, Tribe Gifts, Tribal Gifts
    """,
    "rite": "Rito, Ritos, Rite, Rites",
    "fetish": "Fetiche, Fetiches, Fetish, Fetishes, Amuleto, Amuletos, Talen, Talens",
    "merit": "Mérito, Méritos, Merit, Merits",
    "flaw": "Defecto, Defectos, Flaw, Flaws",
}

JARGON = Jargon(
    titles=("Hombre Lobo", "Werewolf"),
    unkept=tuple(_UNKEPT.split(",")),
    of_gear="gnosis",
    gear=(
        *("fetiche", "fetiches", "fetish", "fetishes", "talen", "talens", "amuleto", "amuletos"),
        *("objeto", "item", "klaive", "nivel", "level"),
    ),
    costs=POOLS,
    levels={"cliath": 1, "fostern": 2, "adren": 3, "athro": 4},  # “elder” is too common a word
    lists={name.strip(): kind for kind, names in _LISTS.items() for name in names.split(",")},
    noted=(
        *("Naturaleza", "Nature", "Conducta", "Demeanor", "Demeanour", "Campo", "Camp", "Manada"),
        *("Pack", "Nombre de la manada", "Pack name", "Tótem de la manada", "Pack totem"),
        *("Nombre garou", "Deed name", "Tribe totem", "Tribe weakness"),
    ),
)
