"""Parsing what may follow `NdS`. Modifiers can be typed in any order.

modifier   = ("ro" | "rr" | "f") trigger | comparison | ("e" | "ie") trigger
           | ("!" | "!!" | "!p" | "!!p") [trigger] | ("min" | "mi" | "max" | "ma") number
           | ("kh" | "kl" | "dh" | "dl") [number]
trigger    = number | comparison
comparison = (">=" | "<=" | "=") ["-"] number
"""

from msgspec.structs import replace

from tirada.dice.result import FUDGE
from tirada.dice.tokens import Tokens
from tirada.dice.tree import Condition, Pool, Selection, faces_of
from tirada.language import Refusal

_COMPARISONS = {">=": ">=", "≥": ">=", "<=": "<=", "≤": "<=", "=": "="}
_SELECTIONS = {"kh": "kh", "kl": "kl", "dh": "dh", "dl": "dl", "ph": "dh", "pl": "dl"}
_AMBIGUOUS = {
    "r": ("dice.bare_reroll", "ro", "rr"),
    "k": ("dice.bare_keep", "kh", "kl"),
    "d": ("dice.bare_drop", "dl", "dh"),
}
_EXPLOSIONS = ("!", "!!", "!p", "!!p")
_CLAMPS = {"min": "least", "mi": "least", "max": "most", "ma": "most"}
_STARTS = frozenset(
    [*_COMPARISONS, *_SELECTIONS, *_EXPLOSIONS, *_CLAMPS, *_AMBIGUOUS, *"f><ex", "ro", "rr", "ie"]
)


def with_modifiers(pool: Pool, tokens: Tokens) -> Pool:
    if tokens.next not in _STARTS:
        return pool
    while tokens.next in _STARTS and tokens.next != "x":
        pool = _with_modifier(pool, tokens)
    if tokens.next == "x":
        _require_product(pool, tokens)
    _check(pool)
    return pool


def selection(tokens: Tokens) -> Selection | None:
    """Takes one, if it comes next."""
    if tokens.next in ("k", "d"):
        raise _ambiguous_letter(tokens)
    if tokens.next not in _SELECTIONS:
        return None
    rule, count = _SELECTIONS[tokens.take()], tokens.number()
    return Selection(rule, 1 if count is None else count)


def _require_product(pool: Pool, tokens: Tokens) -> None:
    """`1d6x10` multiplies, but some rollers read `1d6x6` and `1d6x` as exploding."""
    start, after = tokens.index, tokens.peek(1)
    if tokens.follows_a_space() or after == "(":
        return
    if after.isdecimal() and (len(after) > 9 or int(after) not in faces_of(pool.sides)):
        return
    tokens.take()
    trigger = _trigger(tokens)
    spellings = [f"!{trigger or ''}", *([f"*{after}"] if after.isdecimal() else [])]
    refusal = Refusal("dice.bare_x", position=tokens.position(start), spellings=tuple(spellings))
    raise tokens.offering(refusal, start, *spellings)


def _exploding_on(pool: Pool, tokens: Tokens) -> Condition:
    """Some rollers explode `e5` on fives, and others from five up. They agree on the top face."""
    start, word = tokens.index, tokens.next
    is_number, trigger = tokens.peek(1).isdecimal(), _required_trigger(tokens)
    if not is_number or trigger.face >= faces_of(pool.sides)[-1]:
        return trigger
    if word == "ie":
        return Condition(">=", trigger.face)
    only, upwards = f"!{trigger.face}", f"!>={trigger.face}"
    refusal = Refusal("dice.bare_e", position=tokens.position(start), only=only, upwards=upwards)
    raise tokens.offering(refusal, start, only, upwards)


def _with_modifier(pool: Pool, tokens: Tokens) -> Pool:
    word = tokens.next
    if word == "r":
        raise _ambiguous_letter(tokens)
    if kept := selection(tokens):
        return replace(pool, selections=(*pool.selections, kept))
    if word in _CLAMPS:
        _only_once(getattr(pool, _CLAMPS[word]), tokens)
        tokens.take()
        if (face := tokens.number()) is None:
            raise Refusal("dice.number_expected", after=word, position=tokens.position())
        return replace(pool, **{_CLAMPS[word]: face})
    if word in ("e", "ie"):
        _only_once(pool.explode, tokens)
        return replace(pool, explode=_exploding_on(pool, tokens))
    if word in ("ro", "rr"):
        _only_once(pool.reroll, tokens)
        return replace(pool, reroll=_required_trigger(tokens), reroll_once=word == "ro")
    if word in _EXPLOSIONS:
        _only_once(pool.explode, tokens)
        tokens.take()
        trigger = _trigger(tokens) or Condition("=", faces_of(pool.sides)[-1])
        return replace(pool, explode=trigger, compounds="!!" in word, penetrates="p" in word)
    if word == "f":
        _only_once(pool.failure, tokens)
        return replace(pool, failure=_required_trigger(tokens))
    _only_once(pool.success, tokens)
    return replace(pool, success=_trigger(tokens))


