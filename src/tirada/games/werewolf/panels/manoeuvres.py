"""Manoeuvres in the attack form, and their table on the GM's desk."""

from collections import defaultdict

from tirada.games.werewolf.play.manoeuvres import suits
from tirada.games.werewolf.rules import manoeuvres
from tirada.games.werewolf.rules.manoeuvres import Manoeuvre, OwnManoeuvre
from tirada.games.werewolf.rules.sheet import Weapon
from tirada.language import Label, Language, phrase, say
from tirada.table.drafting.view import View
from tirada.table.model.layout import Block, Button, Buttons, Field, Form, Group, Text, Tone
from tirada.table.panels.fields import choice_field, folded, name_field, number_field, rare, toggle
from tirada.table.syntax.words import quoted


def typed(name: Label) -> str:
    return quoted(say(name, Language.ENGLISH))


def blows(view: View) -> list[tuple[Label, str]]:
    """Those that are chosen in place of a weapon."""
    rows = manoeuvres.table(view).values()
    return [(each.name, typed(each.name)) for each in rows if each.needs == "unarmed"]


def attack_fields(view: View, weapons: list[Weapon]) -> list[Field]:
    """Those that suit one of these weapons: a choice for each group, and then the rest."""
    groups: dict[str, list[tuple[Label, Label]]] = defaultdict(list)
    others = []
    for each in manoeuvres.table(view).values():
        if each.needs == "unarmed" or not any(suits(each, weapon) for weapon in weapons):
            continue
        if each.group:
            groups[each.group].append((each.name, typed(each.name)))
        elif each.per_turn:
            others.append(number_field(phrase("ww.manoeuvre.turns"), f" {typed(each.name)} {{}}"))
        else:
            others.append(
                toggle(phrase("ww.manoeuvre.with", name=each.name), f" {typed(each.name)}")
            )
    choices = (
        choice_field(phrase(f"ww.manoeuvre.group_{key}"), " {}", [("—", ""), *listed])
        for key, listed in groups.items()
    )
    return [rare(each) for each in (*choices, *others)]


def editor(view: View) -> Group:
    blocks: list[Block] = []
    for key, each in manoeuvres.table(view).items():
        start = f"/maneuver {typed(each.name)}:"
        inner: list[Block] = [Text(manoeuvres.summary(each), Tone.QUIET), _form(start, each)]
        if view.get(OwnManoeuvre, key):
            label = phrase("sheet.remove" if isinstance(each.name, str) else "rule.restore")
            inner.append(Buttons((Button(label, f"{start} remove"),)))
        blocks.append(Group(f"manoeuvre-{key}", each.name, tuple(inner), folded=True))
    new = folded("ww.manoeuvre.new", _form("/maneuver", Manoeuvre(""), name_field()))
    return folded("ww.manoeuvre.title", new, *blocks)


def _form(start: str, row: Manoeuvre, *first: Field) -> Form:
    needs = [(phrase("ww.manoeuvre.any_weapon"), "any weapon")]
    needs += [(phrase(f"ww.manoeuvre.{it}"), it) for it in ("unarmed", "ranged", "automatic")]
    fields = (
        number_field(phrase("ww.manoeuvre.dice"), " dice + {},", row.dice),
        number_field(phrase("ww.manoeuvre.difficulty"), " dif + {},", row.difficulty),
        number_field(phrase("ww.manoeuvre.damage"), " damage + {},", row.damage),
        choice_field(phrase("fight.weapon"), " {},", needs, row.needs),
        toggle(phrase("ww.manoeuvre.knocks_down"), " knocks down,", row.knocks_down),
        toggle(phrase("ww.manoeuvre.holds"), " holds", row.holds),
    )
    return Form(start, (*first, *fields), phrase("form.save"))
