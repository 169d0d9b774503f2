"""Being away, and an action that waits for its turn."""

from tirada.language import Label, phrase
from tirada.table.drafting.view import View
from tirada.table.model.layout import (
    Block,
    Blocks,
    Button,
    Buttons,
    Field,
    Form,
    Input,
    Text,
    Tone,
)
from tirada.table.model.records import Absence, Floor, Member, Prepared, Role, Turns
from tirada.table.panels.fields import choice_field
from tirada.table.syntax import dates
from tirada.table.syntax.words import quoted
from tirada.table.turns import waiting

_LONGEST_GLIMPSE = 80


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


def may_prepare(view: View) -> bool:
    """While a turn or a spotlight is still to come for one of this player's characters."""
    if view.member.role is not Role.PLAYER or view.scene.closed:
        return False
    own, turns = view.own_characters(), view.here(Turns)
    is_listed = view.here(Floor) or (turns and any(each.id in turns.order for each in own))
    return bool(own and is_listed) and not any(waiting.is_called(view, each) for each in own)


def prepared(view: View) -> Blocks:
    """One that was given back shows in every scene, since its own may be over."""
    blocks: list[Block] = []
    for plan in view.all(Prepared).values():
        if plan.member == view.member.id and (plan.refused or plan.scene == view.scene.id):
            glimpse = plan.text[:_LONGEST_GLIMPSE] + "…" * (len(plan.text) > _LONGEST_GLIMPSE)
            said = phrase("prepared.waiting", text=glimpse)
            if plan.refused:
                said = phrase("prepared.given_back", text=glimpse, reason=plan.refused)
            buttons = (
                Button(phrase("message.write_again"), plan.text, Tone.QUIET, draft=True),
                Button(phrase("prepared.discard"), f"/prepare cancel {plan.id}", Tone.QUIET),
            )
            blocks += [Text(said, Tone.BAD if plan.refused else Tone.QUIET), Buttons(buttons)]
    return tuple(blocks)
