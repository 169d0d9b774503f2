"""Reading `WHAT [OPTIONS] [label | (label) | # label]`, for any game."""

import re
from itertools import groupby

from msgspec.structs import replace

from tirada.dice.limits import MAX_LENGTH
from tirada.language import Refusal, phrase
from tirada.table.cards.attempt import SUM, TEST, Attempt, Pool, Rival
from tirada.table.drafting.view import View
from tirada.table.rolls.reading import labels
from tirada.table.rolls.reading.labels import Part, Sense
from tirada.table.rolls.reading.roll_options import (
    EDGES,
    read_dice_and_traits,
    read_options,
    read_pool,
    stricter,
)
from tirada.table.rolls.reading.several_rolls import split
from tirada.table.syntax.words import Words, quoted, within
from tirada.table.system.game import game_of, sheets_of
from tirada.table.system.rolls import RollRules

_DICE = re.compile(r"(?<![^\W\d])d[0-9%f]", re.IGNORECASE)
_ONE_D20 = re.compile(r"(?<![\w)])1?d20(?![\w!%])", re.IGNORECASE)
_TERM_LABEL = re.compile(r"\[([^][]*)]")
_COMPARISON = re.compile(r"\s*[<>=≥≤]|\Z")


def read_rolls(
    view: View, text: str, plain: bool = False, bare_label: bool = True
) -> list[Attempt]:
    """With `plain`, no game's rules read the dice. If one of several is secret, all are."""
    if len(text) > MAX_LENGTH:
        raise Refusal("attempt.too_long", limit=MAX_LENGTH)
    attempts, start = [], 0
    try:
        for start, times, roll in split(text, None if plain else game_of(view).rolls):  # noqa: B007
            attempts += [_read(view, roll, plain, bare_label)] * times
    except Refusal as refusal:
        raise refusal.within(text, start) from None
    if len(attempts) > 1 and (secrecy := stricter(*(each.secrecy for each in attempts))):
        return [replace(each, secrecy=secrecy) for each in attempts]
    return attempts


def distinct(attempts: list[Attempt]) -> list[Attempt]:
    """A roll that is repeated has one set of odds."""
    return [each for each, _ in groupby(attempts)]


def read_attempt(view: View, text: str, bare_label: bool = True) -> Attempt:
    attempt, *more = read_rolls(view, text, bare_label=bare_label)
    if more:
        raise Refusal("attempt.only_one")
    return attempt


def _read(view: View, text: str, plain: bool, bare_label: bool) -> Attempt:
    body, label, parts = _without_labels(view, text, plain)
    rules, words = None if plain else game_of(view).rolls, Words(body)
    extended = rules is not None and words.take("tirada extendida de|extended roll of")
    options = {"extended": 1} if extended else {}
    for each in rules.options if rules else ():
        if each.leads and words.take(each.names):
            options[each.key] = 1
            words.take(":")
    first, pool = words.at, _read_pool(view, words, rules)
    attempt = Attempt(pool, words.since(first), options=options)
    _refuse_what_labels_hide(text, words.tokens[first].start, attempt.what, parts)
    if rules and rules.numbers_are_pools:
        attempt = _as_a_pool(words, attempt)
    attempt = replace(attempt, label=label)
    implied = attempt.difficulty
    attempt = read_options(view, words, attempt, plain, bare_label and label is None)
    if implied not in (None, attempt.difficulty):
        raise Refusal("attempt.repeated", text=text.strip())
    term_labels = _term_labels(view, attempt.what, plain) if "[" in attempt.what else None
    if rules and SUM.key not in attempt.options:
        own = attempt.label
        attempt = _recognised(view, rules, replace(attempt, label=own or term_labels))
        attempt = replace(attempt, label=own) if attempt.is_plain else attempt
    elif not attempt.is_plain:
        raise Refusal("attempt.traits_summed")
    if attempt.options:
        attempt = _with_own_options(attempt)
    if attempt.is_plain and (attempt.options or attempt.task or attempt.rival):
        raise Refusal("attempt.plain_options")
    if attempt.is_plain and _DICE.search(label or "") and not _DICE.search(attempt.what):
        raise Refusal("attempt.dice_in_label", label=label or "")
    return attempt


def _read_pool(view: View, words: Words, rules: RollRules | None) -> Pool:
    sheets = sheets_of(view)
    known = sheets.traits(view) if rules or sheets.adds_to_dice else None
    if not (known and known.names):
        return read_pool(words, None)
    mixed = read_dice_and_traits(words, known) if sheets.adds_to_dice else None
    return mixed or read_pool(words, known)


def _as_a_pool(words: Words, attempt: Attempt) -> Attempt:
    """`5 dados` is a pool of five, and `5 7` has a difficulty."""
    numbers = attempt.what.split()
    if not (len(numbers) <= 2 and all(each.isascii() and each.isdigit() for each in numbers)):
        return attempt
    if len(numbers) == 1:
        words.take("dados|dado|dice|die")
        return attempt
    return replace(attempt, pool=Pool(notation=numbers[0]), difficulty=int(numbers[1]))


def _with_own_options(attempt: Attempt) -> Attempt:
    """Without those that only said how to read it. Advantage becomes part of the dice."""
    options = {key: each for key, each in attempt.options.items() if key not in (SUM.key, TEST.key)}
    rules = [rule for each, rule in EDGES.items() if options.pop(each.key, None)]
    if not rules:
        return replace(attempt, options=options)
    dice = attempt.pool.notation or ""
    if len(_ONE_D20.findall(_TERM_LABEL.sub("", dice))) != 1:
        raise Refusal("attempt.edge_needs_d20")
    if len(rules) == 1:  # both at once cancel out
        dice = _ONE_D20.sub(f"2d20{rules[0]}1", dice, count=1)
    return replace(attempt, pool=replace(attempt.pool, notation=dice), options=options)


def _term_labels(view: View, dice: str, plain: bool) -> str:
    """Those of `8d6[fuego] + 2d6[frío]`, which may hold nothing but text."""
    found = list(_TERM_LABEL.finditer(dice))
    for each in found:
        for part in labels.parts_of(view, dice, *each.span(1), plain):
            if part.sense is not Sense.TEXT:
                refusal = Refusal("attempt.in_term_label", text=part.text)
                raise refusal.offering(each[0], f" {each[1]}", f"[{quoted(each[1])}]")
    return ", ".join(each[1].strip() for each in found)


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
