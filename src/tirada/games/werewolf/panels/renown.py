"""Renown and rank, on a sheet and on the GM's desk."""

from collections.abc import Iterable

from tirada.games.werewolf.play.world.renown import lacking, prospect, ripe
from tirada.games.werewolf.rules.sheet import sheet_of
from tirada.games.werewolf.rules.traits import RENOWN
from tirada.language import phrase
from tirada.table.characters.players import played_characters
from tirada.table.drafting.view import View
from tirada.table.model.layout import Block, Button, Buttons, Field, Form, Grid, Group, Text, Tone
from tirada.table.model.records import Character
from tirada.table.panels.fields import choice_field, names_field, number_field
from tirada.table.syntax.words import quoted

_KINDS = [(phrase(f"ww.trait.{kind}"), kind) for kind in RENOWN]


def on_sheet(view: View, character: Character, dots: Iterable[Block]) -> Group:
    sheet = sheet_of(view, character)
    rows = ((phrase(f"ww.trait.temporary_{it}"), str(sheet.temporary.get(it, 0))) for it in RENOWN)
    blocks: list[Block] = [*dots, Grid(tuple(rows))]
    is_ready = lacking(view, sheet) == {}
    if text := prospect(view, sheet):
        blocks.append(Text(text, Tone.GOOD if is_ready else Tone.QUIET))
    if view.member.is_gm:
        blocks += [*_advances(view, character), _award(f"/renown {quoted(character.name)}:")]
    key = "ww.renown.rank_ready" if is_ready else "ww.renown.rank"
    note = phrase(key, rank=sheet.base("rank"))
    return Group("renown", phrase("ww.renown.title"), tuple(blocks), note, folded=True)


def review(view: View, folded: bool) -> Group:
    """Each cell is the permanent value and, in brackets, the temporary one."""
    players, rows = played_characters(view), []
    for each in players:
        sheet = sheet_of(view, each)
        rows.append(
            (each.name, *(f"{sheet.base(k)} ({sheet.temporary.get(k, 0)})" for k in RENOWN))
        )
    blocks = (
        Grid(tuple(rows), ("", *(label for label, _ in _KINDS))),
        Text(phrase("ww.renown.legend"), Tone.QUIET),
        *(block for each in players for block in _advances(view, each)),
        _award("/renown", names_field(phrase("turn.who"), players, " {}:")),
    )
    return Group("renown-review", phrase("ww.renown.title"), blocks, folded=folded)


def _award(start: str, *first: Field) -> Form:
    fields = (
        choice_field(phrase("ww.pool.which"), " {}", _KINDS),
        number_field(phrase("ww.renown.points"), " + {}", 1, required=True),
        Field(phrase("points.reason"), " # {}"),
    )
    return Form(start, (*first, *fields), phrase("ww.renown.award"))


def _advances(view: View, character: Character) -> list[Block]:
    sheet, name = sheet_of(view, character), quoted(character.name)
    buttons = [
        Button(
            phrase("ww.renown.make_permanent", kind=phrase(f"ww.trait.{kind}")),
            f"/renown {name}: {kind} permanent",
        )
        for kind in ripe(view, sheet)
    ]
    if lacking(view, sheet) == {}:
        rank = sheet.base("rank") + 1
        buttons.append(Button(phrase("ww.renown.raise", rank=rank), f"/sheet {name}: rank {rank}"))
    return [Buttons(tuple(buttons), character.name)] if buttons else []
