"""How a Werewolf sheet is laid out, with its editors."""

from tirada.games.werewolf.panels import equipment, renown, world
from tirada.games.werewolf.play.editing import usual_range
from tirada.games.werewolf.play.garou import Moon
from tirada.games.werewolf.play.small_actions import PACES, speed
from tirada.games.werewolf.rules import health
from tirada.games.werewolf.rules.sheet import (
    BEINGS,
    LEVELS,
    Harm,
    Sheet,
    condition,
    form_bonus,
    rating,
    sheet_of,
)
from tirada.games.werewolf.rules.traits import (
    ABILITIES,
    ATTRIBUTE_GROUPS,
    ATTRIBUTES,
    AUSPICE_MOONS,
    BACKGROUNDS,
    BREED_FORMS,
    FORMS,
    FRENZY_FORMS,
    NAMES,
    POOLS,
    RENOWN,
)
from tirada.language import Label, phrase
from tirada.table.cards.fight import fight_of
from tirada.table.characters.skills import Skill
from tirada.table.drafting.view import View, acting
from tirada.table.model.layout import (
    Block,
    Blocks,
    Box,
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
    Track,
)
from tirada.table.model.records import TABLE, Character
from tirada.table.panels.characters.sheets import dot_range, may_edit, may_rate
from tirada.table.panels.fields import choice_field, folded, number_field, toggle
from tirada.table.panels.fights.combat import habit_buttons, wound_forms
from tirada.table.syntax.words import quoted

_FILLS = {Harm.AGGRAVATED: 3, Harm.LETHAL: 2, Harm.BASHING: 1}


def layout(view: View, character: Character) -> Blocks:
    sheet = sheet_of(view, character)
    start = f"/sheet {quoted(character.name)}:" if may_edit(view, character) else None

    rated = start if may_rate(view, character) else None

    def dots(key: str) -> Dots:
        now, base = rating(view, sheet, key), sheet.base(key)
        notes: list[Label] = [sheet.specialties[key]] if key in sheet.specialties else []
        if now != max(0, base + form_bonus(view, sheet, key)):
            notes.append(phrase("effect.now", value=now))
        elif now != base:
            notes.append(
                phrase("ww.sheet.in_form", value=now, form=phrase(f"ww.form.{sheet.form}"))
            )
        note = phrase("list.terms", terms=tuple(notes)) if notes else None
        lowest, highest = dot_range(character, base, *usual_range(view, key))
        edit = rated and f"{rated} {NAMES.typed(view, key)} {{}}"
        return Dots(NAMES.label(view, key), base, highest, lowest, edit, True, note)

    abilities = (*ABILITIES, *view.all(Skill))
    # Bought abilities are listed here again, so that a row stays under the finger that sets it.
    every = folded("sheet.more", *map(dots, abilities))
    has_renown = sheet.breed or sheet.temporary or any(map(sheet.base, RENOWN))
    blocks = [
        health_track(view, sheet),
        *([Tags(tuple(tags))] if (tags := world.side_tags(sheet)) else []),
        *pool_dots(view, sheet, start),
        *(body_buttons(view, character) if view.controls(character) else ()),
        *(world.moon_and_spirit(view, character) if view.controls(character) else ()),
        *(
            Group(name, phrase(f"ww.sheet.{name}"), tuple(map(dots, keys)))
            for name, keys in ATTRIBUTE_GROUPS.items()
        ),
        Group(
            "abilities",
            phrase("ww.sheet.abilities"),
            (*(dots(k) for k in abilities if sheet.base(k)), every),
        ),
        Group("pools", phrase("ww.sheet.pools"), tuple(map(dots, POOLS))),
        Group(
            "backgrounds",
            phrase("ww.sheet.backgrounds"),
            tuple(map(dots, BACKGROUNDS)),
            folded=True,
        ),
        *([renown.on_sheet(view, character, map(dots, (*RENOWN, "rank")))] if has_renown else []),
        *world.pack_on_sheet(view, character),
        _details(view, sheet, start, rated is not None),
        equipment.weapons(view, character, sheet, start is not None),
        equipment.armour(view, character, sheet, start is not None),
    ]
    if rated and character.owner and sheet.breed is None:
        breeds = (
            Button(phrase(f"ww.breed.{each}"), f"{start} breed {each}") for each in BREED_FORMS
        )
        blocks.insert(0, Buttons(tuple(breeds), phrase("ww.sheet.choose_breed")))
    if view.controls(character):
        blocks.append(habit_buttons(view, character))
    if view.member.is_gm:
        blocks[:0] = fate_buttons(view, character)
        blocks.append(
            wound_forms(character, choice_field(phrase("ww.sheet.harm"), " {}", equipment.HARMS))
        )
    return tuple(blocks)


