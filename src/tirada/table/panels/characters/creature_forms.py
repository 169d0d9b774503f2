"""The forms in which a creature of the library is made and changed."""

from collections.abc import Iterator

from tirada.language import Language, phrase, say
from tirada.table.cards.library import LibraryCreature
from tirada.table.drafting.draft import Draft
from tirada.table.drafting.view import View
from tirada.table.filing import creatures, library
from tirada.table.model.layout import Field, Form
from tirada.table.panels.fields import name_field, number_field, toggle
from tirada.table.syntax.words import quoted
from tirada.table.system.game import sheets_of


def new_creature(view: View) -> Form:
    fields = [name_field(' new "{}",')]
    if sheets_of(view).sheet_io().has_vehicles:
        fields.append(toggle(phrase("library.is_vehicle"), " mech,"))
    fields += (Field(phrase("character.traits"), " {}"), *_from_the_library(view))
    return Form("/creature library:", tuple(fields), phrase("form.save"))


def changed_creature(draft: Draft, entry: LibraryCreature) -> Form:
    """What is emptied or unticked is dropped."""
    fields = [name_field(' "{}",' + " mech," * entry.vehicle, value=entry.name)]
    traits = {claim.key: (claim, said) for claim, said in creatures.traits_of(draft, entry)}
    for claim, said in traits.values():
        number = say(claim.value, Language.ENGLISH).removeprefix("= ")
        if number.removeprefix("-").isdigit():
            sign = "" if claim.key.startswith("specialty") else "= "  # or `-2` is a change
            pattern = f"; {say(claim.subject, Language.ENGLISH)} {sign}{{}}"
            fields.append(number_field(claim.subject, pattern, int(number)))
        else:
            label = phrase("list.terms", terms=tuple(said))
            fields.append(toggle(label, f"; {claim.typed(Language.ENGLISH)}", on=True))
    fields.append(Field(phrase("library.more_traits"), "; {}"))
    for name, part in creatures.belongings(entry):
        kept = f"; keep: {part.command} {quoted(say(name, Language.ENGLISH))}"
        fields.append(toggle(name, kept, on=True))
    start = f"/creature library: change {quoted(entry.name)}:"
    return Form(start, (*fields, *_from_the_library(draft)), phrase("form.save"))


def _from_the_library(view: View) -> Iterator[Field]:
    for kind in library.kinds(view)[:-1]:
        label = phrase("library.by_name", kind=phrase(f"library.many.{kind}"))
        yield Field(label, f"; {kind}s: {{}}")
