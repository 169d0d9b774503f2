"""The GM's desk: a form or a button for each thing that running a table takes."""

from tirada.language import Label, Language, phrase, say
from tirada.table.characters.membership import creator
from tirada.table.characters.players import played_characters, players_here
from tirada.table.drafting.view import View
from tirada.table.model.layout import (
    Block,
    Blocks,
    Button,
    Buttons,
    Field,
    Form,
    Grid,
    Group,
    Text,
    Tone,
)
from tirada.table.model.records import Floor, Member, Role, Stress
from tirada.table.panels.builder import roll_fields
from tirada.table.panels.characters import episode, library, powers
from tirada.table.panels.fields import (
    choice_field,
    folded,
    name_field,
    names_field,
    number_field,
    toggle,
)
from tirada.table.panels.story import counters
from tirada.table.syntax.words import quoted
from tirada.table.system.game import game_of, roll_rules_of, sheets_of
from tirada.table.turns import waiting
from tirada.table.turns.deadlines import Deadline, duration


def desk(view: View) -> Blocks:
    if not view.member.is_gm or view.scene.imported:
        return ()
    if view.scene.closed:
        reopen = Button(
            phrase("scene.reopen"), f"/scene {quoted(say(view.scene.label, Language.ENGLISH))}"
        )
        return (Buttons((reopen,)),)
    groups: list[Block] = [_floor(view), _owed(view), _ask(view), _npc(view)]
    if game_of(view).rolls:
        groups.append(_task(view))
    groups += (
        *powers.hazards(view),
        *episode.resting(view),
        library.desk(view),
        *counters.desk(view),
        *sheets_of(view).gm_tools(view),
    )
    return (*groups, _scenes(view), _deadline(view), _members(view))


def _floor(view: View) -> Group:
    held = view.here(Floor)
    main = Button(phrase("floor.free" if held else "floor.take"), "---", Tone.STRONG)
    spotlights = tuple(
        Button(
            each.name,
            f"--- ({quoted(each.name)})",
            pressed=bool(held and each.id in held.spotlight),
        )
        for each in players_here(view)
    )
    blocks: Blocks = (Buttons((main, Button(phrase("undo.button"), "/undo"))),)
    if spotlights:
        blocks += (Buttons(spotlights, phrase("floor.give")),)
    return Group("floor", phrase("floor.title"), blocks)


def _owed(view: View) -> Group:
    rows: list[tuple[Label, ...]] = []
    for scene in view.scenes():
        there = view.from_scene(scene)
        for wait in waiting.pending(there):
            if wait.character and (words := waiting.describe(there, wait)):
                rows.append((scene.label, words))
    content = Grid(tuple(rows)) if rows else Text(phrase("wait.nobody"), Tone.QUIET)
    return Group("owed", phrase("wait.title"), (content,), str(len(rows)), folded=not rows)


def _ask(view: View) -> Group:
    players = players_here(view)
    who = names_field(phrase("turn.who"), players, " {}: ", players)
    how = [(phrase("roll.how.roll"), "")]
    how += [(phrase(f"roll.how.{name}"), f"{name} ") for name in ("private", "blind")]
    secrecy = choice_field(phrase("roll.how.name"), "{}", how)
    fields = (who, secrecy, *roll_fields(view))
    blocks: list[Block] = [Form("/ask", fields, phrase("ask.submit"), "/odds")]
    if presets := _presets(view):
        field = choice_field(phrase("ask.situation"), "{}", presets)
        form = Form("/ask", (who, field), phrase("ask.submit"), "/odds")
        blocks.append(folded("ask.presets", form))
    return folded("ask.title", *blocks)


def _presets(view: View) -> list[tuple[Label, Label]]:
    """One that needs an opponent is offered once for each of the GM's characters."""
    npcs = [each.name for each in view.characters() if not each.owner]
    found: list[tuple[Label, Label]] = []
    for preset in roll_rules_of(view).presets() if game_of(view).rolls else ():
        when, roll = phrase(f"{preset.key}.when"), f"{preset.key}.roll"
        if preset.opposed:
            for name in npcs:
                label = phrase("attempt.labelled", roll=when, label=name)
                found.append((label, phrase(roll, npc=quoted(name))))
        else:
            found.append((when, phrase(roll)))
    return found


