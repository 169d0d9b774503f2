"""Reading an effect, a duration, and an amount that may be dice."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from tirada.dice import notation
from tirada.dice.limits import check_dice
from tirada.language import Label, Refusal, phrase
from tirada.table.cards.effects import (
    SUCCESSES,
    Aspect,
    Duration,
    Effect,
    RollKind,
    Span,
    weapon_subject,
)
from tirada.table.drafting.view import View
from tirada.table.model.records import Character
from tirada.table.syntax.words import Vocabulary, Words, is_quoted, keywords, tokens, valid_name
from tirada.table.system.game import effect_rules_of, game_of, sheets_of

GROUPS = ("physical", "social", "mental")
LARGEST_MODIFIER = 99
MOST_DAMAGE = 99_999
_LONGEST_DURATION = 999
_DICE = re.compile(r"[0-9]*\s*d[0-9]+(?:\s*[-+]\s*[0-9]+(?![0-9]*\s*d))?", re.IGNORECASE)
_ASPECTS = keywords(
    "dice|dados|dado|die",
    "difficulty|dif|dificultad|diff",
    "total|al total|to total|to the total",
    "actions|acciones|acción|action",
    "trait|puntos|punto|points|point",
    "damage|daño|de daño",
    "healing|cura|curación|de curación|heal|heals",
)
_TO = "a|al|a la|a los|a las|en|to|to the|on"
_SUBJECTS = keywords(
    "attack|ataque|ataques|atacar|attacks",
    "defence|defensa|defensas|defense|defences",
    "damage|daño",
    "soak|absorción|absorber|armadura|armour|armor",
    "initiative|iniciativa",
    "group:physical|físicos|físicas|físico|physical",
    "group:social|sociales|social",
    "group:mental|mentales|mental",
)
_SPANS = keywords(
    "turns|turnos|turno|turn",
    "rolls|tiradas|tirada|roll",
    "scene|escena|la escena|the scene",
    "episode|episodio|el episodio|the episode|sesión",
    "always|siempre|permanente|permanent",
)
SOAKABLE = "absorbible|soakable"


def is_at_bare_term(words: Words) -> bool:
    """Whether `-2 dados` or `3 turnos` comes next, with no `efecto` or `dura` before it."""
    return _bare_term(words) is not None


def _bare_term(words: Words) -> str | None:
    """Not in `T-2` or `Fase - 2`, which are names."""
    if words.position == 0 or words.text[words.position - 1] not in " ,;(":
        return None
    if words.is_at_change:
        return "effect" if words.text[words.position + 1].isdigit() else None
    return "lasts" if words.peek().isdigit() and _SPANS.get(words.peek(1)) else None


def terms_of(words: Words, terms: Vocabulary[str], what: str) -> Iterator[str]:
    """As `Words.listing`. After a comma, an effect or a duration needs no word before it."""
    while True:
        while words.take(",|;"):
            pass
        if words.done:
            return
        if words.peek(-1) in (",", ";") and (term := _bare_term(words)):
            yield term
        else:
            term = words.choose(terms, what)
            words.take(":|=")
            yield term


def read_effect(view: View, owner: Character | None, words: Words) -> Effect | None:
    effect = _read_effect(view, owner, words)
    if effect and effect.aspect not in effect_rules_of(view).aspects:
        raise Refusal("effect.not_in_this_game")
    return effect


def _read_effect(view: View, owner: Character | None, words: Words) -> Effect | None:
    """`+2 dados a Sigilo` or, as a form gives it, `dados: +2 a Sigilo`. None for a blank row."""
    if is_quoted(words.peek()):
        return Effect(Aspect.TEXT, subject=words.until(",", ";"))
    if words.take("ignora heridas|ignora las heridas|ignores wounds|ignore wounds"):
        return Effect(Aspect.NO_WOUNDS)
    if words.take("ninguno|none"):
        words.until(",")
        return None
    start = words.at
    effect = _heading(view, words)
    if effect is None or not (words.take(":") or not effect.lasts):
        effect, words.at = None, start
    if effect and effect.aspect is Aspect.ORDEAL:
        words.take("dif|dificultad|difficulty")
    first, sign = words.at, -1 if words.peek() == "-" else 1
    is_signed = words.take("+|-")
    number, times = read_amount(
        words, MOST_DAMAGE, with_successes=True, with_count=bool(effect and not effect.lasts)
    )
    if effect is None:
        typed = words.since(first)
        effect = _after_amount(view, words, typed, is_signed)
        if not is_signed and effect.aspect is Aspect.DICE and words.take("de daño|of damage"):
            raise _blow_or_bonus(f"+{typed}", f"{typed}d10", words.since(first))
        if is_signed and effect.aspect is Aspect.DAMAGE:
            raise _blow_or_bonus(typed, typed[1:].strip(), words.since(first))
    effect = replace(effect, amount=sign * number, times=times)
    return _lasting(view, owner, words, effect) if effect.lasts else _instant(view, words, effect)


def _heading(view: View, words: Words) -> Effect | None:
    """Consume what kind of effect it is, when that comes before its amount."""
    ordeals = effect_rules_of(view).ordeals
    if key := words.match(
        Vocabulary((name, key) for key, it in ordeals.items() for name in (it, key))
    ):
        return Effect(Aspect.ORDEAL, subject=key)
    aspect = words.match(_ASPECTS)
    if aspect is None:
        return None
    effect = Effect(Aspect(aspect))
    return effect if effect.lasts else _with_harm(view, words, effect)


def _blow_or_bonus(bonus: str, blow: str, typed: str) -> Refusal:
    readings = phrase("effect.bonus_line", amount=bonus), phrase("effect.damage", amount=blow)
    return Refusal("effect.blow_or_bonus", amount=typed).offering(typed, *readings)


def _after_amount(view: View, words: Words, amount: str, is_signed: bool) -> Effect:
    rules, start = effect_rules_of(view), words.at
    if aspect := _aspect(view, words):
        return Effect(Aspect(aspect))
    if words.take("a la dificultad|de dificultad|to difficulty|to the difficulty"):
        return Effect(Aspect.DIFFICULTY)
    rolls = game_of(view).rolls
    if rolls and rolls.numbers_are_pools and words.take("éxito|éxitos|success|successes"):
        return Effect(Aspect.TOTAL)
    if is_signed and words.take(_TO):  # `+2 a Sigilo`
        to = words.since(start)
        aspects = (it for it in (Aspect.DICE, Aspect.TOTAL) if it in rules.aspects)
        changes = (phrase(f"effect.{each}", amount=amount) for each in aspects)
        readings = (phrase("sheet.value", name=each, value=to) for each in changes)
        typed = words.since(start - len(tokens(amount)))
        raise Refusal("effect.of_what", amount=amount).offering(typed, *readings)
    trait = words.choose(rules.changeable(view), "effect")
    return Effect(Aspect.TRAIT, subject=f"trait:{trait}")


def _with_harm(view: View, words: Words, effect: Effect) -> Effect:
    kind, soakable = read_harm(view, words)
    soakable = (soakable or effect.soakable) and effect.aspect is Aspect.DAMAGE
    return replace(effect, subject=kind or effect.subject, soakable=soakable)


def _instant(view: View, words: Words, effect: Effect) -> Effect:
    if effect.amount < 0 or (effect.times and effect.aspect is Aspect.ORDEAL):
        raise Refusal("effect.plain_amount")
    if words.take(_TO):
        raise Refusal("effect.no_subject")
    return effect if effect.aspect is Aspect.ORDEAL else _with_harm(view, words, effect)


def _aspect(view: View, words: Words) -> str | None:
    """A trait's name wins when it is the longer: `Control de daños`, and not `Acciones`."""
    start = words.at
    words.match(effect_rules_of(view).changeable(view))
    as_trait, words.at = words.at, start
    aspect = words.match(_ASPECTS)
    if words.at < as_trait:
        aspect, words.at = None, start
    return aspect


