"""Clocks, counters and random tables: what stands above the log, and their buttons and forms."""

from tirada.language import Label, phrase
from tirada.table.cards.counters import Counter, counters_here
from tirada.table.cards.random_tables import RandomTable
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
    Input,
    Meter,
    Text,
    Tone,
)
from tirada.table.model.records import Role
from tirada.table.panels.fields import choice_field, folded, name_field, number_field, toggle
from tirada.table.syntax.words import quoted


def gauges(view: View) -> Blocks:
    return tuple(map(_gauge, counters_here(view)))


def _gauge(counter: Counter) -> Block:
    name: Label = phrase("counter.hidden", name=counter.name) if counter.hidden else counter.name
    if not counter.size:
        return Text(phrase("counter.at", name=name, value=counter.value))
    tone = Tone.BAD if counter.value == counter.size else Tone.PLAIN
    return Meter(name, counter.value, counter.size, tone=tone)


def for_players(view: View) -> Blocks:
    """The GM has them on the desk."""
    return () if view.member.is_gm else random_tables(view)


def desk(view: View) -> Blocks:
    rows = [block for each in counters_here(view) for block in (_gauge(each), _moves(each))]
    hidden = toggle(phrase("counter.is_hidden"), " hidden")
    segments = number_field(phrase("counter.segments"), " {}", 6, required=True)
    start = number_field(phrase("counter.value"), " ={}", 0)
    forms = (
        Form("/clock new", (name_field(), segments, hidden), phrase("counter.new_clock")),
        Form("/counter new", (name_field(), start, hidden), phrase("counter.new_counter")),
    )
    blocks = (*rows, folded("counter.new", *forms)) if rows else forms
    return Group("counters", phrase("counter.title"), blocks, folded=not rows), *random_tables(view)


def _moves(counter: Counter) -> Buttons:
    line, verb = f"/clock {quoted(counter.name)}:", "show" if counter.hidden else "hide"
    buttons = (
        Button("−1", f"{line} -1"),
        Button("+1", f"{line} +1", Tone.STRONG),
        Button(phrase(f"character.{verb}"), f"{line} {verb}"),
        Button(phrase("sheet.remove"), f"{line} remove", Tone.BAD),
    )
    return Buttons(buttons, counter.name)


def random_tables(view: View) -> Blocks:
    tables = sorted(view.all(RandomTable).values(), key=lambda each: each.name)
    blocks: list[Block] = [
        Group(f"table-{each.id}", each.name, _table(view, each), each.dice, folded=True)
        for each in tables
    ]
    if view.member.is_gm:
        form = Form(
            "/table", (_whose(False), name_field(' new "{}":'), _rows()), phrase("form.save")
        )
        blocks.append(
            folded("random_table.new", Text(phrase("random_table.how"), Tone.QUIET), form)
        )
    return (folded("random_table.title", *blocks),) if blocks else ()


def _table(view: View, table: RandomTable) -> Blocks:
    name = quoted(table.name)
    rows = Grid(tuple((row.span, row.text) for row in table.rows))
    if view.member.role is Role.SPECTATOR:
        return (rows,)
    rolls = (
        Button(phrase("random_table.roll"), f"/table {name} public", Tone.STRONG),
        Button(phrase("random_table.roll_secretly"), f"/table {name} secret"),
    )
    if not view.member.is_gm:
        return Buttons(rolls), rows
    text = "\n".join([table.dice, *(f"{row.span}: {row.text}" for row in table.rows)])
    fields = _whose(table.open), _rows(f" {name}: {{}}", text)
    remove = Button(phrase("sheet.remove"), f"/table {name}: remove", Tone.BAD)
    return Buttons(rolls), Form("/table", fields, phrase("form.save")), Buttons((remove,))


def _whose(is_open: bool) -> Field:
    choices = [(phrase("random_table.for_gm"), "hidden"), (phrase("random_table.for_all"), "open")]
    return choice_field(phrase("macro.whose"), " {}", choices, "open" if is_open else "hidden")


def _rows(pattern: str = " {}", text: str = "") -> Field:
    return Field(phrase("random_table.rows_field"), pattern, Input.LINES, text, required=True)
