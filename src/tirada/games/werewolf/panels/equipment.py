"""A sheet's weapons and armour, with their editors."""

from msgspec.structs import replace

from tirada.games.werewolf.play.armour import summary as armour_summary
from tirada.games.werewolf.play.weapons import says_silver, summary
from tirada.games.werewolf.rules.sheet import Armour, Harm, Sheet, Weapon
from tirada.games.werewolf.rules.traits import NAMES
from tirada.language import Label, phrase
from tirada.table.drafting.view import View
from tirada.table.model.layout import Block, Button, Buttons, Form, Group
from tirada.table.model.records import Character
from tirada.table.panels.fields import choice_field, folded, number_field, rare, toggle
from tirada.table.panels.fights.combat import gear, gear_form
from tirada.table.syntax.words import quoted

HARMS = [(harm.label, harm.value) for harm in Harm]


def weapons(view: View, owner: Character, sheet: Sheet, editable: bool) -> Group:
    start, blocks = f"/weapon {quoted(owner.name)}:", list[Block]()
    for place, weapon in enumerate(sheet.weapons):
        name, form = str(weapon.name), weapon_form(view, start, weapon) if editable else None
        removal = f"{start} remove {quoted(name)}"
        blocks.append(gear(f"weapon-{place}", name, summary(view, weapon), form, removal))
    if editable:
        blank = Weapon("", "melee", view.number("rolls", "usual"), 1, Harm.LETHAL, True)
        blocks.append(folded("sheet.new_weapon", weapon_form(view, start, blank)))
    return Group(
        "weapons", phrase("sheet.weapons"), tuple(blocks), str(len(sheet.weapons)), folded=True
    )


def weapon_form(view: View, start: str, weapon: Weapon) -> Form:
    keys = dict.fromkeys(("melee", "firearms", "brawl", "athletics", weapon.ability))
    abilities = [(NAMES.label(view, key), NAMES.typed(view, key)) for key in keys]
    bases = [(phrase("ww.sheet.plus_strength"), "strength +"), (phrase("ww.sheet.dice_alone"), "=")]
    silver = toggle(phrase("ww.sheet.silver"), " silver,", weapon.silver)
    if says_silver(str(weapon.name)):  # it was asked about when it was saved
        silver = replace(silver, empty=" not silver,")
    fields = (
        choice_field(
            phrase("ww.sheet.ability"), " {},", abilities, NAMES.typed(view, weapon.ability)
        ),
        number_field(phrase("attempt.difficulty"), " dif {},", weapon.difficulty),
        choice_field(
            phrase("sheet.damage"), " damage {}", bases, bases[not weapon.adds_strength][1]
        ),
        number_field(phrase("roll.dice"), " {},", weapon.dice, required=True),
        choice_field(phrase("ww.sheet.harm"), " {},", HARMS, weapon.harm),
        rare(number_field(phrase("map.range"), " range {},", weapon.range or None)),
        rare(number_field(phrase("ww.sheet.accuracy"), " accuracy {},", weapon.accuracy or None)),
        rare(toggle(phrase("ww.sheet.natural"), " natural,", weapon.natural)),
        silver,
        toggle(phrase("ww.sheet.automatic"), " automatic", weapon.automatic),
    )
    return gear_form(start, weapon.name, *fields)


def armour(view: View, owner: Character, sheet: Sheet, editable: bool) -> Group:
    start, blocks = f"/armor {quoted(owner.name)}:", list[Block]()
    for place, piece in enumerate(sheet.armour):
        name, form = quoted(piece.name), armour_form(start, piece) if editable else None
        text = armour_summary(view, piece)
        blocks.append(gear(f"armour-{place}", piece.name, text, form, f"{start} remove {name}"))
        if view.controls(owner):
            key, word = ("take_off", "not worn") if piece.worn else ("wear", "worn")
            label = phrase(f"ww.armour.{key}", item=piece.name)
            blocks.append(Buttons((Button(label, f"{start} {name}, {word}"),)))
    if editable:
        blocks.append(folded("ww.armour.new", armour_form(start, Armour("", 1))))
    soak = sum(each.soak for each in sheet.armour if each.worn)
    note = f"+{soak}" if soak else None
    return Group("armour", phrase("ww.armour.title"), tuple(blocks), note, folded=True)


def armour_form(start: str, piece: Armour) -> Form:
    return gear_form(
        start,
        piece.name,
        number_field(phrase("ww.fight.soak"), " soak {},", piece.soak, required=True),
        number_field(phrase("ww.armour.penalty"), " penalty {},", piece.penalty),
        *(
            rare(number_field(_against(harm), f" {harm} {{}},", piece.against.get(harm)))
            for harm in Harm
        ),
        replace(toggle(phrase("ww.armour.worn"), " worn", piece.worn), empty=" not worn"),
    )


def _against(harm: Harm) -> Label:
    return phrase("ww.armour.soak_against", harm=harm.label)