def health_track(view: View, sheet: Sheet) -> Track | Meter:
    left = sheet.capacity - sheet.damage
    if sheet.is_spirit:
        return Meter(phrase("ww.trait.essence"), left, sheet.capacity)
    if sheet.capacity != len(LEVELS):
        text = phrase("ww.sheet.levels_left", level=condition(sheet), left=left, all=sheet.capacity)
        return Meter(phrase("ww.sheet.health"), left, sheet.capacity, text)
    marks = [harm for harm in _FILLS for _ in range(sheet.wounds.get(harm, 0))]
    penalties, boxes = view.numbers("health"), []
    for place, level in enumerate(LEVELS):
        harm = marks[place] if place < len(marks) else None
        note = str(penalties.get(level, "")).replace("-", "−")
        fill, meaning = (_FILLS[harm], harm.label) if harm else (0, None)
        is_beyond = level == LEVELS[-1] and (sheet.dead or sheet.dying)
        name = condition(sheet) if is_beyond else phrase(f"ww.level.{level}")
        boxes.append(Box(name, note, fill, meaning))
    return Track(phrase("ww.sheet.health"), tuple(boxes))


def pool_dots(view: View, sheet: Sheet, start: str | None) -> list[Block]:
    """What is left of each pool that it has."""
    return [
        Dots(
            phrase(f"ww.trait.current_{pool}"),
            sheet.current.get(pool, 0),
            max(sheet.base(pool), sheet.current.get(pool, 0)),
            edit=start and f"{start} current {pool} {{}}",
        )
        for pool in POOLS
        if sheet.base(pool) or sheet.current.get(pool)
    ]


def body_buttons(view: View, character: Character) -> list[Block]:
    """Shifting, regeneration and frenzy, as far as they are open to it now."""
    sheet, blocks = sheet_of(view, character), list[Block]()
    if sheet.breed is None or sheet.dead:
        return blocks
    open_to_it = FRENZY_FORMS if sheet.frenzy else FORMS
    forms = [(phrase(f"ww.form.{form}"), form) for form in open_to_it if form != sheet.form]
    usual = (
        "crinos"
        if sheet.form != "crinos"
        else "hispo"
        if sheet.frenzy
        else BREED_FORMS[sheet.breed]
    )
    fields = [
        choice_field(phrase("ww.shift.to"), " {}", forms, usual if usual != sheet.form else "")
    ]
    if sheet.current.get("rage"):
        fields.append(toggle(phrase("ww.shift.with_rage"), " rage"))
    shift = Form(acting(character, "/form"), tuple(fields), phrase("ww.shift.submit"))
    title, now = phrase("ww.trait.form"), phrase(f"ww.form.{sheet.form}")
    blocks.append(Group(f"form-{character.id}", title, (shift,), now, folded=True))
    buttons = []
    if health.why_not_regenerate(sheet) is None:
        if not sheet.is_down:
            buttons.append(Button(phrase("ww.health.regenerate"), acting(character, "/regenerate")))
        if sheet.is_down or not fight_of(view, character):
            buttons.append(Button(phrase("ww.health.rest"), acting(character, "/regenerate rest")))
    if sheet.frenzy:
        blocks.append(Tags((Text(phrase("ww.frenzy.name"), Tone.BAD),)))
        buttons.append(Button(phrase("ww.frenzy.stop"), acting(character, "/frenzy stop")))
        if view.member.is_gm:
            buttons.append(Button(phrase("ww.frenzy.end"), acting(character, "/frenzy end")))
    elif sheet.base("rage") and view.get(Moon, TABLE):
        buttons.append(Button(phrase("ww.frenzy.roll"), acting(character, "/frenzy")))
    return [*blocks, Buttons(tuple(buttons))] if buttons else blocks


