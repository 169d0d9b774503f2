"""Parsing what may follow `NdS`. Modifiers can be typed in any order.

modifier   = ("ro" | "rr" | "f") trigger | "!" [trigger] | comparison
           | ("kh" | "kl" | "dh" | "dl") [number]
trigger    = number | comparison
comparison = (">=" | "<=" | "=") ["-"] number
"""

from msgspec.structs import replace

from tirada.dice.tokens import Tokens
from tirada.dice.tree import Condition, Pool, Selection, faces_of
from tirada.language import Refusal

_COMPARISONS = {">=": ">=", "≥": ">=", "<=": "<=", "≤": "<=", "=": "="}
_SELECTIONS = ("kh", "kl", "dh", "dl")
_AMBIGUOUS = {
    "r": ("dice.bare_reroll", "ro", "rr"),
    "k": ("dice.bare_keep", "kh", "kl"),
    "d": ("dice.bare_drop", "dl", "dh"),
}
_STARTS = frozenset([*_COMPARISONS, *_SELECTIONS, "ro", "rr", "!", "f", ">", "<", "r", "k", "d"])


def with_modifiers(pool: Pool, tokens: Tokens) -> Pool:
    if tokens.next not in _STARTS:
        return pool
    while tokens.next in _STARTS:
        pool = _with_modifier(pool, tokens)
    _check(pool)
    return pool


def _with_modifier(pool: Pool, tokens: Tokens) -> Pool:
    word = tokens.next
    if word in ("r", "k", "d"):
        raise _ambiguous_letter(tokens)
    if word in _SELECTIONS:
        tokens.take()
        count = tokens.number()
        selection = Selection(word, 1 if count is None else count)
        return replace(pool, selections=(*pool.selections, selection))
    if word in ("ro", "rr"):
        _only_once(pool.reroll, tokens)
        return replace(pool, reroll=_required_trigger(tokens), reroll_once=word == "ro")
    if word == "!":
        _only_once(pool.explode, tokens)
        tokens.take()
        return replace(pool, explode=_trigger(tokens) or Condition("=", faces_of(pool.sides)[-1]))
    if word == "f":
        _only_once(pool.failure, tokens)
        return replace(pool, failure=_required_trigger(tokens))
    _only_once(pool.success, tokens)
    return replace(pool, success=_trigger(tokens))


def _only_once(earlier: Condition | None, tokens: Tokens) -> None:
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
    for trigger in (pool.reroll, pool.explode, pool.failure):
        if trigger and not pool.matching(trigger):
            raise Refusal("dice.never_triggered", pool=str(pool), trigger=str(trigger))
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


def _endless(pool: Pool) -> bool:
    """Whether every face calls for another die."""
    rerolled = range(0) if pool.reroll_once else pool.matching(pool.reroll)
    exploding = pool.matching(pool.explode)
    both = range(max(rerolled.start, exploding.start), min(rerolled.stop, exploding.stop))
    return len(rerolled) + len(exploding) - len(both) == len(faces_of(pool.sides))
