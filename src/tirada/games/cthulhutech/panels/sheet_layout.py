"""How a person's and a mecha's sheets are laid out, with their editors."""

from tirada.games.cthulhutech.panels import equipment_layout, horror
from tirada.games.cthulhutech.play.editing import MECH_RANGES
from tirada.games.cthulhutech.rules import harm, ledger
from tirada.games.cthulhutech.rules.bodies import (
    SIZES,
    Mech,
    Person,
    at_level,
    base_rating,
    base_trait,
    capacity,
    rating,
    sheet_of,
    trait,
)
from tirada.games.cthulhutech.rules.traits import (
    ARMOUR,
    ATTRIBUTES,
    DERIVED,
    HIGHEST_ATTRIBUTE,
    HIGHEST_SKILL,
    MONSTROUS,
    NAMES,
    RANKS,
    skills,
)
from tirada.language import Label, phrase
from tirada.table.drafting.view import View, acting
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
    Tags,
    Text,
    Tone,
)
from tirada.table.model.records import Character
from tirada.table.panels.characters.sheets import dot_range, may_edit, may_rate
from tirada.table.panels.fields import choice_field, folded, number_field
from tirada.table.panels.fights.combat import habit_buttons, wound_forms
from tirada.table.syntax.words import quoted


def layout(view: View, character: Character) -> Blocks:
    body = sheet_of(view, character)
    start = f"/sheet {quoted(character.name)}:" if may_edit(view, character) else None
    if isinstance(body, Mech):
        blocks = _mech(view, character, body, start)
    else:
        blocks = _person(view, character, body, start)
    return (*blocks, wound_forms(character)) if view.member.is_gm else tuple(blocks)


def damage_track(view: View, body: Person | Mech, label: Label) -> list[Block]:
    most = capacity(view, body)
    note = phrase(
        "ct.sheet.damage", level=harm.condition(view, body), damage=body.damage, most=most
    )
    if penalty := at_level(view, body, "penalty", 0):
        note = phrase("ct.sheet.penalty", note=note, penalty=penalty)
    blocks: list[Block] = [Meter(label, min(body.damage, most), most, note, Tone.BAD)]
    if isinstance(body, Mech) and body.down:
        blocks.append(
            Tags(tuple(Text(phrase("ct.sheet.down", name=n), Tone.BAD) for n in body.down))
        )
    return blocks


def _person(view: View, character: Character, person: Person, start: str | None) -> list[Block]:
    rated = start if may_rate(view, character) else None

    def dots(key: str, lowest: int, highest: int, note: Label | None = None) -> Dots:
        edit = rated and f"{rated} {NAMES.typed(view, key)} {{}}"
        value, now = base_trait(view, person, key), trait(view, person, key)
        if now != value:
            notes = (
                (note, phrase("effect.now", value=now))
                if note
                else (phrase("effect.now", value=now),)
            )
            note = phrase("list.terms", terms=notes)
        lowest, highest = dot_range(character, value, lowest, highest)
        return Dots(NAMES.label(view, key), value, highest, lowest, edit, True, note)

    def skill(key: str) -> Dots:
        level, extra = person.traits.get(key), person.specialties.get(key)
        notes = list(RANKS[level - 1 : level]) if level else []
        notes += [phrase("ct.sheet.specialty", dice=extra)] if extra else []
        note = phrase("list.terms", terms=tuple(notes)) if notes else None
        return dots(key, 0, HIGHEST_SKILL, note)

    known = {key: attribute for key, attribute in skills(view).items() if person.traits.get(key)}
    # Known skills are listed here again, so that a row stays under the finger that sets it.
    others = tuple(
        Group(f"skills-{attribute}", NAMES.label(view, attribute), listed)
        for attribute in ATTRIBUTES
        if (listed := tuple(skill(k) for k, a in skills(view).items() if a == attribute))
    )
    values = tuple(
        (NAMES.label(view, key), str(value))
        for key in (*DERIVED, *ARMOUR, *MONSTROUS)
        if (value := trait(view, person, key)) or key not in MONSTROUS
    )
    details: list[Block] = [Grid(values)]
    if rated:
        details += _person_forms(view, person, rated, tuple(known))
    elif start:
        details.append(Form(start, _number_fields(view, person, ARMOUR), phrase("form.save")))
    blocks = [
        *damage_track(view, person, phrase("sheet.damage")),
        *horror.meters(view, character, person),
        *_drama(view, character, person),
        Group(
            "attributes",
            phrase("sheet.attributes"),
            tuple(dots(k, 1, HIGHEST_ATTRIBUTE) for k in ATTRIBUTES),
        ),
        Group(
            "skills",
            phrase("ct.sheet.skills"),
            (*map(skill, known), Group("more", phrase("sheet.more"), others, folded=True)),
        ),
        Group("details", phrase("sheet.details"), tuple(details), folded=True),
        equipment_layout.weapons(view, character, person, start is not None),
        *horror.second_form(view, character, person, rated is not None),
        *_cockpit(view, character, person),
    ]
    return [*blocks, habit_buttons(view, character)] if view.controls(character) else blocks


def _number_fields(view: View, person: Person, keys: tuple[str, ...]) -> tuple[Field, ...]:
    return tuple(
        number_field(
            NAMES.label(view, key),
            f" {NAMES.typed(view, key)} = {{}},",
            person.traits.get(key),
            empty=f" {NAMES.typed(view, key)} {'auto' if key in DERIVED else 0},"
            if key in person.traits
            else "",
        )
        for key in keys
    )


