"""Weapons and systems on a sheet, with their editors."""

from tirada.games.cthulhutech.play.equipment import SYSTEM_MODIFIERS, summary
from tirada.games.cthulhutech.rules.bodies import (
    WOUNDED,
    Level,
    Mech,
    Person,
    Scale,
    System,
    Weapon,
)
from tirada.games.cthulhutech.rules.traits import NAMES
from tirada.language import Label, phrase
from tirada.table.drafting.view import View, acting
from tirada.table.model.layout import Block, Blocks, Button, Buttons, Field, Form, Group
from tirada.table.model.records import Character
from tirada.table.panels.fields import choice_field, folded, number_field, toggle
from tirada.table.panels.fights.combat import gear, gear_form
from tirada.table.syntax.words import quoted

_SKILLS = ("marksman", "support_weapons", "thrown_weapons", "armed_fighting", "fighting")


def weapons(view: View, owner: Character, body: Person | Mech, editable: bool) -> Group:
    start = f"/weapon {quoted(owner.name)}:"
    blocks: list[Block] = []
    for place, weapon in enumerate(body.weapons):
        form = weapon_form(view, start, body, weapon) if editable else None
        blocks.append(_item(view, f"weapon-{place}", weapon, form, start))
    if editable:
        scale = Scale.INTEGRITY if isinstance(body, Mech) else Scale.VITALITY
        blank = Weapon("", "marksman", 1, "projectile", scale)
        blocks.append(folded("sheet.new_weapon", weapon_form(view, start, body, blank)))
    return Group(
        "weapons", phrase("sheet.weapons"), tuple(blocks), str(len(body.weapons)), folded=True
    )


def systems(view: View, owner: Character, mech: Mech, editable: bool) -> Group:
    start = f"/system {quoted(owner.name)}:"
    blocks: list[Block] = []
    for place, system in enumerate(mech.systems):
        form = _system_form(start, system) if editable else None
        blocks.append(_item(view, f"system-{place}", system, form, start))
    if editable:
        blocks.append(folded("ct.system.new", _system_form(start, System("", {}))))
    return Group(
        "systems", phrase("ct.system.title"), tuple(blocks), str(len(mech.systems)), folded=True
    )


def repairs(view: View, machine: Character, mech: Mech) -> Blocks:
    """A player's character tests Technician, and the GM simply switches a part back on."""
    buttons = []
    for part in mech.down:
        what = f"{quoted(machine.name)}: {quoted(part)}"
        if view.member.is_gm:
            buttons.append(Button(part, f"/heal {what}"))
        for character in view.own_characters()[:1]:
            buttons.append(Button(part, acting(character, f"/repair {what}")))
    return (Buttons(tuple(buttons), phrase("ct.repair.name")),) if buttons else ()


def _item(view: View, key: str, part: Weapon | System, form: Form | None, start: str) -> Group:
    name = str(part.name)
    return gear(key, name, summary(view, part), form, f"{start} remove {quoted(name)}")


def _code_field(code: Level | None) -> Field:
    choices: list[tuple[Label, Label]] = [(phrase("ct.weapon.no_code"), "")]
    choices += [(level.label, level.value) for level in WOUNDED]
    return choice_field(phrase("ct.weapon.code_field"), " code {},", choices, code or "")


def weapon_form(view: View, start: str, body: Person | Mech, weapon: Weapon) -> Form:
    skills = [
        (NAMES.label(view, key), NAMES.typed(view, key))
        for key in dict.fromkeys((*_SKILLS, weapon.skill))
    ]
    impacts = [(phrase(f"ct.weapon.{each}"), each) for each in ("projectile", "trauma")]
    scales = [(phrase(f"ct.weapon.{each}"), each.value) for each in Scale]
    fields = [
        choice_field(phrase("ct.weapon.skill"), " {},", skills, NAMES.typed(view, weapon.skill)),
        number_field(phrase("ct.weapon.dice_field"), " damage {},", weapon.dice),
        choice_field(phrase("ct.weapon.impact"), " {},", impacts, weapon.impact),
        choice_field(phrase("ct.weapon.scale"), " {},", scales, weapon.scale),
        Field(phrase("ct.weapon.ranges"), " ranges {},", value="/".join(map(str, weapon.ranges))),
    ]
    if isinstance(body, Mech):
        fields.append(_code_field(weapon.code))
    elif body.form or weapon.of_form:
        fields.append(toggle(phrase("ct.form.weapon"), " form", weapon.of_form))
    return gear_form(start, weapon.name, *fields)


def _system_form(start: str, system: System) -> Form:
    modifiers = (
        number_field(
            phrase(f"ct.trait.{key}"), f" {key.replace('_', ' ')} {{}},", system.modifiers.get(key)
        )
        for key in SYSTEM_MODIFIERS
    )
    return gear_form(start, system.name, *modifiers, _code_field(system.code))
