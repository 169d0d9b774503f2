"""A character's powers, conditions and points, on its sheet and in the tracker."""

from contextlib import suppress

from tirada.language import Label, Refusal, phrase
from tirada.table.cards.effects import Aspect
from tirada.table.cards.powers import Condition, Power
from tirada.table.cards.requests import Requests
from tirada.table.drafting.view import View, acting
from tirada.table.effects import wording
from tirada.table.effects.casting import powers_of
from tirada.table.effects.conditions import conditions_of
from tirada.table.growth.purchases import must_pay, priced
from tirada.table.model.layout import (
    Block,
    Blocks,
    Button,
    Buttons,
    Field,
    Form,
    Group,
    Tags,
    Text,
    Tone,
)
from tirada.table.model.records import Character
from tirada.table.panels.characters.effect_forms import condition_form, power_form
from tirada.table.panels.fields import choice_field, folded, names_field, number_field, toggle
from tirada.table.rolls import odds
from tirada.table.rolls.odds_layout import main_figure
from tirada.table.rolls.reading.power_rolls import needs_target, read_use
from tirada.table.syntax.words import Words, quoted, spellings
from tirada.table.system.game import effect_rules_of, game_of, roll_rules_of


def condition_tags(view: View, character: Character) -> Blocks:
    """Anyone who knows of the character sees these."""
    tags = tuple(Text(_with_time(each), Tone.STRONG) for each in conditions_of(view, character.id))
    return (Tags(tags),) if tags else ()


def _with_time(condition: Condition) -> Label:
    key = "condition.tag_hidden" if condition.hidden else "condition.tag"
    return phrase(key, name=condition.name, lasts=wording.duration(condition.left))


def conditions(view: View, character: Character) -> Blocks:
    blocks: list[Block] = []
    for each in conditions_of(view, character.id):
        effects = tuple(wording.effect(view, it) for it in each.effects)
        blocks.append(Text(_with_time(each), Tone.STRONG))
        blocks += [Text(phrase("list.terms", terms=effects), Tone.QUIET)] if effects else []
        if view.member.is_gm:
            line = f"/condition {quoted(character.name)}: {quoted(spellings(each.name)[0])} end"
            blocks.append(Buttons((Button(phrase("condition.end"), line, Tone.QUIET),)))
    count = len(conditions_of(view, character.id))
    if view.member.is_gm:
        blocks.append(folded("condition.new", condition_form(view, [character], fixed=True)))
    title = phrase("condition.title")
    return (
        (Group("conditions", title, tuple(blocks), str(count), folded=not count),) if blocks else ()
    )


def powers(view: View, character: Character, editable: bool) -> Blocks:
    held = powers_of(view, character.id)
    blocks: list[Block] = [
        _power(view, character, each, editable and not must_pay(view, character)) for each in held
    ]
    if editable:
        blocks.append(folded("power.new", power_form(view, character)))
    return (
        (Group("powers", phrase("power.title"), tuple(blocks), str(len(held)), folded=not held),)
        if blocks
        else ()
    )


def _power(view: View, character: Character, power: Power, editable: bool) -> Group:
    blocks: list[Block] = [Text(wording.summary(view, power), Tone.QUIET)]
    blocks += [Text(power.description)] if power.description else []
    buttons = []
    is_usable = view.controls(character) and not power.is_always_on
    if is_usable and not _is_aimed(power):
        buttons.append(_use_button(view, character, power, phrase("power.use")))
    if editable:
        start, name = f"/power {quoted(character.name)}:", quoted(power.name)
        buttons.append(Button(phrase("form.edit"), f"{start} edit {name}", Tone.QUIET))
        buttons.append(Button(phrase("sheet.remove"), f"{start} remove {name}", Tone.BAD))
    blocks += [Buttons(tuple(buttons))] if buttons else []
    if is_usable:
        form = _use_form(view, character, power)
        title = phrase("power.use_on")
        blocks.append(
            form if _is_aimed(power) else Group(f"use-{power.name}", title, (form,), folded=True)
        )
    return Group(f"power-{power.name}", power.name, tuple(blocks))


def _is_aimed(power: Power) -> bool:
    """Whether one tap, which uses it on oneself, could not be meant."""
    hurts = any(each.aspect is Aspect.DAMAGE for each in power.effects)
    is_curse = bool(power.effects) and all(each.is_harmful for each in power.effects)
    return needs_target(power) or is_curse or hurts