def _person_forms(view: View, person: Person, start: str, known: tuple[str, ...]) -> list[Block]:
    fields = list(_number_fields(view, person, (*DERIVED, *ARMOUR, *MONSTROUS)))
    giant = [(phrase("form.no"), "no"), (phrase("form.yes"), "yes")]
    fields += [
        _size_field(person, SIZES),
        choice_field(phrase("ct.trait.giant"), " giant {}", giant, "yes" if person.giant else "no"),
    ]
    derive = Button(
        phrase("ct.sheet.derive"), f"{start} {', '.join(f'{it} auto' for it in DERIVED)}"
    )
    forms: list[Block] = [Form(start, tuple(fields), phrase("form.save"))]
    if any(key in person.traits for key in DERIVED):
        forms.append(Buttons((derive,)))
    if known:
        choices = [(NAMES.label(view, key), NAMES.typed(view, key)) for key in known]
        specialty = (
            choice_field(phrase("ct.trait.specialty"), " specialty {}", choices),
            choice_field(phrase("roll.dice"), " {}", [(n, n) for n in "120"]),
        )
        forms.append(Form(start, specialty, phrase("form.save")))
    return forms


def _size_field(body: Person | Mech, sizes: tuple[str, ...]) -> Field:
    choices = [(phrase(f"ct.size.{size}"), size) for size in sizes]
    return choice_field(phrase("ct.trait.size"), " size {},", choices, body.size)


def _drama(view: View, character: Character, person: Person) -> list[Block]:
    if not (character.owner or person.drama):
        return []
    book, most = ledger.ledger_of(view, character.id), view.number("drama", "most")
    blocks: list[Block] = [
        Meter(phrase("ct.trait.drama"), min(person.drama, most), most, str(person.drama), Tone.GOOD)
    ]
    spends = tuple(
        (str(place), each.shown_to(view.member)) for place, each in enumerate(book.spends, 1)
    )
    none = Text(phrase("ct.drama.no_spends", name=character.name), Tone.QUIET)
    inner: list[Block] = [Grid(spends) if spends else none]
    if book.buyable and view.controls(character):
        label = phrase("ct.drama.buy", cost=view.number("drama", "cost"), buyable=book.buyable)
        inner.append(Buttons((Button(label, acting(character, "/drama buy 1")),)))
    enemies = [each for each in view.characters() if not each.owner and not each.vehicle]
    if enemies and view.controls(character):
        field = choice_field(
            phrase("ct.drama.enemy"), " {}", [(e.name, quoted(e.name)) for e in enemies]
        )
        inner.append(
            Form(acting(character, "/drama against"), (field,), phrase("ct.drama.take_die"))
        )
    note = phrase("ct.sheet.xp", xp=person.xp)
    return [*blocks, Group("ledger", phrase("ct.drama.ledger"), tuple(inner), note, folded=True)]


def _cockpit(view: View, character: Character, person: Person) -> list[Block]:
    line = f"/pilot {quoted(character.name)}:"
    buttons = [
        Button(each.name, f"{line} {quoted(each.name)}", pressed=each.id == person.mech)
        for each in view.characters()
        if each.vehicle
        and view.controls(each)
        and view.need(Mech, each.id).pilot in (None, person.id)
    ]
    if not buttons or not view.controls(character):
        return []
    on_foot = Button(phrase("ct.mech.on_foot"), f"{line} no", pressed=person.mech is None)
    note = view.need(Character, person.mech).name if person.mech else None
    return [
        Group("cockpit", phrase("ct.mech.name"), (Buttons((on_foot, *buttons)),), note, folded=True)
    ]


def _mech(view: View, character: Character, mech: Mech, start: str | None) -> list[Block]:
    rows: list[tuple[Label, Label]] = [(phrase("ct.trait.size"), phrase(f"ct.size.{mech.size}"))]
    rows += [(phrase(f"ct.trait.{key}"), str(rating(view, mech, key))) for key in MECH_RANGES]
    blocks = damage_track(view, mech, phrase("sheet.damage"))
    if mech.pilot:
        rows.insert(0, (phrase("ct.mech.pilot"), view.need(Character, mech.pilot).name))
    elif pilots := [each for each in view.characters() if view.controls(each) and not each.vehicle]:
        names = [(each.name, quoted(each.name)) for each in pilots]
        pilot = choice_field(phrase("ct.mech.pilot"), f" {{}}: {quoted(character.name)}", names)
        blocks.append(Form("/pilot", (pilot,), phrase("ct.mech.board")))
    blocks.append(Grid(tuple(rows)))
    if start:
        fields = (
            number_field(
                phrase(f"ct.trait.{key}"),
                f" {NAMES.typed(view, key)} = {{}},",
                base_rating(view, mech, key),
                required=True,
            )
            for key in MECH_RANGES
        )
        form = Form(start, (_size_field(mech, SIZES[1:]), *fields), phrase("form.save"))
        blocks.append(folded("form.edit", form))
    return [
        *blocks,
        *equipment_layout.repairs(view, character, mech),
        equipment_layout.weapons(view, character, mech, start is not None),
        equipment_layout.systems(view, character, mech, start is not None),
    ]
