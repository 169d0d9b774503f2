"""A member's macros: their buttons, the form that asks for their blanks, and their editor."""

from tirada.language import phrase
from tirada.table.cards.macros import Macro, macros_for
from tirada.table.drafting.view import View
from tirada.table.model.layout import (
    Block,
    Blocks,
    Button,
    Buttons,
    Field,
    Form,
    Group,
    Input,
    Text,
    Tone,
)
from tirada.table.model.records import Role
from tirada.table.panels.fields import choice_field, name_field
from tirada.table.syntax.words import quoted


def shortcuts(view: View) -> list[tuple[str, str]]:
    """Each one's name, and the line that runs it."""
    usable = [] if view.member.role is Role.SPECTATOR else macros_for(view)
    return [(each.name, f"/m {quoted(each.name)}") for each in usable]


def asking(macro: Macro, start: str) -> Blocks:
    fields = (Field(it, ' "{}",', value=usual, empty=' "",') for it, usual in macro.blanks.items())
    return (Text(macro.name, Tone.STRONG), Form(start, tuple(fields), phrase("macro.run")))


def editor(view: View) -> Blocks:
    blocks: list[Block] = [Text(phrase("macro.about"), Tone.QUIET)]
    for each in view.all(Macro).values():
        if each.owner in (None, view.member.id):
            note = None if each.owner else phrase("macro.of_table")
            blocks.append(Group(f"macro-{each.id}", each.name, _of(view, each), note, folded=True))
    whose = [(phrase("macro.only_me"), "own"), (phrase("macro.everyone"), "table")]
    choice = [choice_field(phrase("macro.whose"), " {}", whose)] if view.member.is_gm else []
    form = Form("/macro", (*choice, name_field(), _lines()), phrase("form.save"))
    return (*blocks, Group("macro-new", phrase("macro.new"), (form,), folded=len(blocks) > 1))


def _lines(text: str = "") -> Field:
    return Field(phrase("macro.lines"), " {}", Input.LINES, text, required=True)


def _of(view: View, macro: Macro) -> Blocks:
    if not (macro.owner or view.member.is_gm):
        return tuple(map(Text, macro.text.splitlines()))
    named = f"{'own' if macro.owner else 'table'} {quoted(macro.name)}"
    remove = Button(phrase("sheet.remove"), f"/macro remove {named}", Tone.BAD)
    return Form(f"/macro {named}:", (_lines(macro.text),), phrase("form.save")), Buttons((remove,))