def _only_once(earlier: object, tokens: Tokens) -> None:
    if earlier is not None:
        raise tokens.refusal("dice.repeated")


def _required_trigger(tokens: Tokens) -> Condition:
    start, word = tokens.index, tokens.take()
    if trigger := _trigger(tokens):
        return trigger
    if tokens.next.isalpha():  # no modifier, but a word that starts like one
        raise tokens.refusal("dice.leftover", start)
    raise Refusal("dice.number_expected", after=word, position=tokens.position())


def _trigger(tokens: Tokens) -> Condition | None:
    face = tokens.number()
    return comparison(tokens) if face is None else Condition("=", face)


def comparison(tokens: Tokens) -> Condition | None:
    """Takes one, if it comes next."""
    if tokens.next not in _COMPARISONS and tokens.next not in (">", "<"):
        return None
    start, sign = tokens.index, tokens.take()
    negative = tokens.next == "-" and tokens.take()
    face = tokens.number()
    if face is None:
        raise Refusal("dice.number_expected", after=sign, position=tokens.position())
    if negative:
        face = -face
    if sign in _COMPARISONS:
        return Condition(_COMPARISONS[sign], face)
    inclusive, strict = f"{sign}={face}", f"{sign}={face + 1 if sign == '>' else face - 1}"
    refusal = Refusal(
        "dice.bare_comparison",
        found=f"{sign}{face}",
        position=tokens.position(start),
        inclusive=inclusive,
        strict=strict,
        face=face,
    )
    raise tokens.offering(refusal, start, inclusive, strict)


def _ambiguous_letter(tokens: Tokens) -> Refusal:
    start, letter = tokens.index, tokens.take()
    if tokens.next.isalpha():
        return tokens.refusal("dice.leftover", start)
    key, *exact = _AMBIGUOUS[letter]
    given = _trigger(tokens) if letter == "r" else tokens.number()
    argument = str(1 if given is None else given)
    refusal = tokens.refusal(key, start, argument=argument)
    return tokens.offering(refusal, start, *(each + argument for each in exact))


def _check(pool: Pool) -> None:
    if pool.failure and not pool.success:
        raise Refusal("dice.failures_alone", pool=str(pool))
    faces = faces_of(pool.sides)
    for trigger, among in (
        (pool.reroll, faces),
        (pool.explode, faces),
        (pool.failure, pool.values),
    ):
        if trigger and not trigger.among(among):
            raise Refusal("dice.never_triggered", pool=str(pool), trigger=str(trigger))
    if pool.least is not None or pool.most is not None:
        _check_clamps(pool)
    if pool.penetrates and not pool.compounds and (pool.selections or pool.success):
        raise Refusal("dice.penetrating_apart", pool=str(replace(pool, compounds=True)))
    if (pool.compounds or pool.penetrates) and pool.sides == FUDGE:
        raise Refusal("dice.not_together", pool=str(pool))
    if _endless(pool):
        raise Refusal("dice.endless", pool=str(pool))
    if not pool.explode:  # else the number of dice is not known yet
        ranks = range(pool.count)
        for selection in pool.selections:
            if selection.count > len(ranks):
                raise Refusal(
                    "dice.too_few_to_select",
                    pool=str(pool),
                    count=selection.count,
                    dice=len(ranks),
                )
            ranks = selection.apply(ranks)


def _check_clamps(pool: Pool) -> None:
    """Rollers differ on whether a trigger sees the face or its value, so both must agree."""
    faces = faces_of(pool.sides)
    edges = [faces[0], faces[-1]]
    for bound, inwards in ((pool.least, -1), (pool.most, 1)):
        edges += [bound + inwards] if bound is not None and bound + inwards in faces else []
    triggers = list(filter(None, (pool.reroll, pool.explode)))
    edges += [each.face for each in triggers if each.face in faces]
    is_unclear = any(it.holds(n) != it.holds(pool.clamped(n)) for it in triggers for n in edges)
    is_crossed = pool.least is not None and pool.most is not None and pool.least > pool.most
    if is_unclear or is_crossed or pool.compounds or pool.penetrates:
        raise Refusal("dice.not_together", pool=str(pool))


def _endless(pool: Pool) -> bool:
    """Whether every face calls for another die."""
    rerolled = range(0) if pool.reroll_once else pool.matching(pool.reroll)
    exploding = pool.matching(pool.explode)
    both = range(max(rerolled.start, exploding.start), min(rerolled.stop, exploding.stop))
    return len(rerolled) + len(exploding) - len(both) == len(faces_of(pool.sides))
