"""The guide that stands in for a sheet while its character is being made."""

from tirada.language import Label, Language, phrase, say
from tirada.table.cards.growth import Creation
from tirada.table.cards.powers import LibraryPower
from tirada.table.cards.requests import Presenting
from tirada.table.characters import requests
from tirada.table.drafting.view import View
from tirada.table.effects import wording
from tirada.table.growth.creation import Plan, is_presented, plan_for
from tirada.table.model.layout import (
    Block,
    Blocks,
    Button,
    Buttons,
    Dots,
    Form,
    Grid,
    Group,
    Meter,
    Text,
    Tone,
)
from tirada.table.model.records import Character
from tirada.table.panels.fields import choice_field, folded, name_field, number_field
from tirada.table.syntax.words import Vocabulary, quoted
from tirada.table.system.growth import Option, Section


def guide(view: View, character: Character, creation: Creation) -> Blocks:
    """The player's current step. The GM always gets the review."""
    plan, start = plan_for(view, creation), f"/create {quoted(character.name)}:"
    if view.member.is_gm:
        return (*_review(view, plan), *_verdict(view, character, plan, start))
    if is_presented(view, character):
        back = Button(phrase("creation.change"), f"{start} withdraw")
        return Text(phrase("creation.is_sent"), Tone.STRONG), *_review(view, plan), Buttons((back,))
    place, last = min(creation.step, len(plan.steps)), len(plan.steps)
    blocks: list[Block] = []
    if place < last:
        step = plan.steps[place]
        title, onward = step.title, Button(phrase("creation.next"), f"{start} step {place + 2}")
        blocks += [Text(step.about, Tone.QUIET), _free_points(plan)]
        blocks += [_section(view, plan, each, start) for each in step.sections]
    else:
        title = phrase("creation.review")
        onward = Button(phrase(f"creation.submit_{view.rule('approval')}"), f"{start} submit")
        blocks += _review(view, plan)
    back = Button(phrase("creation.back"), f"{start} step {place}")
    if not place:
        warning = phrase("creation.cancel_warning")
        back = Button(phrase("creation.cancel"), f"{start} cancel", Tone.BAD, warning=warning)
    heading = phrase("creation.heading", place=place + 1, last=last + 1, title=title)
    onward = Button(onward.label, onward.command, Tone.STRONG)
    return Text(heading, Tone.STRONG), *blocks, Buttons((back, onward))


def _free_points(plan: Plan) -> Meter:
    note = plan.overspent or phrase("creation.left", points=max(0, plan.free_left))
    most, tone = max(1, plan.free_points, plan.free_left), Tone.BAD if plan.overspent else Tone.GOOD
    return Meter(phrase("creation.free"), max(0, plan.free_left), most, note, tone)


def _section(view: View, plan: Plan, section: Section, start: str) -> Group:
    blocks: list[Block] = []
    for option in section.options:
        blocks += _option(plan.creation, option, start)
    for each in section.ratings:
        edit = f"{start} {quoted(say(each.label, Language.ENGLISH))} {{}}"
        blocks.append(Dots(each.label, each.value, each.highest, each.lowest, edit))
    if section.kinds:
        blocks += _powers(view, plan.creation, section.kinds, start)
    return Group(f"budget-{section.key}", section.title, tuple(blocks), _budget(plan, section))


def _budget(plan: Plan, section: Section) -> Label | None:
    """In the section's heading, which stays in view and moves no dot from under a finger."""
    notes: list[Label] = []
    if section.key in plan.creation.waived:
        notes.append(phrase("creation.waived"))
    elif section.left or (section.left == 0 and not section.free):
        notes.append(phrase("creation.left", points=section.left))
    if section.free < 0:
        notes.append(phrase("creation.gives", points=-section.free))
    elif section.free:
        rest = plan.overspent or phrase("creation.left", points=max(0, plan.free_left))
        notes.append(phrase("creation.takes", points=section.free, rest=rest))
    notes += section.faults
    return phrase("list.terms", terms=tuple(notes)) if notes else None


def _option(creation: Creation, option: Option, start: str) -> list[Block]:
    now = creation.options.get(option.key, "")
    known = Vocabulary((name, key) for key, it in option.choices.items() for name in (it, key))
    buttons = tuple(
        Button(
            label,
            phrase("creation.choice", start=start, field=option.key, value=label),
            pressed=known.get(now) == key,
        )
        for key, label in option.choices.items()
    )
    blocks: list[Block] = [Buttons(buttons, option.label)]
    if option.is_text:
        own = "" if known.get(now) else now
        form = Form(f"{start} {option.key}", (name_field(' "{}"', value=own),), phrase("form.save"))
        blocks.append(Group(option.key, phrase("creation.other"), (form,), own, folded=True))
    return blocks


def _powers(view: View, creation: Creation, kinds: tuple[str, ...], start: str) -> list[Block]:
    held = {each.name: each for each in creation.powers}
    blocks: list[Block] = [
        Buttons(
            (Button(phrase("sheet.remove"), f"{start} remove {quoted(name)}", Tone.QUIET),),
            wording.described(view, power),
        )
        for name, power in held.items()
        if power.kind in kinds
    ]
    shelved = (each.power for each in view.all(LibraryPower).values())
    offered = sorted((it.level, it.name) for it in shelved if it.kind in kinds)
    if choices := [(name, quoted(name)) for _, name in offered if name not in held]:
        field = choice_field(phrase("power.from_library"), " add {}", choices)
        blocks.append(Form(start, (field,), phrase("power.add")))
    named = [(phrase(f"power.kind.{each}"), each) for each in kinds]
    fields = (
        name_field(' "{}",'),
        choice_field(phrase("power.kind_name"), " kind {},", named),
        number_field(phrase("power.level_name"), " level {}", 1, required=True),
    )
    own = Form(f"{start} add", fields, phrase("power.add"))
    return [*blocks, folded("creation.own_power", own) if choices else own]


def _review(view: View, plan: Plan) -> list[Block]:
    blocks: list[Block] = [
        Text(phrase("creation.fault", fault=each), Tone.BAD) for each in plan.faults
    ]
    if plan.unspent:
        blocks.append(Text(phrase("creation.unspent", budgets=tuple(plan.unspent)), Tone.QUIET))
    rows: list[tuple[Label, Label]] = []
    for section in plan.sections:
        for option in section.options:
            value = plan.creation.options.get(option.key, "—")
            rows.append((option.label, option.choices.get(value, value)))
        terms: list[Label] = [
            phrase("sheet.value", name=each.label, value=each.value)
            for each in section.ratings
            if each.value
        ]
        powers = (each for each in plan.creation.powers if each.kind in section.kinds)
        terms += (wording.described(view, each) for each in powers)
        if terms:
            rows.append((section.title, phrase("list.terms", terms=tuple(terms))))
    return [*blocks, Grid(tuple(rows))]


def _verdict(view: View, character: Character, plan: Plan, start: str) -> list[Block]:
    line = f"/approve {quoted(character.name)}:"
    buttons = [Button(phrase("request.approve"), f"{line} sheet", Tone.STRONG)]
    for place, each in enumerate(requests.pending(view, character), 1):
        if isinstance(each.subject, Presenting):
            buttons.append(Button(phrase("creation.send_back"), f"{line} {place} no"))
    waivers = tuple(
        Button(title, f"{start} waive {quoted(key)}{' no' * is_waived}", pressed=is_waived)
        for key, title in plan.budgets.items()
        for is_waived in [key in plan.creation.waived]
    )
    return [Buttons(tuple(buttons)), Buttons(waivers, phrase("creation.waive"))]