def _use_button(view: View, character: Character, power: Power, label: Label) -> Button:
    with suppress(Refusal):
        attempt = read_use(view, character, Words(quoted(power.name))).attempt
        if attempt and (found := odds.at_a_glance(view, character, attempt)):
            label = phrase("ask.with_odds", button=label, odds=main_figure(found))
    return Button(label, acting(character, f"/use {quoted(power.name)}"), Tone.STRONG)


def _use_form(view: View, character: Character, power: Power) -> Form:
    others = sorted(view.characters(), key=lambda each: (each.id == character.id, bool(each.owner)))
    fields: tuple[Field, ...]
    if needs_target(power):
        choices = [(each.name, quoted(each.name)) for each in others if each.id != character.id]
        fields = (choice_field(phrase("fight.target"), " on {}", choices),) if choices else ()
    else:
        fields = (names_field(phrase("fight.target"), others, " on {}", required=_is_aimed(power)),)
    name = quoted(power.name)
    if power.roll and game_of(view).rolls:
        fields += roll_rules_of(view).effort_fields()
    preview = acting(character, f"/odds use {name}") if power.roll else None
    return Form(acting(character, f"/use {name}"), fields, phrase("power.use"), preview)


def in_a_fight(view: View, character: Character) -> Blocks:
    usable = [each for each in powers_of(view, character.id) if not each.is_always_on]
    own = tuple(_use_button(view, character, it, it.name) for it in usable if not _is_aimed(it))
    blocks: list[Block] = [Buttons(own)] if own else []
    for each in usable:
        form = _use_form(view, character, each)
        title = phrase("power.aimed", power=each.name)
        blocks.append(Group(f"use-{character.id}-{each.name}", title, (form,), folded=True))
    return (
        (Group(f"powers-{character.id}", phrase("power.title"), tuple(blocks), folded=True),)
        if usable
        else ()
    )


def points(view: View, character: Character) -> Blocks:
    """Spending and gaining, and taking a blow that the GM has described."""
    rules, name = effect_rules_of(view), quoted(character.name)
    if character.vehicle or not (rules.pools and view.controls(character)):
        return ()
    verbs = [(phrase("points.spend"), "/spend"), (phrase("points.gain"), "/gain")]
    moving = (
        choice_field(phrase("points.name"), "{}", verbs),
        choice_field(
            phrase("points.pool"), f" {name}: {{}}", [(it, key) for key, it in rules.pools.items()]
        ),
        number_field(phrase("effect.amount"), " {}", 1, required=True),
        Field(phrase("points.reason"), " # {}"),
    )
    soaking = (
        number_field(phrase("sheet.damage"), " {}", 1, required=True),
        choice_field(phrase("effect.harm"), " {}", [(it, key) for key, it in rules.harms.items()]),
    )
    soak = Form(f"/soak {name}:", soaking, phrase("points.soak"))
    return (
        folded("points.title", Form("", moving, phrase("form.apply"))),
        *([folded("points.soak", soak)] if game_of(view).combat else []),
    )


def requests(view: View) -> Blocks:
    """For the GM, with a button for each answer."""
    rows = []
    for character in view.characters_of(view.all(Requests)):
        for place, each in enumerate(view.need(Requests, character.id).pending, 1):
            line = f"/approve {quoted(character.name)}: {place}"
            yes = Button(phrase("request.approve"), line, Tone.STRONG)
            no = Button(phrase("request.decline"), f"{line} no", Tone.QUIET)
            rows.append(
                Buttons((yes, no), phrase("request.of", name=character.name, what=priced(each)))
            )
    return (
        (Group("requests", phrase("request.title"), tuple(rows), str(len(rows)), folded=True),)
        if rows
        else ()
    )


def hazards(view: View) -> Blocks:
    """The GM's forms for several characters at once."""
    rules, everyone = effect_rules_of(view), view.characters()
    fields = (
        names_field(phrase("turn.who"), everyone, " {}:"),
        Field(phrase("effect.points_or_dice"), " {}", value="1", required=True),
        choice_field(phrase("effect.harm"), " {}", [(it, key) for key, it in rules.harms.items()]),
        *([toggle(phrase("effect.can_be_soaked"), " soakable")] if game_of(view).combat else []),
    )
    if not everyone:
        return ()
    hazard = folded("effect.hazard", Form("/damage", fields, phrase("sheet.harm")))
    condition = folded("condition.new", condition_form(view, everyone, fixed=False))
    return (hazard, condition) if rules.harms else (condition,)
