"""Pieces of sheets and of the tracker that every game with combat has."""

from collections.abc import Iterable

from tirada.language import Label, Language, Phrase, phrase, say
from tirada.table.cards.exchange import Habits, LastAttack
from tirada.table.cards.fight import fighters
from tirada.table.drafting.view import View, acting
from tirada.table.model.layout import Block, Blocks, Button, Buttons, Field, Form, Group, Text, Tone
from tirada.table.model.records import Character
from tirada.table.panels.fields import choice_field, folded, name_field, number_field, rare, toggle
from tirada.table.syntax.words import quoted
from tirada.table.system.game import combat_of
from tirada.table.turns import waiting
from tirada.table.turns.sides import fight_waits, foes


def habit(view: View, character: Character, question: str) -> str:
    """Its standing choice. The first answer is a player's default, and the second the GM's."""
    habits = view.get(Habits, character.id)
    answers = combat_of(view).habits[question]
    usual = answers[question == "defence" and character.owner is None]
    return habits.choices.get(question, usual) if habits else usual


def habit_buttons(view: View, character: Character) -> Group:
    rows = []
    for question, answers in combat_of(view).habits.items():
        buttons = []
        for answer in answers:
            label = Phrase(f"habit.{question}.{answer}")
            line = f"/always {quoted(character.name)}: {say(label, Language.ENGLISH)}"
            buttons.append(Button(label, line, pressed=answer == habit(view, character, question)))
        rows.append(Buttons(tuple(buttons), Phrase(f"habit.{question}.name")))
    return Group("habits", phrase("sheet.habits"), tuple(rows), folded=True)


def declare_buttons(character: Character, labels: dict[int, Label], declared: int) -> Buttons:
    buttons = (
        Button(label, acting(character, f"/actions {count}"), pressed=count == declared)
        for count, label in labels.items()
    )
    return Buttons(tuple(buttons), phrase("fight.actions"))


def attack_form(
    view: View, character: Character, weapons: Iterable[tuple[Label, str]], options: Iterable[Field]
) -> Blocks:
    """Foes come first. The rest are there for a betrayal or a frenzy, and never one tap away."""
    combat, seen = combat_of(view), foes(view, character)
    others = (each for each in fighters(view) if each != character and view.sees(each))
    near = [each for each in others if combat.can_reach(view, character, each)]
    standing = [each for each in near if combat.is_standing(view, each)]
    enemies = [each for each in seen if each in near]
    targets = [(each.name, quoted(each.name)) for each in dict.fromkeys(enemies + standing)]
    nobody = Text(phrase("fight.no_foe_in_reach" if seen else "fight.no_foe_in_sight"), Tone.QUIET)
    if not targets:
        return (nobody,) if seen else ()
    last, arsenal = view.get(LastAttack, character.id), list(weapons)
    target = next((quoted(each.name) for each in enemies if last and each.id == last.target), "")
    weapon = next((typed for name, typed in arsenal if last and name == last.weapon), "")
    fields = (
        choice_field(phrase("fight.target"), " {}", targets, target),
        choice_field(phrase("fight.weapon"), " with {}", arsenal, weapon),
        *options,
        rare(number_field(phrase("fight.damage_bonus"), " damage + {}")),
    )
    line, preview = acting(character, "/attack"), acting(character, "/odds attack")
    form = Form(line, fields, phrase("fight.attack"), preview)
    if enemies:
        return (form,)
    return nobody, folded("fight.attack_ally", form)


def owes_answer(view: View) -> bool:
    """Whether the fight waits for this very member, and not for a player whom a GM may replace."""
    return any(waiting.is_owed_by(view, wait, view.member) for wait in fight_waits(view))


def defence_form(defender: Character, *fields: Field) -> Group:
    """Folded, beside the buttons that defend with one tap."""
    form = Form(acting(defender, "/defend"), fields, phrase("fight.defend"))
    return folded("fight.defence_options", form)


def action_toggle() -> Field:
    return toggle(phrase("fight.uses_action"), " action")


def turn_buttons(character: Character) -> tuple[Button, ...]:
    return (
        Button(phrase("fight.other_action"), acting(character, "/act")),
        Button(phrase("fight.flee"), acting(character, "/flee"), Tone.BAD),
    )


def overrule_form() -> Group:
    points = number_field(phrase("sheet.damage"), " {}", required=True)
    miss = Buttons((Button(phrase("fight.overrule_miss"), "/resolve miss"),))
    hit = Form("/resolve", (points,), phrase("fight.overrule_hit"))
    return Group("overrule", phrase("fight.overrule"), (miss, hit), folded=True)


def wound_forms(character: Character, *more: Field) -> Group:
    """The GM's way to harm or heal directly."""
    verbs = [(phrase("sheet.harm"), "/damage"), (phrase("sheet.heal"), "/heal")]
    fields = (
        choice_field(phrase("sheet.wounds"), "{}", verbs),
        number_field(phrase("sheet.damage"), f" {quoted(character.name)}: {{}}", 1, required=True),
        *more,
    )
    form = Form("", fields, phrase("form.apply"))
    return Group("wounds", phrase("sheet.wounds"), (form,), folded=True)


def gear_form(start: str, name: Label, *fields: Field) -> Form:
    """One that makes a new weapon or system or, given its name, changes that one."""
    intent = f"change {quoted(str(name))}:" if name else "new"
    return Form(
        f"{start} {intent}", (name_field(' "{}",', value=str(name)), *fields), phrase("form.save")
    )


def gear(key: str, name: str, summary: Label, form: Form | None, removal: str) -> Group:
    """A weapon or a system on a sheet, with its editor for those who may use it."""
    blocks: tuple[Block, ...] = (Text(summary, Tone.QUIET),)
    if form:
        remove = Buttons((Button(phrase("sheet.remove"), removal, Tone.BAD),))
        blocks += (Group(f"{key}-edit", phrase("form.edit"), (form, remove), folded=True),)
    return Group(key, name, blocks)
