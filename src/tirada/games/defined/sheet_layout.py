"""How a sheet is laid out from its game's file, with its editors."""

from tirada.games.defined.file.definition import Definition
from tirada.games.defined.sheet import Sheet, as_rolled, base_values, most_of, sheet_of, values_now
from tirada.language import Label, phrase
from tirada.table.drafting.view import View
from tirada.table.model.layout import (
    Block,
    Blocks,
    Button,
    Buttons,
    Dots,
    Field,
    Form,
    Grid,
    Group,
    Meter,
    Text,
    Tone,
)
from tirada.table.model.records import Character
from tirada.table.panels.characters.sheets import may_edit
from tirada.table.panels.fields import choice_field, folded, name_field, number_field
from tirada.table.syntax.words import quoted

_MOST_DOTS = 10


def layout(view: View, game: Definition, character: Character) -> Blocks:
    sheet = sheet_of(view, character.id)
    start = f"/sheet {quoted(character.name)}:" if may_edit(view, character) else None
    base, now = base_values(game, sheet), values_now(view, game, sheet)
    blocks: list[Block] = [it for key in game.tracks for it in _track(game, key, base, start)]
    for section, (title, keys) in game.sections.items():
        rows = [_trait(game, key, base, now, start) for key in keys]
        typed = [key for key, row in zip(keys, rows, strict=True) if row.is_number]
        editor = _numbers_form(game, sheet, section, typed, start) if start and typed else ()
        blocks.append(Group(f"section-{section}", title, (*rows, *editor)))
    if game.texts:
        blocks.append(_texts(game, sheet, start))
    if sheet.own or not game.traits:
        blocks += _free_form(game, sheet, now, start)
    return tuple(blocks)


def _track(game: Definition, key: str, base: dict[str, int], start: str | None) -> list[Block]:
    track, most = game.tracks[key], most_of(game, key, base)
    if most <= _MOST_DOTS:
        return [Dots(track.name, base[key], most, edit=start and f"{start} {quoted(key)} {{}}")]
    meter = Meter(track.name, base[key], most, tone=Tone.BAD if track.fills else Tone.GOOD)
    steps = (
        Button(f"{step:+}".replace("-", "−"), f"{start} {quoted(key)} {step:+}", Tone.QUIET)
        for step in (-5, -1, 1, 5)
        if 0 <= base[key] + step <= most
    )
    return [meter, Buttons(tuple(steps))] if start else [meter]


def _trait(
    game: Definition, key: str, base: dict[str, int], now: dict[str, int], start: str | None
) -> Dots:
    trait, notes = game.traits[key], list[Label]()
    if now[key] != base[key]:
        notes.append(phrase("effect.now", value=now[key]))
    if trait.rolls_as:
        notes.append(f"{as_rolled(game, key, now):+}".replace("-", "−"))
    note, (lowest, highest) = (
        phrase("list.terms", terms=tuple(notes)) if notes else None,
        trait.range,
    )
    if lowest < 0 or max(highest, base[key]) > _MOST_DOTS:
        return Dots(trait.name, base[key], 0, pick=True, note=note, is_number=True)
    edit = start and f"{start} {quoted(key)} {{}}"
    return Dots(trait.name, base[key], max(highest, base[key]), lowest, edit, True, note)


def _numbers_form(
    game: Definition, sheet: Sheet, section: str, keys: list[str], start: str
) -> Blocks:
    """A derived value is left blank while it follows its formula."""
    fields = []
    for key in keys:
        trait, typed = game.traits[key], f" {quoted(key)}"
        value = sheet.numbers.get(key, None if trait.derived else trait.start)
        empty = f"{typed} auto," if trait.derived and key in sheet.numbers else ""
        fields.append(number_field(trait.name, f"{typed} = {{}},", value, empty=empty))
    form = Form(start, tuple(fields), phrase("form.save"))
    return (Group(f"edit-{section}", phrase("form.edit"), (form,), folded=True),)


def _texts(game: Definition, sheet: Sheet, start: str | None) -> Group:
    said = {key: sheet.texts.get(key, "") for key in game.texts}
    block: Block = Grid(tuple((game.texts[key], text or "—") for key, text in said.items()))
    if start:
        fields = (
            Field(game.texts[key], f' "{key}": "{{}}",', value=text, empty=f' "{key}": "",')
            for key, text in said.items()
        )
        block = Form(start, tuple(fields), phrase("form.save"))
    return Group("details", phrase("sheet.details"), (block,), folded=True)


def _free_form(
    game: Definition, sheet: Sheet, now: dict[str, int], start: str | None
) -> list[Block]:
    blocks: list[Block] = [
        Dots(name, now[key], 0, pick=True, is_number=True)
        for key, name in sheet.own.items()
        if key in now
    ]
    if texts := [(name, sheet.texts[key]) for key, name in sheet.own.items() if key in sheet.texts]:
        blocks.append(Grid(tuple(texts)))
    if start and sheet.own:
        blocks.append(folded("form.edit", *_own_forms(sheet, start)))
    if start and not game.traits:
        fields = name_field(' "{}":'), Field(phrase("defined.value"), " {}", required=True)
        about = Text(phrase("defined.free_form"), Tone.QUIET)
        form = Form(start, fields, phrase("power.add"))
        blocks.append(
            Group("new-field", phrase("defined.new_field"), (about, form), folded=bool(blocks))
        )
    return blocks


def _own_forms(sheet: Sheet, start: str) -> Blocks:
    fields = (
        number_field(name, f" {quoted(name)} = {{}},", sheet.numbers[key])
        if key in sheet.numbers
        else Field(name, f' {quoted(name)}: "{{}}",', value=sheet.texts.get(key, ""))
        for key, name in sheet.own.items()
    )
    gone = choice_field(phrase("form.name"), " {}", [(it, quoted(it)) for it in sheet.own.values()])
    return (
        Form(start, tuple(fields), phrase("form.save")),
        Form(f"{start} remove", (gone,), phrase("sheet.remove")),
    )