def _details(view: View, sheet: Sheet, start: str | None, is_open: bool) -> Group:
    breed = phrase(f"ww.breed.{sheet.breed or 'human'}")
    rows: list[tuple[Label, Label]] = [(phrase("ww.trait.breed"), breed)]
    if sheet.being != "normal":
        rows.append((phrase("ww.trait.being"), phrase(f"ww.being.{sheet.being}")))
    if sheet.auspice:
        rows.append((phrase("ww.trait.auspice"), phrase(f"ww.auspice.{sheet.auspice}")))
    if sheet.tribe:
        rows.append((phrase("ww.trait.tribe"), sheet.tribe))
    if sheet.soaks is not None:
        kinds = tuple(harm.label for harm in sheet.soaks) or (phrase("ww.sheet.soak_nothing"),)
        rows.append((phrase("ww.trait.soak"), phrase("list.terms", terms=kinds)))
    rows += [(phrase(f"ww.pace.{pace}"), f"{speed(view, sheet, pace)} m") for pace in PACES]
    blocks: list[Block] = [Grid(tuple(rows))]
    if start:
        blocks += [_identity_form(sheet, start)] if is_open else []
        blocks += [_being_form(view, sheet, start)] if is_open and not sheet.breed else []
        blocks.append(_specialty_form(view, sheet, start))
    return Group("details", phrase("sheet.details"), tuple(blocks), breed, folded=True)


def _identity_form(sheet: Sheet, start: str) -> Form:
    breeds = [(phrase(f"ww.breed.{each}"), each) for each in ("human", *BREED_FORMS)]
    auspices: list[tuple[Label, Label]] = [("—", "none")]
    auspices += [(phrase(f"ww.auspice.{each}"), each) for each in AUSPICE_MOONS]
    soaks: list[tuple[Label, Label]] = [
        (phrase("ww.sheet.soak_usual"), "usual"),
        (phrase("ww.sheet.soak_nothing"), "nothing"),
    ]
    kinds = tuple(Harm)
    for soaked in dict.fromkeys((kinds[:1], kinds[:2], kinds, sheet.soaks or kinds)):
        soaks.append(
            (phrase("list.terms", terms=tuple(each.label for each in soaked)), " ".join(soaked))
        )
    soak = "usual" if sheet.soaks is None else " ".join(sheet.soaks) or "nothing"
    fields = (
        choice_field(phrase("ww.trait.breed"), " breed {},", breeds, sheet.breed or "human"),
        choice_field(phrase("ww.trait.auspice"), " auspice {},", auspices, sheet.auspice or "none"),
        Field(phrase("ww.trait.tribe"), ' tribe "{}",', value=sheet.tribe, empty=' tribe "",'),
        choice_field(phrase("ww.trait.soak"), " soak {}", soaks, soak),
    )
    return Form(start, fields, phrase("form.save"))


def _being_form(view: View, sheet: Sheet, start: str) -> Form:
    beings = (each for each in BEINGS if view.member.is_gm or each != "spirit")
    choices = [(phrase(f"ww.being.{each}"), each) for each in beings]
    fields = [choice_field(phrase("ww.trait.being"), " being {},", choices, sheet.being)]
    if view.member.is_gm and sheet.is_spirit:
        essence, pattern = sheet.base("essence") or None, " essence {}"
        fields.append(
            number_field(phrase("ww.trait.essence"), pattern, essence, empty=" essence 0")
        )
    elif view.member.is_gm:
        label = phrase("ww.trait.health_levels")
        fields.append(number_field(label, " health levels {}", sheet.health_levels))
    return Form(start, tuple(fields), phrase("form.save"))


def _specialty_form(view: View, sheet: Sheet, start: str) -> Form:
    keys = [key for key in (*ATTRIBUTES, *ABILITIES, *view.all(Skill)) if sheet.base(key)]
    traits = [(NAMES.label(view, key), NAMES.typed(view, key)) for key in keys]
    fields = (
        choice_field(phrase("ww.trait.specialty"), " specialty {}", traits),
        Field(phrase("form.name"), ' "{}"'),
    )
    return Form(start, fields, phrase("form.save"))


def fate_buttons(view: View, character: Character) -> Blocks:
    """For the GM, while a player's character is dying."""
    if not sheet_of(view, character).dying:
        return ()
    line = f"/death {quoted(character.name)}"
    buttons = (
        Button(phrase("ww.health.kill"), line, Tone.BAD),
        Button(phrase("ww.health.spare"), f"{line} no"),
    )
    return (Buttons(buttons, phrase("ww.health.dying", name=character.name)),)
