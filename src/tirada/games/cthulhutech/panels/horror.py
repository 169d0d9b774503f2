"""Orgone, insanity and a second form on a sheet, and fear and insanity on the GM's desk."""

from tirada.games.cthulhutech.rules import horror
from tirada.games.cthulhutech.rules.bodies import Person, form_trait, orgone_left, trait
from tirada.games.cthulhutech.rules.horror import FEAR, INSANITY, HorrorTable
from tirada.games.cthulhutech.rules.traits import MOST_INSANITY, NAMES, OF_A_FORM
from tirada.language import Label, phrase
from tirada.table.characters.players import players_here
from tirada.table.drafting.view import View, acting
from tirada.table.effects import wording
from tirada.table.effects.casting import powers_of
from tirada.table.model.layout import Block, Button, Buttons, Form, Grid, Group, Meter, Tone
from tirada.table.model.records import Character
from tirada.table.panels.builder import difficulty_field
from tirada.table.panels.characters.effect_forms import condition_fields
from tirada.table.panels.fields import choice_field, folded, name_field, names_field, number_field
from tirada.table.syntax.words import quoted


def meters(view: View, character: Character, person: Person) -> list[Block]:
    """Each only once it matters."""
    blocks: list[Block] = []
    if person.orgone_spent or any("orgone" in it.costs for it in powers_of(view, person.id)):
        most = max(1, trait(view, person, "orgone"))
        blocks.append(Meter(phrase("ct.trait.orgone"), orgone_left(view, person), most))
    if person.insanity:
        label = phrase("ct.trait.insanity")
        blocks.append(Meter(label, person.insanity, MOST_INSANITY, tone=Tone.BAD))
    buttons, name = shift_buttons(view, character, person), quoted(character.name)
    if view.member.is_gm and person.insanity:
        buttons.append(Button(phrase("ct.horror.therapy"), f"/insanity {name}: therapy"))
    others = [quoted(each.name) for each in players_here(view) if each != character]
    if view.member.is_gm and others and trait(view, person, "fear"):
        buttons.append(Button(phrase("ct.horror.frighten"), f"/fear {', '.join(others)}: {name}"))
    return [*blocks, Buttons(tuple(buttons))] if buttons else blocks


def shift_buttons(view: View, character: Character, person: Person) -> list[Button]:
    if person.form is None or person.mech or not view.controls(character):
        return []
    if person.shifted:
        return [Button(phrase("ct.form.leave"), acting(character, "/form human"))]
    line = acting(character, f"/form {quoted(character.name)}: {quoted(person.form.name)}")
    return [Button(phrase("ct.form.take", form=person.form.name), line)]


def second_form(view: View, character: Character, person: Person, editable: bool) -> list[Block]:
    form, start, blocks = person.form, f"/form {quoted(character.name)}:", list[Block]()
    if editable:
        own = form.traits if form else {}
        fields = (
            number_field(
                NAMES.label(view, key),
                f" {NAMES.typed(view, key)} = {{}},",
                own.get(key),
                empty=f" {NAMES.typed(view, key)} auto," if key in own else "",
            )
            for key in OF_A_FORM
        )
        name = name_field(' "{}",', value=form.name if form else "")
        blocks.append(Form(start, (name, *fields), phrase("form.save")))
        if form:
            blocks.append(Buttons((Button(phrase("sheet.remove"), f"{start} remove", Tone.BAD),)))
    elif form:
        values = ((key, form_trait(view, person, form, key)) for key in OF_A_FORM)
        blocks.append(Grid(tuple((NAMES.label(view, key), str(it)) for key, it in values if it)))
    title, note = phrase("ct.form.title"), form.name if form else None
    return [Group("form", title, tuple(blocks), note, folded=True)] if blocks else []


def desk(view: View) -> Group:
    tests = [(phrase(f"ct.horror.test.{key}"), f"/{key}") for key in (FEAR, INSANITY)]
    grade = difficulty_field(view, "")
    people = [each for each in view.characters() if not each.vehicle]
    named: dict[Label, list[Label]] = {each.value: [each.label] for each in grade.choices[1:]}
    for each in people:
        if factor := trait(view, view.need(Person, each.id), "fear"):
            label = phrase("roll.grade", name=each.name, number=factor)
            named.setdefault(str(factor), []).append(label)
    choices = [(phrase("list.terms", terms=tuple(names)), it) for it, names in named.items()]
    fields = (
        choice_field(phrase("ct.horror.which"), "{}", tests),
        names_field(phrase("turn.who"), people, " {}:", players_here(view)),
        choice_field(grade.label, grade.pattern, choices),
    )
    form = Form("", fields, phrase("roll.submit"))
    return folded("ct.horror.title", form, _table(view, FEAR), _table(view, INSANITY))


def _table(view: View, key: str) -> Group:
    start, blocks = f"/{key} table", list[Block]()
    for number, each in horror.table(view, key).items():
        terms: list[Label] = [each.name, *(wording.effect(view, it) for it in each.effects)]
        terms += [wording.duration(each.left)] if key == FEAR else []
        remove = Button(phrase("sheet.remove"), f"{start} {number}: remove", Tone.QUIET)
        blocks.append(
            Buttons((remove,), phrase("ct.horror.row", number=number, terms=tuple(terms)))
        )
    place = number_field(phrase(f"ct.horror.from.{key}"), " {}:", required=True)
    fields = (place, *condition_fields(view, lasts=key == FEAR))
    blocks.append(Form(start, fields, phrase("form.save")))
    if view.get(HorrorTable, key):
        blocks.append(Buttons((Button(phrase("rule.restore"), f"{start} default"),)))
    return folded(f"ct.horror.table.{key}", *blocks)
