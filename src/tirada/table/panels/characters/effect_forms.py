"""The forms in which a power or a condition is written, with no grammar to learn."""

from collections.abc import Iterable

from msgspec.structs import replace

from tirada.language import Label, Language, phrase, say
from tirada.table.cards.effects import (
    SUCCESSES,
    Aspect,
    Duration,
    Effect,
    RollKind,
    Span,
    weapon_subject,
)
from tirada.table.cards.powers import Power
from tirada.table.drafting.view import View
from tirada.table.effects import wording
from tirada.table.effects.reading import GROUPS
from tirada.table.model.layout import Field, Form
from tirada.table.model.records import Character
from tirada.table.panels.fields import (
    choice_field,
    name_field,
    names_field,
    number_field,
    rare,
    toggle,
)
from tirada.table.syntax.words import quoted
from tirada.table.system.game import effect_rules_of, grades

_NONE: tuple[Label, Label] = ("—", "")
_LASTING = Aspect.DICE, Aspect.DIFFICULTY, Aspect.TOTAL, Aspect.TRAIT, Aspect.ACTIONS
_DURATIONS = (
    Duration(),
    *(Duration(span, count) for span in (Span.TURNS, Span.ROLLS) for count in (1, 2, 3, 5)),
    Duration(Span.EPISODE),
    Duration(Span.ALWAYS),
)


def power_form(view: View, owner: Character | None, power: Power | None = None) -> Form:
    """For a new one or, given one, to change it. With no owner it is the library's."""
    rules, old = effect_rules_of(view), power or Power("")
    start = f"/power {quoted(owner.name) if owner else 'library'}:"
    intent = f" change {quoted(old.name)}:" if power else " new"
    kinds = [
        (phrase(f"power.kind.{it}"), it) for it in dict.fromkeys((*rules.kinds, old.kind)) if it
    ]
    fields = [
        name_field(f'{intent} "{{}}",', value=old.name),
        choice_field(phrase("power.kind_name"), " kind {},", [_NONE, *kinds], old.kind),
        number_field(phrase("power.level_name"), " level {},", old.level or None),
        *(
            number_field(
                phrase("power.cost_in", pool=label), f" cost {{}} {key},", old.costs.get(key)
            )
            for key, label in rules.pools.items()
        ),
        Field(phrase("power.roll_name"), " roll {},", value=old.roll),
        *effect_fields(view, owner, old.effects, is_power=True),
        _duration_field(old.duration),
        toggle(phrase("power.reflexive_name"), " reflexive,", old.reflexive),
        rare(Field(phrase("power.origin"), ' origin "{}",', value=old.origin)),
        Field(phrase("power.description"), " description {}", value=old.description),
    ]
    return Form(start, tuple(fields), phrase("form.save"))


def condition_form(view: View, targets: list[Character], fixed: bool) -> Form:
    """For those characters or, unless they are `fixed`, for any of them."""
    who = () if fixed else (names_field(phrase("turn.who"), targets, " {}:"),)
    fields = (
        *who,
        name_field(' "{}",'),
        *effect_fields(view, targets[0] if fixed else None, (), is_power=False),
        _duration_field(Duration()),
        toggle(phrase("condition.hidden"), " hidden"),
    )
    start = f"/condition {quoted(targets[0].name)}:" if fixed else "/condition"
    return Form(start, fields, phrase("form.apply"))


def condition_fields(view: View, lasts: bool) -> tuple[Field, ...]:
    """For one that is kept in a table, and so is on nobody yet."""
    effects = effect_fields(view, None, (), is_power=False)
    return name_field(' "{}",'), *effects, *([_duration_field(Duration())] if lasts else [])


def _duration_field(current: Duration) -> Field:
    choices = [
        (wording.duration(it), wording.typed_duration(it))
        for it in dict.fromkeys((*_DURATIONS, current))
    ]
    return choice_field(
        phrase("effect.duration"), " lasts {},", choices, wording.typed_duration(current)
    )


