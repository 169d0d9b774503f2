"""Reading what is typed for a sheet, and the commands that change one directly."""

from msgspec.structs import replace

from tirada.games.werewolf.sheet import LEVELS, Harm, Sheet, Weapon, sheet_of
from tirada.games.werewolf.traits import (
    ABILITIES,
    ATTRIBUTES,
    AUSPICE_MOONS,
    BREED_FORMS,
    FORMS,
    HIGHEST_POOL,
    NAMES,
    POOLS,
    ROLLED,
    terms,
)
from tirada.language import Label, Refusal, phrase
from tirada.table import gear, turns
from tirada.table.command import Access, command
from tirada.table.commands.characters import editable
from tirada.table.draft import Draft
from tirada.table.players import players_or_named
from tirada.table.roll_options import DIFFICULTY
from tirada.table.skills import add_skill
from tirada.table.view import View
from tirada.table.words import LONGEST_NAME, Vocabulary, Words, keywords

FIELDS = (
    *ROLLED,
    *(f"current_{pool}" for pool in POOLS),
    *("breed", "auspice", "tribe", "form", "soak", "specialty", "xp"),
    *(f"{harm}_damage" for harm in Harm),
)
_WEAPON_TERMS = keywords(
    DIFFICULTY,
    "damage|daño",
    "bashing|contundente",
    "lethal|letal",
    "aggravated|agravado|agravada",
    "silver|plata|de plata",
    "automatic|automática|automático",
)


def harm_names() -> Vocabulary[Harm]:
    names: list[tuple[Label, Harm]] = [(harm.label, harm) for harm in Harm]
    plurals = {"contundentes": Harm.BASHING, "letales": Harm.LETHAL, "agravados": Harm.AGGRAVATED}
    return Vocabulary([*names, *plurals.items()])


def edit(draft: Draft, sheet: Sheet, words: Words) -> list[Label]:
    changes: list[Label] = []
    for key in words.listing(NAMES.vocabulary(draft, FIELDS), "trait"):
        name = NAMES.label(draft, key)
        if (key == "xp" or key.endswith("_damage")) and not draft.member.is_gm:
            raise Refusal("sheet.gm_sets", name=name)
        sheet, value = _set(draft, sheet, key, name, words)
        changes.append(phrase("sheet.value", name=name, value=value))
    if sheet.breed is None and sheet.form != "homid":
        raise Refusal("ww.sheet.form_needs_breed")
    draft.put(sheet)
    return changes


def _set(
    view: View, sheet: Sheet, key: str, name: Label, words: Words
) -> tuple[Sheet, Label | int]:
    if key == "breed":
        breed = words.choose(terms("breed", (*BREED_FORMS, "human")), "breed")
        if breed != (sheet.breed or "human"):
            born = BREED_FORMS.get(breed)
            sheet = replace(sheet, breed=breed if born else None, form=born or "homid")
        return sheet, phrase(f"ww.breed.{breed}")
    if key in ("auspice", "form"):
        choice = words.choose(terms(key, AUSPICE_MOONS if key == "auspice" else FORMS), key)
        if key == "form" and not view.member.is_gm:
            raise Refusal("ww.sheet.shift_instead")
        return replace(sheet, **{key: choice}), phrase(f"ww.{key}.{choice}")
    if key == "tribe":
        tribe = _free_text(words)
        return replace(sheet, tribe=tribe), tribe
    if key == "specialty":
        trait = words.choose(NAMES.vocabulary(view, (*ATTRIBUTES, *ABILITIES)), "trait")
        words.take(":")
        text = _free_text(words)
        specialties = {
            each: what for each, what in {**sheet.specialties, trait: text}.items() if what
        }
        change = phrase("sheet.value", name=NAMES.label(view, trait), value=text)
        return replace(sheet, specialties=specialties), change
    if key == "soak":
        return _soak(sheet, words)
    return _set_number(view, sheet, key, name, words)


def _set_number(view: View, sheet: Sheet, key: str, name: Label, words: Words) -> tuple[Sheet, int]:
    if key == "xp":
        value = words.number(name, 0, 99_999)
        return replace(sheet, xp=value), value
    if key in FIELDS and key.endswith("_damage"):
        harm = Harm(key.removesuffix("_damage"))
        value = words.number(name, 0, len(LEVELS) - sheet.damage + sheet.wounds.get(harm, 0))
        sheet = replace(sheet, wounds={**sheet.wounds, harm: value})
        return (
            sheet if sheet.damage == len(LEVELS) else replace(sheet, dead=False, dying=False)
        ), value
    if (pool := key.removeprefix("current_")) != key and pool in POOLS:
        value = words.number(name, 0, most_of(sheet, pool))
        return replace(sheet, current={**sheet.current, pool: value}), value
    if key in POOLS:
        # The current value moves with the permanent one, so what was spent stays spent.
        value = words.number(name, 0, HIGHEST_POOL)
        left = max(0, min(HIGHEST_POOL, sheet.current.get(key, 0) + value - sheet.base(key)))
        sheet = replace(sheet, current={**sheet.current, key: left})
    else:
        value = words.number(name, int(key in ATTRIBUTES), view.number("limits", "trait"))
    return replace(sheet, traits={**sheet.traits, key: value}), value


