"""A label with no brackets, as in `1d20+5 ataque`. Whatever could be more than a label is none."""

import re
from typing import Any

from tirada.language import Refusal
from tirada.language.spelling import nearest
from tirada.table.syntax.words import Vocabulary, Words, is_quoted, keywords, quoted

# What people write to change a roll, here or in other rollers.
_OPERATIONS = keywords(
    "más|menos|por dos|doble|mitad|veces|dado|dados|explota|explotan|explosivo|explosivos"
    "|repite|repetir|repitiendo|mejor|mejores|peor|peores|máximo|mínimo|crítico|bonus|bono"
    "|penalizador|plus|minus|times|twice|double|half|dice|die|explode|explodes|exploding"
    "|reroll|keep|drop|best|worst|highest|lowest|max|min|crit|critical|penalty|sort|unique"
)
_DENIALS = ("sin", "no", "ni", "without", "not")
_WITH = re.compile(r"\b(?:con|with)\s*\Z", re.IGNORECASE)
_SHORTEST = 3
_NEAR = 0.75


def take_label(
    words: Words, endings: Vocabulary[str], options: Vocabulary[str], *others: Vocabulary[Any]
) -> str:
    """Consume it, up to the end or to one of those `endings`."""
    meanings, split = (options, *others), None
    first, is_glued = words.at, not words.text[: words.position][-1:].isspace()
    if is_quoted(words.peek()) and not words.peek(1):
        return words.until()
    doubt = words.peek() if is_glued else None
    names = [name for each in meanings for name, _ in each.names]
    while not (words.done or words.sees(endings)):
        word = words.peek()
        is_known = any(words.sees(each) for each in (*meanings, _OPERATIONS))
        is_near = len(word) >= _SHORTEST and _is_near(word, names)
        if doubt is None and (is_known or is_near or not (word.isalpha() or word in ",.'¿?¡-")):
            doubt = words.text[words.position : words.tokens[words.at].end]
            if words.at > first and words.sees(options) and words.peek(-1) not in _DENIALS:
                split = words.position - words.tokens[first].start
        words.at += 1
    label = words.since(first)
    if doubt is None and any(len(each) >= _SHORTEST for each in label.split()):
        return label.rstrip(",")
    doubt = doubt or label
    near = nearest(doubt, names, cutoff=_NEAR) if doubt.isalpha() else ()
    meant = [label.replace(doubt, each, 1) for each in near if label == doubt != each]
    if split and (text := _WITH.sub("", label[:split]).rstrip(" ,")):
        meant.append(f"{label[split:]} {text}")
    refusal = Refusal("attempt.word_or_label", word=doubt, label=f"({quoted(label)})")
    after = words.text[words.tokens[first].start + len(label) :].rstrip()  # a label goes last
    as_label = f"{after} ({quoted(label)})".lstrip()
    raise refusal.offering(label + after, *(each + after for each in meant), as_label)


def _is_near(word: str, names: list[str]) -> bool:
    """A short word is the start of too many names to be taken for one, unless it is the name."""
    return any(" " not in each for each in nearest(word, names, cutoff=_NEAR)) and (
        len(word) > _SHORTEST or word not in ("con", "del", "los", "las", "una", "the", "for")
    )
