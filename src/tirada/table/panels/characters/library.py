"""The table's library: on the GM's desk, on a sheet, and as the answer to a search."""

from msgspec.structs import replace

from tirada.language import Label, Language, fold, phrase
from tirada.table.cards.library import LibraryGear, Shelved
from tirada.table.cards.powers import LibraryPower
from tirada.table.drafting.view import View
from tirada.table.effects.casting import powers_of
from tirada.table.filing import creatures, library
from tirada.table.model.layout import Block, Blocks, Button, Buttons, Field, Form, Group, Text, Tone
from tirada.table.model.records import Character
from tirada.table.panels.characters.creature_forms import new_creature
from tirada.table.panels.characters.effect_forms import power_form
from tirada.table.panels.fields import choice_field, folded, number_field, toggle
from tirada.table.syntax.words import Words, quoted
from tirada.table.system.game import gear_kind

PAGE = 20
MOST_CHOICES = 60  # past it, a list to choose from gives way to a search


def desk(view: View) -> Group:
    """However much it holds, at most a page of it is drawn."""
    everything = _sorted(library.entries(view))
    blocks: list[Block] = []
    if len(everything) > PAGE:
        kinds = ((kind, len(library.entries(view, kind))) for kind in library.kinds(view))
        counted = (
            Button(phrase("library.counted", kind=_plural(kind), count=count), f"/library {kind}")
            for kind, count in kinds
            if count
        )
        blocks += (_search("/library"), Buttons(tuple(counted)))
    else:
        blocks += (_entry(view, each, None) for each in everything)
    for kind in library.kinds(view):
        blocks.append(folded(f"library.new.{kind}", entry_form(view, kind, None)))
    return Group("library", phrase("library.title"), tuple(blocks), str(len(everything)), True)


def listing(view: View, kind: str, text: str, page: int, taker: Character | None) -> Group:
    found = _sorted([it for it in library.entries(view.known, kind) if fold(text) in fold(it.name)])
    taker = taker or (None if view.member.is_gm else next(iter(view.own_characters()), None))
    blocks: list[Block] = [_entry(view, it, taker) for it in found[(page - 1) * PAGE :][:PAGE]]
    start = f"/library {kind}" + (f" for {quoted(taker.name)}:" if taker else "")
    turns = [("library.previous", page - 1)] if page > 1 else []
    turns += [("library.next", page + 1)] if len(found) > page * PAGE else []
    buttons = (Button(phrase(key), f"{start} page {to} {quoted(text)}") for key, to in turns)
    blocks += [Buttons(tuple(buttons))] if turns else []
    nothing = (Text(phrase("library.nothing"), Tone.QUIET),)
    return Group("shelf", phrase("library.title"), tuple(blocks) or nothing, str(len(found)))


def taking(view: View, character: Character) -> Blocks:
    """For whoever may edit that sheet."""
    name, blocks = quoted(character.name), list[Block]()
    held = {each.name for each in powers_of(view, character.id)}
    for kind in library.kinds(view)[:-1]:
        offered = [
            it for it in library.entries(view, kind) if kind != "power" or it.name not in held
        ]
        if len(offered) > MOST_CHOICES:
            blocks.append(search_for(character, kind))
        elif offered:
            choices = [(each.name, quoted(each.name)) for each in _sorted(offered)]
            field = choice_field(_plural(kind), " {}", choices)
            blocks.append(Form(f"/{kind} {name}:", (field,), phrase("power.add")))
    return (folded("power.from_library", *blocks),) if blocks else ()


def keeping(view: View, character: Character) -> Form:
    """For the GM: all of a character, or one of its things."""
    things = [
        (each.command, Words(each.typed(Language.ENGLISH)).until(","))
        for each in creatures.claims_of(view, character)
        if each.command in library.kinds(view)
    ]
    things += [("power", each.name) for each in powers_of(view, character.id)]
    choices: list[tuple[Label, Label]] = [(phrase("library.whole", name=character.name), "")]
    choices += [(name, f"{kind} {quoted(name)}") for kind, name in things]
    field = choice_field(phrase("library.keep"), " {}", choices)
    return Form(f"/library save {quoted(character.name)}:", (field,), phrase("library.keep"))


def entry_form(view: View, kind: str, entry: Shelved | None) -> Form:
    """For a new one or, given one, to change it."""
    if kind == "creature":
        return new_creature(view)
    if kind == "power":
        form = power_form(view, None, entry.power if isinstance(entry, LibraryPower) else None)
    else:
        gear = gear_kind(view, kind)
        item = gear.blank
        if isinstance(entry, LibraryGear):
            item = gear.read(view, entry.name, Words(entry.terms))
        form = gear.form(view, f"/{kind} library:", item)
    hidden = toggle(phrase("sheet.secret_skill"), " hidden", bool(entry and entry.hidden))
    return replace(form, fields=(hidden, *form.fields))


def _entry(view: View, entry: Shelved, taker: Character | None) -> Group:
    kind, name = entry.kind, quoted(entry.name)
    blocks: list[Block] = [Text(library.summary(view, entry), Tone.QUIET)]
    if isinstance(entry, LibraryPower) and entry.power.description:
        blocks.append(Text(entry.power.description))
    buttons = []
    if kind == "creature":
        fields = (
            number_field(phrase("library.how_many"), " {}", 1, required=True),
            toggle(phrase("character.is_hidden"), " hidden"),
        )
        blocks.append(Form(f"/creature {name}:", fields, phrase("library.bring")))
    elif taker:
        line = f"/{kind} {quoted(taker.name)}: {name}"
        buttons.append(Button(phrase("library.give", name=taker.name), line, Tone.STRONG))
    if view.member.is_gm:
        buttons.append(Button(phrase("form.edit"), f"/{kind} library: edit {name}", Tone.QUIET))
        buttons.append(Button(phrase("sheet.remove"), f"/{kind} library: remove {name}", Tone.BAD))
    blocks += [Buttons(tuple(buttons))] if buttons else []
    note: Label = phrase(f"library.one.{kind}")
    if entry.hidden and kind != "creature":
        note = phrase("library.is_hidden", kind=note)
    return Group(f"shelved-{entry.id}", entry.name, tuple(blocks), note, folded=True)


def search_for(character: Character, kind: str) -> Form:
    return _search(f"/library {kind} for {quoted(character.name)}:", _plural(kind))


def _search(start: str, label: Label = "") -> Form:
    field = Field(label or phrase("form.name"), ' "{}"')
    return Form(f"{start} page 1", (field,), phrase("library.search"))


def _plural(kind: str) -> Label:
    return phrase(f"library.many.{kind}")


def _sorted(entries: list[Shelved]) -> list[Shelved]:
    return sorted(entries, key=lambda each: (each.kind, fold(each.name)))
