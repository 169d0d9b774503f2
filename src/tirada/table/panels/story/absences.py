"""Being away."""

from tirada.language import Label, phrase
from tirada.table.drafting.view import View
from tirada.table.model.layout import (
    Blocks,
    Button,
    Buttons,
    Field,
    Form,
    Input,
    Text,
    Tone,
)
from tirada.table.model.records import Absence, Member, Role
from tirada.table.panels.fields import choice_field
from tirada.table.syntax import dates
from tirada.table.syntax.words import quoted


def note(view: View, member: Member) -> Label | None:
    absence = view.get(Absence, member.id)
    if absence is None:
        return None
    date, stand_in = dates.in_words(absence.date), view.get(Member, absence.stand_in or "")
    if stand_in:
        return phrase("absence.note_with", date=date, name=stand_in.name)
    return phrase("absence.note", date=date)


def editor(view: View) -> Blocks:
    if view.member.role is not Role.PLAYER:
        return ()
    players = (it for it in view.all(Member).values() if it.role is Role.PLAYER)
    choices: list[tuple[Label, Label]] = [(phrase("absence.the_gm"), "")]
    choices += [(it.name, quoted(it.name)) for it in players if it != view.member]
    fields = (
        Field(phrase("absence.until"), " {}", Input.DATE, required=True),
        choice_field(phrase("absence.who_plays"), ": {}", choices),
    )
    form = Text(phrase("absence.about"), Tone.QUIET), Form("/away", fields, phrase("form.save"))
    if now := note(view, view.member):
        back = Button(phrase("absence.back_button"), "/away no", Tone.STRONG)
        return Text(now, Tone.STRONG), Buttons((back,)), *form
    return form