def _lasting(view: View, owner: Character | None, words: Words, effect: Effect) -> Effect:
    rules = effect_rules_of(view)
    if abs(effect.amount) > LARGEST_MODIFIER:
        raise Refusal("effect.too_large", limit=LARGEST_MODIFIER)
    is_told = not effect.subject and words.take(f"{_TO}|de|del")
    if effect.aspect is Aspect.TRAIT and not effect.subject:
        if (trait := words.match(rules.changeable(view))) is None:
            raise Refusal("effect.which_trait")
        return replace(effect, subject=f"trait:{trait}")
    if not is_told:
        return effect
    if effect.aspect is Aspect.ACTIONS:
        raise Refusal("effect.no_subject")
    words.take("tiradas|tiradas de|las tiradas|las tiradas de")
    names: list[tuple[Label, str]] = [*_SUBJECTS.names]
    names += [(name, f"trait:{key}") for name, key in sheets_of(view).traits(view).names]
    names += [(name, weapon_subject(name)) for name in rules.weapons(view, owner)]
    known = Vocabulary(names)
    if is_quoted(words.peek()) and not words.sees(known):  # a weapon that it does not have yet
        return replace(effect, subject=weapon_subject(valid_name(words.until(",", ";"), "")))
    if not words.sees(known) and words.sees(rules.changeable(view)):
        raise Refusal("effect.not_rolled", trait=words.until(",", ";"))
    subject = words.choose(known, "effect_subject")
    if effect.aspect is Aspect.DIFFICULTY and subject == RollKind.INITIATIVE:
        raise Refusal("effect.no_difficulty")
    return replace(effect, subject=subject)


def read_amount(
    words: Words, most: int, with_successes: bool = False, with_count: bool = True
) -> tuple[int, str]:
    """Consume `3`, `2d10+1`, `5 dados` or `éxitos`. Gives a number, and what it multiplies."""
    if with_successes and words.take("éxitos|successes"):
        return 1, SUCCESSES
    if dice := _DICE.match(words.text, words.position):
        notation.parse(dice[0])
        while not words.done and words.position < dice.end():
            words.at += 1
        return 1, "".join(dice[0].lower().split())
    if with_successes and not words.peek().isdigit():
        raise Refusal("effect.unreadable", text=words.text[words.position :][:40])
    number = words.number(phrase("effect.amount"), 1, most)
    if with_count and words.take("dados|dado|dice|die"):
        check_dice(number)
        return 1, f"{number}d10"
    return number, ""


def read_harm(view: View, words: Words) -> tuple[str, bool]:
    """Consume `[KIND] [absorbible]`, in either order."""
    if not words.peek(1).isdigit():  # or it is the power's level
        words.take("niveles|nivel|levels|level|puntos|points")
    words.take("de daño|of damage|damage")
    soakable = words.take(SOAKABLE)
    kind = words.match(effect_rules_of(view).harm_names()) or ""
    return kind, soakable or words.take(SOAKABLE)


def read_duration(words: Words) -> Duration:
    if words.take("un|una|one|a"):
        count = 1
    elif words.peek().isdigit():
        count = words.number(phrase("effect.duration"), 1, _LONGEST_DURATION)
    else:
        count = 0
    span = Span(words.choose(_SPANS, "duration"))
    if count > 1 and span not in (Span.TURNS, Span.ROLLS):
        raise Refusal("effect.only_one_span")
    return Duration(span, count or 1)
