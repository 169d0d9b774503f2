"""Health levels: wounds, healing, and what happens past Incapacitated."""

from msgspec.structs import replace

from tirada.games.werewolf.rules import pools
from tirada.games.werewolf.rules.sheet import Harm, Sheet, Weapon, condition, sheet_of
from tirada.language import phrase
from tirada.table.cards.attempt import Attempt, Pool
from tirada.table.cards.effects import (
    RollKind,
)
from tirada.table.cards.exchange import Result
from tirada.table.cards.roll_card import Side
from tirada.table.drafting.draft import Draft
from tirada.table.drafting.view import View
from tirada.table.model.layout import Tone
from tirada.table.model.records import Character

REGENERATED = Harm.LETHAL, Harm.BASHING
"""What heals, in the order that it does."""
ANY = (*REGENERATED, Harm.AGGRAVATED)


def effect_on(sheet: Sheet, weapon: Weapon) -> tuple[Harm, bool]:
    """The kind of damage that the weapon does to this target, and whether it can soak it."""
    if sheet.is_spirit:
        return weapon.harm, sheet.soaks is None or weapon.harm in sheet.soaks
    if weapon.silver and sheet.breed and not sheet.is_as_born:
        return Harm.AGGRAVATED, False
    if sheet.soaks is not None:
        return weapon.harm, weapon.harm in sheet.soaks
    if sheet.breed is None:
        return weapon.harm, weapon.harm is Harm.BASHING
    return weapon.harm, weapon.harm is not Harm.AGGRAVATED or not sheet.in_breed_form


def soak(view: View, character: Character, weapon: Weapon) -> pools.Setup | None:
    """None when it has nothing to soak that weapon with. Armour works where Stamina does not."""
    pool = Pool(sheet_of(view, character).rolls("stamina"))
    harm, can_soak = effect_on(sheet_of(view, character), weapon)
    setup = pools.set_up(view, character, Attempt(pool, purpose=(harm,)), RollKind.SOAK)
    if not can_soak:
        worn = [each.label for each in sheet_of(view, character).armour]
        setup = replace(setup, parts=tuple(each for each in setup.parts if each.label in worn))
    return setup if pools.size(setup.parts) > 0 else None


def take(
    draft: Draft, character: Character, levels: int, weapon: Weapon, soakable: bool = True
) -> tuple[list[Side], list[Result]]:
    """Soak what it can of those levels, and suffer the rest."""
    steps = []
    if levels and soakable and (setup := soak(draft, character, weapon)):
        roll = pools.throw(draft, setup)
        steps.append(Side(draft.who(character), roll, phrase("ww.fight.soak"), setup.tags))
        levels = max(0, levels - roll.total)
    rally, results = wound(
        draft, character, levels, effect_on(sheet_of(draft, character), weapon)[0]
    )
    return steps + rally, results


def wound(
    draft: Draft, character: Character, levels: int, harm: Harm
) -> tuple[list[Side], list[Result]]:
    """Apply damage. Gives the Rage roll that it may have forced, and what came of it all."""
    if not levels:
        return [], [Result(phrase("fight.unharmed", name=character.name))]
    sheet = sheet_of(draft, character)
    wounds = dict.fromkeys(Harm, 0) | sheet.wounds
    fitting = max(0, min(levels, sheet.capacity - sheet.damage))
    wounds[harm] += fitting
    turned = min(levels - fitting, wounds[Harm.BASHING]) if harm is Harm.BASHING else 0
    wounds[Harm.BASHING] -= turned
    wounds[Harm.LETHAL] += turned
    sheet = draft.put(replace(sheet, wounds=wounds, rested=0))
    taken = phrase(
        "ww.health.taken",
        name=character.name,
        levels=levels,
        harm=harm.label,
        level=condition(sheet),
    )
    results = [Result(taken, Tone.BAD)]
    if sheet.is_spirit and sheet.is_down:
        results.append(Result(phrase("ww.health.dispersed", name=character.name), Tone.BAD))
    if levels == fitting + turned or sheet.dead or sheet.is_spirit:
        return [], results
    steps = _rally(draft, character)
    if steps and (healed := steps[0].roll.total):
        rallied = Result(phrase("ww.health.rallied", name=character.name), Tone.GOOD)
        return steps, [*results, rallied, *heal(draft, character, healed, ANY)]
    sheet = sheet_of(draft, character)
    draft.put(
        replace(sheet, dying=True) if character.owner else replace(sheet, dead=True, frenzy=0)
    )
    key = "ww.health.dying" if character.owner else "ww.health.died"
    return steps, [*results, Result(phrase(key, name=character.name), Tone.BAD)]


def _rally(draft: Draft, character: Character) -> list[Side]:
    sheet = sheet_of(draft, character)
    if sheet.breed is None or not sheet.base("rage") or sheet.rallied_in == draft.scene.id:
        return []
    draft.put(replace(sheet, rallied_in=draft.scene.id))
    attempt = Attempt(Pool(("rage",)), difficulty=draft.number("rolls", "rally"))
    roll = pools.throw(draft, pools.set_up(draft, character, attempt))
    return [Side(draft.who(character), roll, phrase("ww.health.rally"))]


def heal(draft: Draft, character: Character, levels: int, kinds: tuple[Harm, ...]) -> list[Result]:
    sheet = sheet_of(draft, character)
    wounds, left = dict(sheet.wounds), levels
    for harm in kinds:
        mended = min(left, wounds.get(harm, 0))
        wounds[harm], left = wounds.get(harm, 0) - mended, left - mended
    if left == levels:
        return []
    sheet = draft.put(replace(sheet, wounds=wounds, dead=False, dying=False))
    text = phrase(
        "ww.health.healed", name=character.name, levels=levels - left, level=condition(sheet)
    )
    return [Result(text, Tone.GOOD)]


def why_not_regenerate(sheet: Sheet) -> str | None:
    """The key of the refusal, if it cannot."""
    if sheet.breed is None:
        return "ww.sheet.not_garou"
    if sheet.dead or sheet.dying:
        return "ww.health.too_late"
    if sheet.is_as_born:
        return "ww.health.breed_form"
    if not any(sheet.wounds.get(harm) for harm in REGENERATED):
        return "ww.health.nothing_to_regenerate"
    return None
