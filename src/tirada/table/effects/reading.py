"""Reading an effect, a duration, and an amount that may be dice."""

import re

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
from tirada.table.syntax.words import Vocabulary, Words, is_quoted, keywords, valid_name
from tirada.table.system.game import effect_rules_of, sheets_of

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
_ONCE = keywords("damage|daño", "healing|cura|curación|heal|heals")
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


def read_effect(view: View, owner: Character | None, words: Words) -> Effect:
    rules = effect_rules_of(view)
    if is_quoted(words.peek()):
        text = words.text[words.position : words.tokens[words.at].end]
        words.at += 1
        return Effect(Aspect.TEXT, subject=Words(text).until())
    if words.take("ignora heridas|ignora las heridas|ignores wounds|ignore wounds"):
        return Effect(Aspect.NO_WOUNDS)
    ordeals = Vocabulary(
        (name, key) for key, label in rules.ordeals.items() for name in (label, key)
    )
    if ordeal := words.match(ordeals):
        words.take("dif|dificultad|difficulty")
        return Effect(Aspect.ORDEAL, words.count(phrase("attempt.difficulty"), 1, 999), ordeal)
    once = words.match(_ONCE)
    first = words.at
    is_signed, sign = words.peek() in ("+", "-"), -1 if words.peek() == "-" else 1
    words.at += is_signed
    number, times = read_amount(words, MOST_DAMAGE, with_successes=True, with_count=bool(once))
    typed = words.since(first)
    if not (once or is_signed or times) and (ordeal := words.match(ordeals)):
        return Effect(Aspect.ORDEAL, number, ordeal)
    if aspect := once or _aspect(view, words):
        effect = Effect(Aspect(aspect), sign * number, times=times)
    else:
        trait = words.choose(rules.changeable(view), "effect")
        effect = Effect(Aspect.TRAIT, sign * number, f"trait:{trait}", times)
    if not effect.lasts:
        if is_signed and not once:  # `+2 daño` may be a blow, or a bonus to blows
            refusal = Refusal("effect.blow_or_bonus", amount=typed)
            bonus, blow = (
                phrase("effect.bonus_line", amount=typed),
                phrase(f"effect.{aspect}", amount=typed[1:].strip()),
            )
            raise refusal.offering(words.since(first), bonus, blow)
        if sign < 0:
            raise Refusal("words.signed", name=phrase("sheet.damage"))
        kind, soakable = read_harm(view, words)
        return replace(effect, subject=kind, soakable=soakable and effect.aspect is Aspect.DAMAGE)
    if number > LARGEST_MODIFIER:
        raise Refusal("effect.too_large", limit=LARGEST_MODIFIER)
    return effect if effect.subject else _with_subject(view, owner, words, effect)


def _aspect(view: View, words: Words) -> str | None:
    """A trait's name wins when it is the longer: `Control de daños`, and not `Acciones`."""
    start = words.at
    words.match(effect_rules_of(view).changeable(view))
    as_trait, words.at = words.at, start
    aspect = words.match(_ASPECTS)
    if words.at < as_trait:
        aspect, words.at = None, start
    return aspect


def _with_subject(view: View, owner: Character | None, words: Words, effect: Effect) -> Effect:
    rules = effect_rules_of(view)
    is_told = effect.aspect is not Aspect.ACTIONS and words.take(
        "a|al|a la|a los|a las|en|to|to the|on"
    )
    if effect.aspect is Aspect.TRAIT:
        return replace(effect, subject=f"trait:{words.choose(rules.changeable(view), 'trait')}")
    if not is_told:
        return effect
    names: list[tuple[Label, str]] = [*_SUBJECTS.names]
    names += [(name, f"trait:{key}") for name, key in sheets_of(view).traits(view).names]
    names += [(name, weapon_subject(name)) for name in rules.weapons(view, owner)]
    known = Vocabulary(names)
    if is_quoted(words.peek()) and not words.sees(known):  # a weapon that it does not have yet
        return replace(effect, subject=weapon_subject(valid_name(words.until(",", ";"), "")))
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
