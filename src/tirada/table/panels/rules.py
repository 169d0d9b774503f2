"""House rules and tables of numbers, which everyone reads and the GM changes."""

from tirada.language import phrase
from tirada.table.drafting.view import View
from tirada.table.model.layout import Block, Blocks, Button, Buttons, Form, Grid, Group, Text, Tone
from tirada.table.model.rule_book import HouseRule, NumberTable
from tirada.table.panels.fields import number_field


def house_rules(view: View) -> Blocks:
    book = view.game.rule_book
    return (
        *(house_rule(view, each) for each in book.choices.values()),
        *(number_table(view, each, folded=True) for each in book.numbers.values()),
    )


def house_rule(view: View, rule: HouseRule) -> Group:
    current = view.rule(rule.key)
    blocks: list[Block] = [Text(rule.text("about"), Tone.QUIET)]
    if view.member.is_gm:
        buttons = (
            Button(rule.text(value), f"/rule {rule.key} {value}", pressed=value == current)
            for value in rule.values
        )
        blocks.append(Buttons(tuple(buttons)))
    return Group(f"rule-{rule.key}", rule.text("name"), tuple(blocks), rule.text(current))


def number_table(view: View, table: NumberTable, folded: bool = False) -> Group:
    values = view.numbers(table.key)
    changed = values != table.values
    blocks: Blocks = (Grid(tuple((table.row(row), str(value)) for row, value in values.items())),)
    if view.member.is_gm:
        fields = (
            number_field(table.row(row), f" {row} = {{}},", number, empty=f" {row} default,")
            for row, number in values.items()
        )
        blocks = (Form(f"/rule {table.key}", tuple(fields), phrase("form.save")),)
        if changed:
            blocks += (Buttons((Button(phrase("rule.restore"), f"/rule {table.key} default"),)),)
    note = phrase("rule.is_changed") if changed else None
    return Group(f"numbers-{table.key}", table.name, blocks, note, folded)
