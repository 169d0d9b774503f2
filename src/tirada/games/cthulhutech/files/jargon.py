"""The words of CthulhuTech's sheets as players write them."""

from tirada.games.cthulhutech.rules.traits import RANKS
from tirada.table.syntax.words import spellings
from tirada.table.system.sheet_io import Jargon

_OTHER_NAMES = {
    "agility": ("Agi", "Agil"),
    "intellect": ("Int",),
    "perception": ("Per", "Perc"),
    "presence": ("Pre", "Pres"),
    "strength": ("Str", "Fue", "Fza"),
    "tenacity": ("Ten",),
    "reflex": ("Ref",),
    "vitality": ("Vit", "Puntos de vitalidad", "Vitality points"),
    "integrity": ("Puntos de integridad", "Integrity points"),
    "drama": ("Drama Points", "Drama pts", "Puntos de Drama", "Puntos Drama", "Ptos. de Drama"),
    "xp": ("Exp", "Puntos de experiencia", "Experience points"),
}
ALIASES = [(name, key) for key, names in _OTHER_NAMES.items() for name in names]

_LEVELS = {name.lower(): at for at, rank in enumerate(RANKS, 1) for name in spellings(rank)}
_LISTS = {
    "spell": ("Hechizo", "Hechizos", "Conjuro", "Conjuros", "Rituales", "Spell", "Spells"),
    "psychic": ("Poderes parapsíquicos", "Para-psychic powers"),
    "asset": ("Ventaja", "Ventajas", "Asset", "Assets"),
    "drawback": ("Desventaja", "Desventajas", "Drawback", "Drawbacks"),
}

JARGON = Jargon(
    titles=("CthulhuTech",),
    unkept=(
        *("Raza", "Race", "Profesión", "Profession", "Virtud", "Virtue", "Defecto", "Flaw"),
        *("Cualidades", "Qualities", "Movimiento"),
        *("Movement", "Assets", "Desventajas", "Drawbacks"),
    ),
    of_gear="damage",
    lists={name: kind for kind, names in _LISTS.items() for name in names},
    # A character's Virtue and Flaw are words for how it behaves, and no drawback.
    noted=("Raza", "Race", "Profesión", "Profession", "Virtud", "Virtue", "Defecto", "Flaw"),
    levels=_LEVELS
    | {"novata": 2, "novicio": 2, "novicia": 2, "adepta": 3, "experta": 4, "maestra": 5},
)
