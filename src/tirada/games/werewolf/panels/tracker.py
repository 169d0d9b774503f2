"""The tracker's rows and buttons in a Werewolf fight."""

from tirada.games.werewolf.panels import manoeuvres, world
from tirada.games.werewolf.panels.sheet_layout import (
    body_buttons,
    fate_buttons,
    health_track,
    pool_dots,
)
from tirada.games.werewolf.play import exchanges
from tirada.games.werewolf.play.attacks import arsenal
from tirada.games.werewolf.play.exchanges import Strike
from tirada.games.werewolf.play.small_actions import PACES
from tirada.games.werewolf.play.storyteller import effort_fields
from tirada.games.werewolf.rules import stance
from tirada.games.werewolf.rules.sheet import Weapon, sheet_of
from tirada.language import Label, Language, phrase, say
from tirada.table.cards.fight import fighters
from tirada.table.drafting.view import View, acting
from tirada.table.model.layout import Block, Blocks, Button, Buttons, Field, Form, Tags, Text, Tone
from tirada.table.model.records import Character, Turns
from tirada.table.panels.builder import difficulty_field
from tirada.table.panels.fields import choice_field, folded, modifier_field, rare
from tirada.table.panels.fights.combat import (
    attack_form,
    declare_buttons,
    defence_form,
    overrule_form,
    owes_answer,
    turn_buttons,
)
from tirada.table.syntax.words import quoted
from tirada.table.system.game import combat_of

_MOST_OFFERED = 4


def typed(weapon: Weapon) -> str:
    return quoted(say(weapon.name, Language.ENGLISH))


def status(view: View, character: Character) -> Blocks:
    sheet, held = sheet_of(view, character), stance.stance_of(view, character)
    tags = [Text(phrase(f"ww.form.{sheet.form}"))] if sheet.breed else []
    flags = (
        ("ww.act.prone", held.prone),
        ("ww.act.waiting", held.passed),
        ("ww.frenzy.name", sheet.frenzy),
        ("ww.side.crossing", held.crossing),
    )
    tags += [Text(phrase(key), Tone.BAD) for key, on in flags if on]
    tags += world.side_tags(sheet)
    blocks: list[Block] = [health_track(view, sheet), *pool_dots(view, sheet, None)]
    if tags:
        blocks.append(Tags(tuple(tags)))
    if not sheet.is_down:
        left = phrase("fight.actions_left", left=held.left, declared=held.used + held.left)
        blocks.append(Text(left, Tone.QUIET))
    return tuple(blocks)


def more_actions(view: View, character: Character) -> list[Block]:
    held, blocks = stance.stance_of(view, character), list[Block]()
    if not (held.used or sheet_of(view, character).frenzy):
        labels: dict[int, Label] = {count: str(count) for count in range(1, _MOST_OFFERED + 1)}
        blocks.append(declare_buttons(character, labels, held.declared))
    if stance.could_buy(view, character):
        blocks.append(
            Buttons((Button(phrase("ww.pool.buy_action"), acting(character, "/rage 1")),))
        )
    return blocks


def actions(view: View, character: Character) -> Blocks:
    if sheet_of(view, character).is_down:
        return tuple(body_buttons(view, character))
    held, blocks = stance.stance_of(view, character), more_actions(view, character)
    current = view.need(Turns, view.scene.id).current == character.id
    may_act = (current or combat_of(view).may_interject(view, character)) and not view.here(Strike)
    if current and not held.left:
        blocks.insert(0, Text(phrase("ww.fight.spent"), Tone.QUIET))
    if may_act and held.left:
        blocks += attack(view, character)
        buttons = turn_buttons(character)
        passing = Button(phrase("ww.act.pass"), acting(character, "/pass"))
        blocks.append(Buttons((passing, *buttons) if current else buttons))
    return (*blocks, *body_buttons(view, character), _small_actions(view, character, may_act))


def attack(view: View, character: Character) -> Blocks:
    own = arsenal(view, character)
    weapons = [*((each.name, typed(each)) for each in own), *manoeuvres.blows(view)]
    difficulty = difficulty_field(view, phrase("ww.fight.weapons_difficulty"))
    options = (
        rare(modifier_field()),
        rare(difficulty),
        *manoeuvres.attack_fields(view, own),
        *effort_fields(),
    )
    return attack_form(view, character, weapons, options)


def _small_actions(view: View, character: Character, may_act: bool) -> Block:
    def button(label: Label, line: str) -> Button:
        return Button(label, acting(character, line))

    prone = stance.stance_of(view, character).prone
    posture = (
        button(phrase("ww.act.stand"), "/stand")
        if prone
        else button(phrase("ww.act.fall"), "/fall")
    )
    blocks: list[Block] = [Buttons((posture,))]
    if may_act:
        paces = tuple(button(phrase(f"ww.pace.{pace}"), f"/move {pace}") for pace in PACES)
        if sheet_of(view, character).form == "crinos":
            paces += (button(phrase("ww.act.run_on_all_fours"), "/move run on all fours"),)
        blocks.append(Buttons(paces, phrase("ww.act.move")))
        if step := world.step_button(view, character):
            blocks.append(Buttons(tuple(step)))
        if weapons := sheet_of(view, character).weapons:
            ready = tuple(button(each.name, f"/ready {typed(each)}") for each in weapons)
            blocks.append(Buttons(ready, phrase("ww.act.ready")))
    words = Field(
        phrase("ww.act.words", limit=view.number("limits", "words")), " {}", required=True
    )
    return folded(
        "ww.act.title", *blocks, Form(acting(character, "/speak"), (words,), phrase("ww.act.speak"))
    )


def prompt(view: View) -> Blocks:
    blocks: list[Block] = []
    strike = view.here(Strike)
    if strike and view.controls(defender := view.need(Character, strike.defender)):
        if owes_answer(view):
            blocks += more_actions(view, defender)
        blocks += _defences(view, defender, strike.shot)
    if view.member.is_gm:
        blocks += [overrule_form()] if strike else []
        for character in fighters(view):
            blocks += fate_buttons(view, character)
    return tuple(blocks)


def _defences(view: View, defender: Character, shot: bool) -> list[Block]:
    """One tap for a dodge and for a trained block or parry. The form has them all."""
    sheet, buttons, choices = sheet_of(view, defender), list[Button](), []
    trained = {"dodge": True, "block": sheet.base("brawl"), "parry": sheet.base("melee")}
    for kind in ("dodge",) if shot or sheet.is_spirit else trained:
        if dice := exchanges.defences_left(view, defender, kind):
            choices.append((phrase(f"ww.fight.{kind}"), kind))
            if trained[kind]:
                label = phrase(f"ww.fight.{kind}_with", dice=dice[0])
                tone = Tone.PLAIN if buttons else Tone.STRONG
                buttons.append(Button(label, acting(defender, f"/defend {kind}"), tone))
    refusal = Button(phrase("fight.no_defence"), acting(defender, "/defend no"))
    blocks: list[Block] = [Buttons((*buttons, refusal))]
    if choices:
        how = choice_field(phrase("ww.fight.how"), " {}", choices)
        blocks.append(defence_form(defender, how, modifier_field(), *effort_fields()))
    return blocks
