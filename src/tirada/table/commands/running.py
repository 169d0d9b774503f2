"""Running the table: members, house rules and undo."""

from itertools import pairwise

from tirada.language import Label, Phrase, Refusal, phrase
from tirada.table.characters import membership
from tirada.table.commands.arguments import named_post
from tirada.table.commands.characters.sheets import member_names
from tirada.table.drafting.command import Access, command
from tirada.table.drafting.draft import Draft
from tirada.table.engine import timekeeping
from tirada.table.engine import undo as undoing
from tirada.table.engine.undo_summary import summary
from tirada.table.model.layout import Text, Tone
from tirada.table.model.records import Member, Role
from tirada.table.model.rule_book import HouseRule, NumberTable, Rule
from tirada.table.panels.rules import house_rule, house_rules, number_table
from tirada.table.syntax.words import Vocabulary, Words
from tirada.table.turns import turn_order

_DEFAULT = "defecto|por defecto|default"


@command("undo", "deshacer", "undo", Access.GM, undoable=False, alone=True)
def undo(draft: Draft, words: Words) -> None:
    post = None
    if not words.done:
        post, leftover = named_post(draft, words)
        Words(leftover).finish()
        if post.scene != draft.scene.id:
            raise Refusal("undo.other_scene")
    step = undoing.undo(draft, post.id if post else None)
    timekeeping.give_back_after_undo(draft)
    draft.reply.append(Text(summary(draft.state, step), Tone.QUIET))


@command("kick", "expulsar", "kick", Access.GM, undoable=False)
def kick(draft: Draft, words: Words) -> None:
    member = words.choose(member_names(draft), "member")
    membership.unseat(draft, member)
    _mention_links(draft, member)


@command("role", "papel", "role", Access.GM, undoable=False)
def set_role(draft: Draft, words: Words) -> None:
    member = words.choose(member_names(draft), "member")
    words.take(":")
    names: list[tuple[Label, Role]] = [(phrase(f"role.{role}"), role) for role in Role]
    names += [("jugadora", Role.PLAYER), ("espectadora", Role.SPECTATOR), ("dj", Role.GM)]
    role = words.choose(Vocabulary(names), "role")
    membership.change_role(draft, member, role)
    if member.role.outranks(role):
        _mention_links(draft, member)


def _mention_links(draft: Draft, member: Member) -> None:
    if member.id != draft.member.id:
        draft.reply.append(Text(phrase("member.links_changed", name=member.name)))


@command("rule", "regla", "rule", Access.ANYONE)
def rule(draft: Draft, words: Words) -> None:
    if words.done:
        draft.reply += house_rules(draft)
        return
    book = draft.game.rule_book
    names: list[tuple[Label, HouseRule | NumberTable]] = []
    names += [(each.text("name"), each) for each in book.choices.values()]
    names += [(each.name, each) for each in book.numbers.values()]
    chosen = words.choose(Vocabulary(names + [(each.key, each) for _, each in names]), "rule")
    words.take(":|.|=")
    if isinstance(chosen, HouseRule):
        if words.done:
            draft.reply.append(house_rule(draft, chosen))
        else:
            _choose(draft, chosen, words)
    elif words.done:
        draft.reply.append(number_table(draft, chosen))
    else:
        _renumber(draft, chosen, words)
    if draft.events and not draft.member.is_gm:
        raise Refusal("access.gm_only")
    turn_order.pass_if_spent(draft)


def _choose(draft: Draft, house: HouseRule, words: Words) -> None:
    names: list[tuple[Label, str]] = [(house.text(value), value) for value in house.values]
    names += [(value, value) for value in house.values]
    value = house.values[0] if words.take(_DEFAULT) else words.choose(Vocabulary(names), "value")
    draft.put(Rule(house.key, value))
    draft.tell_table("rule.changed", rule=house.text("name"), values=(house.text(value),))


def _renumber(draft: Draft, table: NumberTable, words: Words) -> None:
    """`ROW N, ROW N…`, checked as a whole so that a rising table can be moved in one go."""
    values = draft.numbers(table.key)
    new = dict(table.values) if words.take_all(_DEFAULT) else dict(values)
    rows: list[tuple[Label, str]] = [(table.row(row), row) for row in values]
    for row in words.listing(Vocabulary(rows + [(row, row) for row in values]), "row"):
        default = words.take(_DEFAULT)
        number = (
            table.values[row]
            if default
            else words.new_value(table.row(row), new[row], *table.range)
        )
        new[row] = number
    for (lower, below), (higher, above) in pairwise(new.items() if table.rising else ()):
        if below >= above:
            raise Refusal("rule.not_rising", lower=table.row(lower), higher=table.row(higher))
    changed: list[Phrase] = []
    for row, value in new.items():
        if value != values[row]:
            draft.put(Rule(f"{table.key}.{row}", value))
            changed.append(phrase("sheet.value", name=table.row(row), value=value))
    if changed:
        draft.tell_table("rule.changed", rule=table.name, values=tuple(changed))


COMMANDS = (undo, rule, set_role, kick)
