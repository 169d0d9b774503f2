"""A sheet's weapons: reading one as it is typed, and describing it."""

from msgspec.structs import replace

from tirada.games.werewolf.rules.sheet import Harm, Weapon, sheet_of
from tirada.games.werewolf.rules.traits import ABILITIES, NAMES
from tirada.language import Label, Refusal, phrase
from tirada.table.characters import gear
from tirada.table.commands.characters.sheets import editable
from tirada.table.drafting.command import Access, command
from tirada.table.drafting.draft import Draft
from tirada.table.drafting.view import View
from tirada.table.rolls.reading.roll_options import DIFFICULTY
from tirada.table.syntax.words import Vocabulary, Words, keywords, spelling_of

_MOST_DICE = 30
_CLOSE = "melee", "brawl"
_STRENGTH = "fuerza|strength|fue|str"
_SAYS_SILVER = {"plata", "plateada", "plateado", "argentea", "argenteo", "silver", "silvered"}
TERMS = keywords(
    DIFFICULTY,
    "damage|daño",
    "bashing|contundente",
    "lethal|letal",
    "aggravated|agravado|agravada",
    "silver|plata|de plata",
    "not silver|sin plata|no plata|no silver",
    "automatic|automática|automático",
    "range|alcance",
    "accuracy|precisión",
    "natural",
)


@command("ww.weapon", "arma", "weapon", Access.FREE)
def weapon(draft: Draft, words: Words) -> None:
    owner = editable(draft, words)
    sheet = sheet_of(draft, owner)
    edited = gear.edit(
        draft, owner, sheet.weapons, words, TERMS, lambda name: read(draft, name, words), summary
    )
    draft.put(replace(sheet, weapons=edited.items))


def says_silver(name: str) -> bool:
    return not _SAYS_SILVER.isdisjoint(spelling_of(name))


def read(view: View, name: str, words: Words) -> Weapon:
    abilities = NAMES.vocabulary(view, ABILITIES)
    new = Weapon(name, "", view.number("rolls", "usual"), 0, Harm.LETHAL)
    given, bare_bonus = set(), ""
    for term in words.listing(Vocabulary(TERMS.names + abilities.names), "option"):
        if term == "dif":
            words.take(".")
            new = replace(new, difficulty=words.count(phrase("attempt.difficulty"), 2, 10))
        elif term == "damage":
            first, is_signed = words.at, words.is_at_change
            new = _with_damage(new, words)
            bare_bonus = words.since(first) if is_signed and not new.adds_strength else ""
        elif term in ("silver", "not silver"):
            new, term = replace(new, silver=term == "silver"), "silver"
        elif term == "range":
            new = replace(new, range=words.count(phrase("map.range"), 0, 99_999))
            words.take("m|metros|metres|meters")
        elif term == "accuracy":
            new = replace(new, accuracy=words.modifier(phrase("ww.sheet.accuracy"), _MOST_DICE))
        elif term == "natural":
            new = replace(new, natural=True)
        elif term == "automatic":
            new = replace(new, automatic=True)
        elif term in tuple(Harm):
            new, term = replace(new, harm=Harm(term)), "harm"
        else:
            new, term = replace(new, ability=term), "ability"
        if term in given:
            raise Refusal("attempt.repeated", text=words.text[: words.position].strip())
        given.add(term)
    if not new.ability:
        raise words.unknown(abilities, "trait")
    if "damage" not in given:
        raise Refusal("ww.sheet.weapon_needs_damage")
    if says_silver(name) and "silver" not in given:
        typed = words.text.strip()
        answers = (
            phrase(f"ww.sheet.{key}", text=typed.rstrip(","))
            for key in ("of_silver", "not_of_silver")
        )
        raise Refusal("ww.sheet.is_it_silver", name=name).offering(typed, *answers)
    if bare_bonus and new.ability not in _CLOSE:
        strong = phrase("ww.sheet.strength_and", bonus=bare_bonus)
        refusal = Refusal("ww.sheet.strength_or_not", bonus=bare_bonus, dice=abs(new.dice))
        raise refusal.offering(bare_bonus, strong, str(abs(new.dice)))
    return replace(new, adds_strength=True) if bare_bonus else new


def _with_damage(weapon: Weapon, words: Words) -> Weapon:
    """`4`, `Fuerza`, `Fuerza + 1`, `1 + Fuerza`, or a bare `+1`."""
    strong = words.take(_STRENGTH)
    bare = strong and words.peek() not in ("+", "-")
    dice = 0 if bare else words.modifier(phrase("sheet.damage"), _MOST_DICE)
    words.take("dados|dado|dice|die|d10")
    if not strong and words.take("+"):
        strong = words.choose(keywords(_STRENGTH), "trait") is not None
    return replace(weapon, dice=dice, adds_strength=strong)


def summary(view: View, weapon: Weapon) -> Label:
    """A weapon in one line."""
    damage = "ww.sheet.strength_damage" if weapon.adds_strength else "ww.sheet.fixed_damage"
    terms = (
        NAMES.label(view, weapon.ability),
        phrase("odds.mark", difficulty=weapon.difficulty),
        phrase(damage, dice=weapon.dice),
        weapon.harm.label,
        *([phrase("ww.sheet.silver")] if weapon.silver else []),
        *([phrase("ww.sheet.automatic")] if weapon.automatic else []),
        *([phrase("map.reaches", metres=weapon.range)] if weapon.range else []),
        *([phrase("ww.sheet.accurate", dice=weapon.accuracy)] if weapon.accuracy else []),
        *([phrase("ww.sheet.natural")] if weapon.natural else []),
    )
    return phrase("list.terms", terms=terms)
