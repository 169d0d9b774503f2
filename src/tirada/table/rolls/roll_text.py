"""Reading `[N#] WHAT [OPTIONS] [(label) | # label]`, for any game."""

import re

from msgspec.structs import replace

from tirada.dice.limits import MAX_LENGTH, MAX_ROLLS
from tirada.language import Refusal, phrase
from tirada.table.cards.attempt import SUM, TEST, Attempt, Rival
from tirada.table.drafting.view import View
from tirada.table.rolls import labels
from tirada.table.rolls.labels import Part, Sense
from tirada.table.rolls.roll_options import read_options, read_pool
from tirada.table.syntax.words import Words, quoted, within
from tirada.table.system.game import game_of, sheets_of
from tirada.table.system.rolls import RollRules

_REPEATED = re.compile(r"\s*([0-9]{1,9})(\s*#\s*)(\S.*)", re.DOTALL)
_DICE = re.compile(r"(?<![^\W\d])d[0-9%f]", re.IGNORECASE)
_STARTS_WITH_DICE = re.compile(r"[-+(\s0-9]*d[0-9%]", re.IGNORECASE)
_COMPARISON = re.compile(r"\s*[<>=≥≤]|\Z")


def read_rolls(view: View, text: str, plain: bool = False) -> list[Attempt]:
    """One attempt, or several for `3#1d20`. With `plain`, no game's rules read the dice."""
    if len(text) > MAX_LENGTH:
        raise Refusal("attempt.too_long", limit=MAX_LENGTH)
    try:
        times, roll = _repetitions(text, None if plain else game_of(view).rolls)
        return [_read(view, roll, plain)] * times
    except Refusal as refusal:
        raise refusal.within(text) from None


def read_attempt(view: View, text: str) -> Attempt:
    attempt, *more = read_rolls(view, text)
    if more:
        raise Refusal("attempt.only_one")
    return attempt


def _repetitions(text: str, rules: RollRules | None) -> tuple[int, str]:
    """Where a bare number is a pool, `5 # sigilo` is that pool with a label."""
    match = _REPEATED.fullmatch(text)
    if match is None:
        return 1, text
    count, mark, rest = match.groups()
    if rules and rules.numbers_are_pools:
        has_dice = _STARTS_WITH_DICE.match(rest)
        if not (has_dice or (mark == "#" and rest[0].isdigit())):
            return 1, text
        if mark != "#" or not has_dice:
            several = f"{count}#" + (rest if has_dice else re.sub(r"^\d+", r"\g<0>d10", rest))
            one = f"{count} ({rest})"
            refusal = Refusal("attempt.several_or_label", several=several, one=one)
            raise refusal.offering(text, several, one)
    return within(phrase("attempt.rolls"), int(count), 1, MAX_ROLLS), rest


def _read(view: View, text: str, plain: bool) -> Attempt:
    body, label, parts = _without_labels(view, text, plain)
    rules, words = None if plain else game_of(view).rolls, Words(body)
    extended = rules is not None and words.take("tirada extendida de|extended roll of")
    first = words.at
    pool = read_pool(words, sheets_of(view).traits(view) if rules else None)
    attempt = Attempt(pool, words.since(first), options={"extended": 1} if extended else {})
    _refuse_what_labels_hide(text, words.tokens[first].start, attempt.what, parts)
    attempt = read_options(view, words, replace(attempt, label=label), plain)
    if rules and SUM.key not in attempt.options:
        attempt = _recognised(view, rules, attempt)
    elif not attempt.is_plain:
        raise Refusal("attempt.traits_summed")
    options = {key: each for key, each in attempt.options.items() if key not in (SUM.key, TEST.key)}
    if attempt.is_plain and (options or attempt.task or attempt.rival):
        raise Refusal("attempt.plain_options")
    if attempt.is_plain and _DICE.search(label or "") and not _DICE.search(attempt.what):
        raise Refusal("attempt.dice_in_label", label=label or "")
    return replace(attempt, options=options)


def _without_labels(view: View, text: str, plain: bool) -> tuple[str, str | None, list[Part]]:
    """The roll with its labels blanked but for their options, so that positions in it hold."""
    body, label, parts, label_end = text, None, [], len(text)
    for start, end in labels.label_spans(text):
        inner_end = end - (text[start] == "(")
        found = labels.parts_of(view, text, start + 1, inner_end, plain)
        blank = list(";".ljust(end - start))
        for part in found:
            if part.sense is Sense.OPTION:
                place = part.start - start
                blank[place - 1 : place + len(part.text)] = ";" + part.text
        body = body[:start] + "".join(blank) + body[end:]
        if texts := [part.text for part in found if part.sense is Sense.TEXT]:
            if label is not None:
                raise Refusal("attempt.after_label", position=start + 1)
            label = ", ".join(texts) if len(texts) < len(found) else text[start + 1 : inner_end]
            label_end = end
        elif between := text[label_end:start].strip():
            raise Refusal("attempt.after_label", position=text.index(between, label_end) + 1)
        elif label is not None:
            label_end = end
        parts += found
    if after := text[label_end:].lstrip():
        raise Refusal("attempt.after_label", position=len(text) - len(after) + 1)
    return body, label and label.strip(), parts


def _refuse_what_labels_hide(text: str, start: int, pool: str, parts: list[Part]) -> None:
    """A part that costs something or changes the dice must be written in the roll itself."""
    part = next((it for it in parts if it.sense not in (Sense.TEXT, Sense.OPTION)), None)
    if part is None:
        return
    label = ", ".join(filter(None, (part.left if each is part else each.text for each in parts)))
    head, *between = _outside_labels(text)
    if part.sense is Sense.MODIFIER:
        comparison = _COMPARISON.search(pool)
        place = start + (comparison.start() if comparison else len(pool))
        head = head[:place] + part.instead + head[place:]
    else:
        between.append(part.instead)
    meant = " ".join(filter(None, [head.strip(), *between, label and f"({label})"]))
    as_text = text[: part.start] + quoted(part.text) + text[part.start + len(part.text) :]
    key = f"attempt.in_label.{part.sense.name.lower()}"
    raise Refusal(key, text=part.text, meant=meant).offering(text, meant, as_text)


def _outside_labels(text: str) -> list[str]:
    edges = [0, *(edge for span in labels.label_spans(text) for edge in span), len(text)]
    first, *later = (text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
    return [first, *(each.strip() for each in later)]


def _recognised(view: View, rules: RollRules, attempt: Attempt) -> Attempt:
    if rival := attempt.rival:
        typed = Attempt(rival.pool, rival.pool.notation or "", rival.difficulty)
        theirs = rules.recognise(view, typed)
        if theirs.is_plain:
            raise Refusal("attempt.plain_rival")
        attempt = replace(attempt, rival=Rival(rival.character, theirs.pool, rival.difficulty))
    attempt = rules.recognise(view, attempt)
    for difficulty in (attempt.difficulty, rival.difficulty if rival else None):
        if difficulty is not None and not attempt.is_plain:
            within(phrase("attempt.difficulty"), difficulty, *rules.difficulties)
    return attempt