def _npc(view: View) -> Group:
    fields = [
        name_field(),
        toggle(phrase("character.is_hidden"), " hidden,"),
        Field(phrase("character.traits"), " {}"),
    ]
    players = [(m.name, quoted(m.name)) for m in view.all(Member).values() if m.role is Role.PLAYER]
    forms = [Form("/npc new", tuple(fields), phrase("character.create_npc"))]
    if players:
        player = choice_field(phrase("character.player"), " {}", players)
        forms.append(Form("/character new", (name_field(), player), phrase("character.create")))
    return folded("character.new", *forms)


def _task(view: View) -> Group:
    fields = (
        name_field(),
        number_field(phrase("attempt.difficulty"), " dif {}"),
        number_field(phrase("task.needed"), " needed {}"),
        number_field(phrase("task.lead_field"), " lead {}"),
        toggle(phrase("task.team"), " team"),
    )
    return folded("task.new", Form("/task new", fields, phrase("task.open")))


def _scenes(view: View) -> Group:
    people = played_characters(view)
    cast = names_field(phrase("scene.cast_field"), people, " {}", required=False)
    hidden = toggle(phrase("scene.hidden_field"), " hidden")
    blocks: list[Block] = [
        Form("/scene new", (name_field(' "{}"', "scene.next_name"),), phrase("scene.next")),
        Form(
            "/parallel",
            (name_field(key="scene.parallel_name"), hidden, cast),
            phrase("scene.parallel"),
        ),
        Form("/story", (name_field(' "{}"', "story.name"),), phrase("story.begin")),
    ]
    if not view.scene.off_topic:
        recast = names_field(phrase("scene.cast_field"), people, " {}", players_here(view))
        blocks.append(Form("/cast", (recast,), phrase("scene.recast")))
        buttons = [Button(phrase("scene.end"), "/scene end", Tone.BAD)]
        if game_of(view).has_command("stress"):
            on = view.here(Stress) is not None
            line = "/stress off" if on else "/stress on"
            buttons.insert(0, Button(phrase("scene.stress"), line, pressed=on))
        blocks.append(Buttons(tuple(buttons)))
    return folded("scene.title", *blocks)


def _deadline(view: View) -> Group:
    deadline = view.here(Deadline)
    current = duration(deadline.allowed // 1000) if deadline else "off"
    buttons = tuple(
        Button(
            phrase("deadline.none") if time == "off" else time,
            f"/deadline {time}",
            pressed=time == current,
        )
        for time in ("off", "5 min", "12 h", "1 d", "2 d", "7 d")
    )
    fields = (
        number_field(phrase("deadline.hours"), " {} h", required=True),
        number_field(phrase("deadline.reminder_hours"), " reminder {} h"),
    )
    return folded("deadline.name", Buttons(buttons), Form("/deadline", fields, phrase("form.save")))


def _members(view: View) -> Group:
    founder = creator(view)
    rows: list[Block] = []
    for member in view.all(Member).values():
        if member == founder and member.is_gm and member.id != view.member.id:
            rows.append(Text(phrase("member.creator", name=member.name), Tone.QUIET))
            continue
        buttons = [_role_button(member, role) for role in Role]
        if member.id != view.member.id:
            line, warning = f"/kick {quoted(member.name)}", phrase("member.links_will_change")
            buttons.append(Button(phrase("member.kick"), line, Tone.BAD, warning=warning))
        rows.append(Buttons(tuple(buttons), member.name))
    return folded("member.title", *rows)


def _role_button(member: Member, role: Role) -> Button:
    warning = None
    if member.role.outranks(role):
        warning = phrase("member.links_will_change")
    elif role is Role.GM and not member.is_gm:
        warning = phrase("member.reads_secrets")
    label, line = phrase(f"role.{role}"), f"/role {quoted(member.name)}: {role}"
    tone = Tone.BAD if warning else Tone.PLAIN
    return Button(label, line, tone, pressed=role is member.role, warning=warning)
