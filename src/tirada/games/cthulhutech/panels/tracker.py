"""The tracker's rows and buttons in a CthulhuTech fight."""

from tirada.dice.result import Roll
from tirada.games.cthulhutech.panels.horror import shift_buttons
from tirada.games.cthulhutech.panels.sheet_layout import damage_track
from tirada.games.cthulhutech.play import advice
from tirada.games.cthulhutech.play.exchanges import Blow
from tirada.games.cthulhutech.play.framewerk import effort_fields
from tirada.games.cthulhutech.rules import blows, stance
from tirada.games.cthulhutech.rules.bodies import RANGES, Person, Weapon, body_of, mech_of, sheet_of
from tirada.games.cthulhutech.rules.traits import NAMES
from tirada.language import Label, phrase
from tirada.table.drafting.view import View, acting
from tirada.table.model.layout import Block, Blocks, Button, Buttons, Field, Group, Text, Tone
from tirada.table.model.records import Character, Turns
from tirada.table.panels.fields import choice_field, modifier_field, number_field, rare, toggle
from tirada.table.panels.fights.combat import (
    attack_form,
    declare_buttons,
    defence_form,
    overrule_form,
    owes_answer,
    turn_buttons,
)
from tirada.table.syntax.words import quoted


def status(view: View, character: Character) -> Blocks:
    blocks: list[Block] = []
    mech = mech_of(view, character)
    if mech:
        blocks += damage_track(view, mech, view.need(Character, mech.id).name)
    sheet = sheet_of(view, character)
    if isinstance(sheet, Person) and (sheet.damage or not mech):
        blocks += damage_track(view, sheet, phrase("ct.mech.pilot" if mech else "sheet.damage"))
    if stance.can_act(view, character):
        left, declared = stance.actions_left(view, character), stance.declared(view, character)
        blocks.append(Text(phrase("fight.actions_left", left=left, declared=declared), Tone.QUIET))
    return tuple(blocks)


def declaration(view: View, character: Character) -> Blocks:
    most = stance.most_actions(view, character)
    if most == 1 or stance.stance_of(view, character).fixed:
        return ()
    penalties = {count: stance.penalty(view, count) for count in range(1, most + 1)}
    labels: dict[int, Label] = {
        count: phrase("ct.fight.declare", actions=count, penalty=penalty) if penalty else str(count)
        for count, penalty in penalties.items()
    }
    return (declare_buttons(character, labels, stance.declared(view, character)),)


def actions(view: View, character: Character) -> Blocks:
    if not stance.can_act(view, character):
        return ()
    blow, turns = view.here(Blow), view.need(Turns, view.scene.id)
    held_up = blow and (blow.reason, blow.awaited) != ("drama", character.id)
    if held_up or turns.current != character.id or not stance.actions_left(view, character):
        return declaration(view, character)
    shift = shift_buttons(view, character, view.need(Person, character.id))
    buttons = Buttons((*shift, *turn_buttons(character)))
    return (*declaration(view, character), *attack(view, character), buttons)


def attack(view: View, character: Character) -> Blocks:
    weapons = blows.working(body_of(view, character))
    names = [
        (each.name, quoted(each.name) if isinstance(each.name, str) else "unarmed")
        for each in weapons
    ]
    options = (
        *_range_fields(weapons),
        rare(modifier_field()),
        toggle(phrase("ct.tag.surprise"), " surprise"),
        *effort_fields(),
    )
    return attack_form(view, character, names, options)


def _range_fields(weapons: list[Weapon]) -> list[Field]:
    """Only those that one of the weapons can use."""
    ranged = [each for each in weapons if not each.is_close]
    if not ranged:
        return []
    bands: list[tuple[Label, Label]] = [(phrase("ct.range.usual"), "")]
    bands += [(phrase(f"ct.range.{each}"), each) for each in RANGES]
    fields = [choice_field(phrase("ct.part.range"), " range {}", bands)]
    if any(each.ranges for each in ranged):
        fields.append(rare(number_field(phrase("ct.fight.metres"), " range {} m")))
    return fields


def prompt(view: View) -> Blocks:
    blow = view.here(Blow)
    if blow is None:
        return ()
    awaited = view.need(Character, blow.awaited)
    blocks = (_defence_prompt if blow.reason == "defence" else _drama_prompt)(view, blow, awaited)
    return (*blocks, overrule_form()) if view.member.is_gm else blocks


def _defence_prompt(view: View, blow: Blow, defender: Character) -> Blocks:
    hindrances = _hindrances(view, view.need(Character, blow.attacker))
    if not view.controls(defender):
        return (Buttons(tuple(hindrances)),) if hindrances else ()
    return (
        *(declaration(view, defender) if owes_answer(view) else ()),
        Buttons((*_defences(view, blow, defender), *hindrances)),
        _defence_options(view, blow, defender),
    )


def _drama_prompt(view: View, blow: Blow, loser: Character) -> Blocks:
    roll, target = _shortfall(blow, loser)
    is_worth_it = advice.could_be_saved(roll, target)
    buttons = advice.drama_buttons(view, loser, is_worth_it) if view.sees(loser) else []
    if view.controls(loser):
        tone = Tone.PLAIN if is_worth_it else Tone.STRONG
        buttons.append(Button(phrase("ct.fight.accept"), acting(loser, "/accept"), tone))
    return (Buttons(tuple(buttons)), *advice.advice(roll, target)) if buttons else ()


def _defences(view: View, blow: Blow, defender: Character) -> list[Button]:
    best = blows.best_defence(view, defender, blow.aim.weapon)
    buttons = [
        Button(
            NAMES.label(view, skill),
            acting(defender, f"/defend {NAMES.typed(view, skill)}"),
            Tone.STRONG if skill == best else Tone.PLAIN,
        )
        for skill in blows.defences(blow.aim.weapon)
    ]
    return [*buttons, Button(phrase("fight.no_defence"), acting(defender, "/defend no"))]


def _defence_options(view: View, blow: Blow, defender: Character) -> Group:
    weapon = blow.aim.weapon
    skills = [(NAMES.label(view, key), NAMES.typed(view, key)) for key in blows.defences(weapon)]
    best = NAMES.typed(view, blows.best_defence(view, defender, weapon))
    skill = choice_field(phrase("ct.weapon.skill"), " {}", skills, best)
    return defence_form(defender, skill, modifier_field(), *effort_fields())


def _hindrances(view: View, attacker: Character) -> list[Button]:
    if attacker.owner or not view.sees(attacker):
        return []
    line = f"/drama against {quoted(attacker.name)}"
    return [
        Button(phrase("ct.drama.button.against", name=attacker.name), acting(each, line))
        for each in view.own_characters()
        if view.need(Person, each.id).drama
    ]


def _shortfall(blow: Blow, loser: Character) -> tuple[Roll, float]:
    """The loser's roll, and the total that it needs. Both totals are on the card."""
    attack = blow.card.steps[0].roll
    defence = None if blow.defence_step is None else blow.card.steps[blow.defence_step].roll
    if defence and loser.id == blow.defender:
        return defence, attack.total
    if attack.difficulty is not None:
        return attack, attack.difficulty
    return attack, advice.standing((defence.total, defence.outcome)) + 1 if defence else 1
