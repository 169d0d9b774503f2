"""The tracker: the order of play, and what can be done in it."""

from tirada.language import Label, phrase
from tirada.table.cards import tasks
from tirada.table.cards.fight import Fight
from tirada.table.cards.tasks import TaskState
from tirada.table.drafting.view import View
from tirada.table.model.layout import Block, Blocks, Button, Buttons, Form, Group, Text, Tone
from tirada.table.model.records import Character, Turns
from tirada.table.panels.characters import powers
from tirada.table.panels.fields import choice_field, names_field
from tirada.table.panels.fights import prepared
from tirada.table.syntax.words import quoted
from tirada.table.system.game import combat_of, game_of, sheets_of


def tracker(view: View) -> Blocks:
    """What this member can do now, then the order, then the GM's controls."""
    blocks: list[Block] = []
    if fight := view.here(Fight):
        current = view.need(Turns, view.scene.id).current
        for each in view.characters_of(fight.sides):
            mine = view.is_played_by(each, view.member) or (
                view.member.is_gm and each.id == current
            )
            if mine and (actions := combat_of(view).actions(view, each)):
                actions += powers.in_a_fight(view, each)
                if each.id == current and not view.member.is_gm:
                    actions += (Buttons((Button(phrase("turn.done"), "/next"),)),)
                title = phrase("fight.actions_of", name=each.name)
                blocks.append(Group(f"actions-{each.id}", title, actions))
            if mine and (form := prepared.attack_form(view, each)):
                title = phrase("prepared.attack_of", name=each.name)
                blocks.append(Group(f"prepare-{each.id}", title, form, folded=True))
    blocks += order_of_play(view)
    if view.member.is_gm and not (view.scene.closed or view.scene.off_topic):
        blocks += _controls(view)
    return tuple(blocks)


def order_of_play(view: View) -> Blocks:
    turns, fight = view.here(Turns), view.here(Fight)
    if turns is None:
        return (Text(phrase("turn.none"), Tone.QUIET),)
    rows: list[Block] = [Text(phrase("fight.round", round=turns.round), Tone.STRONG)]
    for each in filter(view.sees, view.characters_of(turns.order)):
        blocks: Blocks = ()
        note: Label | None = None
        if fight:
            known = view.knows(each)
            condition = Text(combat_of(view).condition(view, each))
            blocks = combat_of(view).status(view, each) if known else (condition,)
            blocks += powers.condition_tags(view, each)
            if each.id in fight.initiative:
                note = phrase("fight.initiative_of", total=fight.initiative[each.id][0])
        else:
            blocks = powers.condition_tags(view, each)
        if view.member.is_gm:
            if view.is_hidden(each):
                show = Button(phrase("character.show"), f"/show {quoted(each.name)}")
                blocks = (Buttons((show,), phrase("character.is_hidden")), *blocks)
            waits_its_turn = fight and each.owner is None and each.id != turns.current
            if waits_its_turn and combat_of(view).can_act(view, each):
                blocks += combat_of(view).declaration(view, each)
            blocks += (_row_controls(view, turns, each),)
        rows.append(
            Group(f"turn-{each.id}", each.name, blocks, note, current=each.id == turns.current)
        )
    return tuple(rows)


def _row_controls(view: View, turns: Turns, character: Character) -> Group:
    name, place = quoted(character.name), turns.order.index(character.id)
    buttons = [Button(phrase("turn.give"), f"/turns now {name}")]
    if place:
        order = list(turns.order)
        order.insert(place - 1, order.pop(place))
        listed = ", ".join(quoted(each.name) for each in view.characters_of(order))
        buttons.append(Button(phrase("turn.earlier"), f"/turns {listed}"))
    buttons.append(Button(phrase("turn.remove"), f"/turns remove {name}", Tone.BAD))
    blocks = (Buttons(tuple(buttons)),)
    return Group(f"move-{character.id}", phrase("turn.manage"), blocks, folded=True)


def _controls(view: View) -> list[Block]:
    turns, fight = view.here(Turns), view.here(Fight)
    everyone = [
        each
        for each in view.characters()
        if game_of(view).combat is None or combat_of(view).fighter(view, each) == each
    ]
    blocks = list(game_of(view).turn_forms(view))
    if game_of(view).combat and not fight:
        alive = [each for each in everyone if not sheets_of(view).is_dead(view, each)]
        sides = (
            names_field(phrase("fight.one_side"), alive, " {}", [e for e in alive if e.owner]),
            names_field(phrase("fight.other_side"), alive, " against {}"),
        )
        form = Form("/combat", sides, phrase("fight.start"))
        blocks.append(Group("start-fight", phrase("fight.start"), (form,)))
    if turns is None:
        field = names_field(phrase("turn.in_order"), everyone, " {}")
        form = Form("/turns", (field,), phrase("turn.set"))
        return [*blocks, Group("set-turns", phrase("turn.set"), (form,), folded=bool(blocks))]
    if others := [each for each in everyone if each.id not in turns.order]:
        fields = [names_field(phrase("turn.who"), others, " {}")]
        if fight:
            allies = ((each.name, quoted(each.name)) for each in view.characters_of(fight.sides))
            choices: list[tuple[Label, Label]] = [(phrase("fight.usual_side"), ""), *allies]
            fields.append(choice_field(phrase("fight.beside"), " with {}", choices))
        form = Form("/turns add", tuple(fields), phrase("turn.add"))
        blocks.append(Group("add-turn", phrase("turn.add"), (form,), folded=True))
    buttons = [Button(phrase("turn.next"), "/next"), Button(phrase("undo.button"), "/undo")]
    if fight:
        buttons.append(Button(phrase("forecast.title"), "/forecast"))
    buttons.append(Button(phrase("fight.end" if fight else "turn.end"), "/turns end", Tone.BAD))
    return [*blocks, Buttons(tuple(buttons))]


def task_bars(view: View) -> Blocks:
    """A bar for each task that this member knows of. Players see only those still under way."""
    blocks: list[Block] = []
    for task in tasks.tasks(view):
        progress = tasks.progress(view, task)
        if view.member.is_gm:
            line = f"/task {quoted(task.name)}: "
            buttons = [Button(phrase("task.drop"), line + "end", Tone.QUIET)]
            if progress.state is not TaskState.OPEN:
                buttons.insert(0, Button(phrase("task.reopen"), line + "reopen"))
            blocks += [progress.meter(), Buttons(tuple(buttons))]
        elif progress.state is not TaskState.DONE:
            blocks.append(progress.meter())
    return tuple(blocks)