def most_of(sheet: Sheet, pool: str) -> int:
    """Only Rage can rise above its permanent value."""
    return HIGHEST_POOL if pool == "rage" else sheet.base(pool)


def _free_text(words: Words) -> str:
    text = words.until(",", ";")
    if len(text) > LONGEST_NAME:
        raise Refusal("name.too_long", limit=LONGEST_NAME)
    return text


def _soak(sheet: Sheet, words: Words) -> tuple[Sheet, Label]:
    if words.take("normal|usual"):
        return replace(sheet, soaks=None), phrase("ww.sheet.soak_usual")
    if words.take("nada|nothing"):
        return replace(sheet, soaks=()), phrase("ww.sheet.soak_nothing")
    kinds = list(Harm) if words.take("todo|all") else [words.choose(harm_names(), "harm")]
    while words.take("+|y|and") or words.sees(harm_names()):
        kinds.append(words.choose(harm_names(), "harm"))
    soaks = tuple(harm for harm in Harm if harm in kinds)
    return replace(sheet, soaks=soaks), phrase(
        "list.terms", terms=tuple(harm.label for harm in soaks)
    )


@command("ww.weapon", "arma", "weapon", Access.FREE)
def weapon(draft: Draft, words: Words) -> None:
    owner = editable(draft, words)
    sheet = sheet_of(draft, owner)
    weapons = gear.edit(
        draft, owner, sheet.weapons, words, lambda name: _weapon(draft, name, words), summary
    )
    draft.put(replace(sheet, weapons=weapons))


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
    )
    return phrase("list.terms", terms=terms)


def _weapon(view: View, name: str, words: Words) -> Weapon:
    ability = words.choose(NAMES.vocabulary(view, ABILITIES), "trait")
    new, has_damage = Weapon(name, ability, view.number("rolls", "usual"), 0, Harm.LETHAL), False
    for term in words.listing(_WEAPON_TERMS, "option"):
        if term == "dif":
            new = replace(new, difficulty=words.number(phrase("attempt.difficulty"), 2, 10))
        elif term == "damage":
            strong, has_damage = words.take("fuerza|strength"), True
            bare = strong and words.peek() not in ("+", "-")
            dice = 0 if bare else words.modifier(phrase("sheet.damage"), 30)
            new = replace(new, dice=dice, adds_strength=strong)
        elif term in ("silver", "automatic"):
            new = replace(new, **{term: True})
        else:
            new = replace(new, harm=Harm(term))
    if not has_damage:
        raise Refusal("ww.sheet.weapon_needs_damage")
    return new


@command("ww.restore", "recuperar", "restore", Access.GM)
def restore(draft: Draft, words: Words) -> None:
    """`NAMES: [POOL] [N]`: Willpower unless another is named, and all of it unless N is given."""
    characters = players_or_named(draft, words)
    pool = words.match(NAMES.vocabulary(draft, POOLS, added=False)) or "willpower"
    name = phrase(f"ww.trait.{pool}")
    points = None if words.done else words.number(name, 1, HIGHEST_POOL)
    for character in characters:
        sheet = sheet_of(draft, character)
        left = sheet.current.get(pool, 0)
        value = (
            max(left, sheet.base(pool))
            if points is None
            else min(left + points, most_of(sheet, pool))
        )
        draft.put(replace(sheet, current={**sheet.current, pool: value}))
        draft.confide(character, "ww.pool.restored", pool=name, points=value - left, value=value)


@command("ww.death", "muerte", "death", Access.GM)
def death(draft: Draft, words: Words) -> None:
    character = draft.named(words)
    words.take(":")
    sheet, dies = sheet_of(draft, character), words.switch()
    if not sheet.dying:
        raise Refusal("ww.health.not_dying", name=character.name)
    draft.put(replace(sheet, dying=False, dead=dies, frenzy=0))
    draft.tell("ww.health.died" if dies else "ww.health.spared", name=character)
    turns.pass_if_spent(draft)


@command("ww.skill", "habilidad", "skill", Access.GM)
def skill(draft: Draft, words: Words) -> None:
    add_skill(draft, NAMES.vocabulary(draft, FIELDS), words.until(), None)


COMMANDS = (weapon, restore, death, skill)
