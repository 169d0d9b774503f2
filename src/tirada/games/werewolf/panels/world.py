"""Packs, the Umbra, the Delirium and getting points back: on a sheet, and on the GM's desk."""

from msgspec.structs import replace

from tirada.games.werewolf.play.garou import Moon
from tirada.games.werewolf.play.world.delirium import WILLPOWERS, reaction
from tirada.games.werewolf.rules import umbra
from tirada.games.werewolf.rules.packs import Pack, pack_of
from tirada.games.werewolf.rules.sheet import Sheet, sheet_of
from tirada.games.werewolf.rules.stance import stance_of
from tirada.language import Label, phrase
from tirada.table.cards.fight import fight_of
from tirada.table.characters.players import players_here
from tirada.table.drafting.view import View, acting
from tirada.table.effects import wording
from tirada.table.model.layout import Block, Button, Buttons, Field, Form, Grid, Group, Text, Tone
from tirada.table.model.records import TABLE, Character
from tirada.table.panels.characters.effect_forms import effect_fields
from tirada.table.panels.fields import choice_field, folded, name_field, names_field, number_field
from tirada.table.syntax.words import quoted


def side_tags(sheet: Sheet) -> list[Text]:
    return [] if sheet.side == "earth" else [Text(phrase(f"ww.side.{sheet.side}"), Tone.STRONG)]


def step_button(view: View, character: Character) -> list[Button]:
    sheet, held = sheet_of(view, character), stance_of(view, character)
    if not (sheet.breed and sheet.base("gnosis")) or sheet.is_down:
        return []
    if held.crossing or "rage" in held.once:
        return []
    key = "ww.umbra.leave" if sheet.in_umbra else "ww.umbra.enter"
    return [Button(phrase(key, rating=umbra.gauntlet(view)), acting(character, "/umbra"))]


def moon_and_spirit(view: View, character: Character) -> list[Block]:
    sheet, moon = sheet_of(view, character), view.get(Moon, TABLE)
    if sheet.breed is None or sheet.is_down:
        return []
    buttons = step_button(view, character)
    if moon and sheet.saw_moon != moon.night:
        buttons.append(Button(phrase("ww.pool.see_moon"), acting(character, "/moongaze")))
    blocks: list[Block] = [Buttons(tuple(buttons))] if buttons else []
    if not fight_of(view, character):
        hours = number_field(phrase("ww.pool.hours"), " {}", 1, required=True)
        blocks.append(Form(acting(character, "/meditate"), (hours,), phrase("ww.row.meditate")))
    return [folded("ww.umbra.sheet_title", *blocks)] if blocks else []


def pack_on_sheet(view: View, character: Character) -> list[Block]:
    pack = pack_of(view, character.id)
    if pack is None:
        return []
    return [Group("pack", phrase("ww.pack.one"), _described(view, pack), pack.name, folded=True)]


def _described(view: View, pack: Pack) -> tuple[Block, ...]:
    members = tuple(each.name for each in view.characters_of(pack.members))
    rows: list[tuple[Label, Label]] = [
        (phrase("ww.pack.members"), phrase("list.terms", terms=members))
    ]
    if pack.totem:
        rows.append((phrase("ww.trait.totem"), pack.totem))
    if effects := tuple(wording.effect(view, each) for each in pack.effects):
        rows.append((phrase("ww.pack.gives"), phrase("list.terms", terms=effects)))
    return Grid(tuple(rows)), *([Text(pack.notes, Tone.QUIET)] if pack.notes else [])


def packs(view: View) -> Group:
    blocks: list[Block] = []
    for pack in view.all(Pack).values():
        end = Button(phrase("sheet.remove"), f"/pack {quoted(pack.name)}: end", Tone.BAD)
        editor = _pack_form(view, pack), Buttons((end,))
        blocks.append(Group(f"pack-{pack.id}", pack.name, editor, pack.totem or None, folded=True))
    return folded("ww.pack.title", *blocks, folded("ww.pack.new", _pack_form(view, Pack("", ""))))


def _pack_form(view: View, pack: Pack) -> Form:
    members = view.characters_of(pack.members) if pack.name else players_here(view)
    fields = (
        *(() if pack.name else (name_field(),)),
        names_field(phrase("ww.pack.members"), view.characters(), " members {},", members),
        Field(phrase("ww.trait.totem"), ' totem "{}",', value=pack.totem, empty=' totem "",'),
        *effect_fields(view, None, pack.effects, is_power=False),
        Field(phrase("ww.pack.notes"), " notes {}", value=pack.notes, empty=" notes"),
    )
    start = f"/pack change {quoted(pack.name)}: effect none," if pack.name else "/pack new"
    return Form(start, fields, phrase("form.save"))


def gauntlet(view: View) -> Group:
    now, (lowest, highest) = umbra.gauntlet(view), umbra.RATINGS
    ratings = (
        Button(str(each), f"/gauntlet {each}", pressed=each == now)
        for each in range(lowest, highest + 1)
    )
    sides = [(phrase("ww.side.umbra"), "in"), (phrase("ww.side.earth"), "out")]
    fields = (
        names_field(phrase("turn.who"), view.characters(), " {}:"),
        choice_field(phrase("ww.umbra.where"), " {}", sides),
    )
    blocks = (
        Buttons(tuple(ratings), phrase("ww.row.gauntlet")),
        Form("/umbra", fields, phrase("ww.umbra.move")),
    )
    return replace(folded("ww.umbra.title", *blocks), note=str(now))


def delirium(view: View) -> Group:
    humans = [each for each in view.characters() if sheet_of(view, each).breed is None]
    rows = tuple((str(each), reaction(view, each)) for each in WILLPOWERS)
    fields = (
        choice_field(phrase("ww.trait.willpower"), " {}:", [(row, row) for row, _ in rows]),
        Field(phrase("ww.delirium.new_text"), " {}"),
    )
    rewrite = Form("/delirium table", fields, phrase("form.save"))
    witnesses = names_field(phrase("ww.delirium.who"), humans, " {}")
    return folded(
        "ww.delirium.title",
        *([Form("/delirium", (witnesses,), phrase("ww.delirium.submit"))] if humans else []),
        folded("ww.delirium.table", Grid(rows), rewrite),
    )