def effect_fields(
    view: View, owner: Character | None, effects: tuple[Effect, ...], is_power: bool
) -> list[Field]:
    """A row for each effect that it has, and a blank one. Saving makes room for another."""
    counted = [each for each in effects if each.aspect not in (Aspect.TEXT, Aspect.NO_WOUNDS)]
    texts = [each.subject for each in effects if each.aspect is Aspect.TEXT] or [""]
    fields = [field for each in (*counted, None) for field in _row(view, owner, each, is_power)]
    if not counted:
        fields += map(rare, _row(view, owner, None, is_power))
    is_spared = Effect(Aspect.NO_WOUNDS) in effects
    return [
        *fields,
        rare(toggle(phrase("effect.no_wounds_name"), " effect ignores wounds,", is_spared)),
        *(rare(Field(phrase("effect.text_name"), ' effect "{}",', value=each)) for each in texts),
    ]


def _row(view: View, owner: Character | None, effect: Effect | None, is_power: bool) -> list[Field]:
    rules = effect_rules_of(view)
    aspects: list[tuple[Label, Label]] = [
        (phrase(f"effect.name.{each}"), "points" if each is Aspect.TRAIT else each.value)
        for each in _LASTING
        if each in rules.aspects
    ]
    subjects = [*filter(None, RollKind), *(f"group:{each}" for each in GROUPS)]
    subjects += map(weapon_subject, rules.weapons(view, owner))
    subjects += dict.fromkeys(f"trait:{key}" for _, key in rules.changeable(view).names)
    if effect and effect.lasts and effect.subject and effect.subject not in subjects:
        subjects.append(effect.subject)
    targets = [
        (wording.subject(view, it), _english(wording.subject(view, it, typed=True)))
        for it in subjects
    ]
    amounts = [Effect(Aspect.DICE, sign * n) for sign in (1, -1) for n in range(1, 11)]
    if is_power:
        amounts += [Effect(Aspect.DICE, sign, times=SUCCESSES) for sign in (1, -1)]
        amounts += [Effect(Aspect.DICE, 1, times=f"{n}d10") for n in range(1, 11)]
        amounts += [Effect(Aspect.DICE, n) for _, n in grades(view) if rules.ordeals]
        aspects += _instant(view)
    sizes = [(wording.amount(it), _typed_amount(it)) for it in dict.fromkeys(amounts)]
    amount = _typed_amount(effect) if effect else ""
    if effect and amount not in (value for _, value in sizes):
        sizes.append((wording.amount(effect), amount))
    aimed = (
        _english(wording.subject(view, effect.subject, typed=True))
        if effect and effect.lasts and effect.subject
        else ""
    )
    what = _typed_aspect(effect) if effect else ""
    subject = choice_field(phrase("effect.applies_to"), " to {},", [_NONE, *targets], aimed)
    return [
        choice_field(phrase("effect.what"), " effect {}:", [("—", "none"), *aspects], what),
        choice_field(phrase("effect.amount"), " {}", sizes, amount),
        replace(subject, empty=","),
    ]


def _instant(view: View) -> Iterable[tuple[Label, Label]]:
    rules = effect_rules_of(view)
    effects = [
        Effect(Aspect.DAMAGE, subject=kind, soakable=it)
        for kind in ("", *rules.harms)
        for it in (False, True)
    ]
    effects += [Effect(Aspect.HEALING, subject=kind) for kind in ("", *rules.harms)]
    for each in effects if rules.harms else ():
        label: Label = phrase(f"effect.name.{each.aspect}")
        if each.subject:
            label = phrase(
                "effect.of_kind", effect=label, kind=rules.harms.get(each.subject, each.subject)
            )
        yield (
            phrase("effect.soakable", effect=label) if each.soakable else label,
            _typed_aspect(each),
        )
    yield from ((label, key) for key, label in rules.ordeals.items())


def _typed_aspect(effect: Effect) -> str:
    if effect.lasts:
        return "points" if effect.aspect is Aspect.TRAIT else effect.aspect.value
    if effect.aspect is Aspect.ORDEAL:
        return effect.subject
    return " ".join(
        filter(None, (effect.aspect.value, effect.subject, "soakable" * effect.soakable))
    )


def _typed_amount(effect: Effect) -> str:
    return "-" * (effect.amount < 0) + (effect.times or str(abs(effect.amount)))


def _english(label: Label) -> str:
    return say(label, Language.ENGLISH)
