"""An action that waits for its turn: the form for an attack, and what is waiting."""

import re

from msgspec.structs import replace

from tirada.language import Label, phrase
from tirada.table.cards.fight import Fight
from tirada.table.drafting.view import View, acting
from tirada.table.model.layout import Block, Blocks, Button, Buttons, Field, Form, Input, Text, Tone
from tirada.table.model.records import Character, Floor, Prepared, Role, Turns
from tirada.table.syntax.words import QUOTED, Words
from tirada.table.system.game import combat_of
from tirada.table.turns import waiting

_LONGEST_GLIMPSE = 80
_ATTACK = "/attack"
_TARGET_AND_WEAPON = re.compile(rf" ({QUOTED}) with ({QUOTED}|\w+)")


def may_prepare(view: View) -> bool:
    """While a turn or a spotlight is still to come for one of this player's characters."""
    if view.member.role is not Role.PLAYER or view.scene.closed:
        return False
    own, turns = view.own_characters(), view.here(Turns)
    is_listed = view.here(Floor) or (turns and any(each.id in turns.order for each in own))
    return bool(own and is_listed) and not any(waiting.is_called(view, each) for each in own)


def attack_form(view: View, character: Character) -> tuple[Form, ...]:
    """It starts with the words that are already waiting, which it would otherwise replace."""
    if not may_prepare(view) or (form := _usual_attack(view, character)) is None:
        return ()
    plans = (it for it in _theirs(view) if it.character == character.id)
    said = next((_split(each.text)[0] for each in plans), "")
    kind = Input.LINES if "\n" in said else Input.TEXT
    words = Field(phrase("prepared.words"), f" {{}}\n{_ATTACK}", kind, said, empty=f" {_ATTACK}")
    start, submit = acting(character, "/prepare"), phrase("prepared.attack")
    fields = words, *form.fields
    return (replace(form, command=start, fields=fields, submit=submit, preview_from=1),)


def waiting_actions(view: View) -> Blocks:
    blocks: list[Block] = []
    for plan in _theirs(view):
        glimpse = _glimpse(view, plan)
        said = phrase("prepared.waiting", text=glimpse)
        if plan.refused:
            said = phrase("prepared.given_back", text=glimpse, reason=plan.refused)
        buttons = (
            Button(phrase("message.write_again"), plan.text, Tone.QUIET, draft=True),
            Button(phrase("prepared.discard"), f"/prepare cancel {plan.id}", Tone.QUIET),
        )
        blocks += [Text(said, Tone.BAD if plan.refused else Tone.QUIET), Buttons(buttons)]
    return tuple(blocks)


def _theirs(view: View) -> list[Prepared]:
    """One that was given back shows in every scene, since its own may be over."""
    own = (each for each in view.all(Prepared).values() if each.member == view.member.id)
    return [each for each in own if each.refused or each.scene == view.scene.id]


def _usual_attack(view: View, character: Character) -> Form | None:
    fight = view.here(Fight)
    if not (fight and character.id in fight.sides and combat_of(view).can_act(view, character)):
        return None
    blocks = combat_of(view).attack_form(view, character)
    return next((each for each in blocks if isinstance(each, Form)), None)


def _split(text: str) -> tuple[str, str]:
    """Its words, and what follows the command of the attack that a form put after them."""
    words, _, last = text.rpartition("\n")
    return (words, last.removeprefix(_ATTACK)) if last.startswith(f"{_ATTACK} ") else (text, "")


def _glimpse(view: View, plan: Prepared) -> Label:
    """A form's line is in English, so it is told by the form's own labels."""
    words, attack = _split(plan.text)
    if (found := _TARGET_AND_WEAPON.match(attack)) is None:
        return _shortened(plan.text)
    character = view.get(Character, plan.character)
    form = _usual_attack(view, character) if character else None
    weapons = (it.label for it in form.fields[1].choices if it.value == found[2]) if form else ()
    target, weapon = (Words(each).until() for each in found.groups())
    told = phrase("prepared.attack_on", target=target, weapon=next(iter(weapons), weapon))
    return phrase("prepared.and_attack", words=_shortened(words), attack=told) if words else told


def _shortened(text: str) -> str:
    return text[:_LONGEST_GLIMPSE] + "…" * (len(text) > _LONGEST_GLIMPSE)
