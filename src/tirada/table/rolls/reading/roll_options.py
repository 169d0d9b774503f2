"""Reading a roll's pool and its options, word by word."""

import re
from functools import lru_cache
from typing import Any

from msgspec.structs import replace

from tirada.language import Refusal, phrase
from tirada.table.cards.attempt import SUM, TEST, Attempt, Option, Pool, Rival
from tirada.table.cards.tasks import task_names
from tirada.table.drafting.view import View
from tirada.table.model.records import Campaign, Character
from tirada.table.rolls.reading.bare_labels import take_label
from tirada.table.syntax.words import Vocabulary, Words, is_quoted, keywords
from tirada.table.system.game import game_of, roll_rules_of, sheets_of
from tirada.table.system.rolls import RollRules

_MOST_BONUS_DICE = 30
LARGEST_NUMBER = 9_999

DIFFICULTY = "dif|dificultad|difficulty|diff|dc|cd|vs"
PRIVATE = (
    "private|secreta|secreto|privada|en secreto|tirada secreta|secret|secret roll"
    "|privado|en privado|tirada privada|in private|in secret|private roll"
    "|solo máster|solo el máster|solo para el máster|solo gm|solo dj|gm only"
)
BLIND = "blind|oculta|oculto|a ciegas|tirada oculta|hidden|blind roll|hidden roll"
SECRECY = keywords(PRIVATE, BLIND)
OPERATORS = tuple("+-*/×−–—")

_AGAINST = "against|contra|opuesta a|opuesta a la|opuesta al|opposed to"
_RIVAL_DIFFICULTY = "rival dif|dif rival|dif del rival|dificultad del rival"
_DICE_WORD = re.compile(r"(?:df?|k[hl]?|d[hl]|r[or]?|f|x)+")
_GLUED_DICE_WORD = re.compile(r"(?:d[fhl]?|k[hl]?|r[or]?|i?e|m[ia]n?|max|p[hl]|[fxp])+")
_FUNCTIONS = ("max", "min", "abs", "floor", "ceil", "round")

EDGES = {
    Option("edge|ventaja|advantage|adv"): "kh",
    Option("no edge|desventaja|disadvantage|dis|disadv"): "kl",
}
"""For a plain d20."""


def shared_words() -> list[str]:
    """Those that mean something in any game's roll."""
    groups = DIFFICULTY, PRIVATE, BLIND, "task|tarea", _AGAINST, SUM.names
    return "|".join(groups).split("|")


def options_of(rules: RollRules | None) -> tuple[Option, ...]:
    return (SUM, TEST, *rules.options, *EDGES) if rules else (SUM, *EDGES)


@lru_cache(maxsize=64)
def option_names(rules: RollRules | None) -> Vocabulary[str]:
    with_rules = ("task|tarea", _AGAINST, _RIVAL_DIFFICULTY) if rules else ()
    own = (each.names for each in options_of(rules))
    return keywords(DIFFICULTY, PRIVATE, BLIND, *with_rules, *own)


def next_option(words: Words, names: Vocabulary[str]) -> str | None:
    """Consume an option's name, and the `con` that may go before it."""
    start = words.at
    words.take("con|with")
    key = words.match(names)
    if key is None:
        words.at = start
    return key


def take_weapon_word(view: View, words: Words, weapons: Vocabulary[Any]) -> bool:
    """Consume the `con` that names a weapon, and not the one of `con voluntad`."""
    start = words.at
    if not words.take("con|with"):
        return False
    if words.sees(option_names(game_of(view).rolls)) and not words.sees(weapons):
        words.at = start
    return words.at > start


def read_options(
    view: View, words: Words, attempt: Attempt, plain: bool = False, bare_label: bool = False
) -> Attempt:
    """Add to an attempt the options in the rest of the words."""
    rules = None if plain else game_of(view).rolls
    names = option_names(rules)
    given: set[str] = set()
    while not words.done:
        if words.take(",|;|."):
            continue
        key = next_option(words, names)
        if key is None:
            if not (words.peek().isalpha() or (bare_label and is_quoted(words.peek()))):
                words.finish()
            if bare_label and not attempt.label:
                attempt = replace(attempt, label=_bare_label(view, words, rules))
                continue
            raise words.unknown(names, "option").at("attempt.at", position=words.position + 1)
        if key == "rival dif" and "against" not in given:
            raise Refusal("attempt.rival_needs_name")
        key = "dif" if key == "rival dif" else key
        for_rival = key == "dif" and "against" in given
        if (slot := "rival" if for_rival else key) in given:
            raise Refusal("attempt.repeated", text=words.text[: words.position].strip())
        given.add(slot)
        if key == "dif":
            difficulty, guarded = read_difficulty(view, words, plain, any_size=attempt.is_plain)
            attempt = replace(attempt, guarded=attempt.guarded or guarded)
            if for_rival and attempt.rival:
                attempt = replace(attempt, rival=replace(attempt.rival, difficulty=difficulty))
            else:
                attempt = replace(attempt, difficulty=difficulty)
        elif key == "task":
            attempt = replace(attempt, task=words.choose(task_names(view), "task"))
        elif key == "against":
            attempt = replace(attempt, rival=_rival(view, words, names))
        elif key in ("private", "blind"):
            attempt = replace(attempt, secrecy=stricter(attempt.secrecy, key))
        else:
            option = next(each for each in options_of(rules) if each.key == key)
            attempt = replace(attempt, options={**attempt.options, key: _value(option, words)})
    return attempt


def _bare_label(view: View, words: Words, rules: RollRules | None) -> str:
    """Only a difficulty may follow it: in `sin voluntad`, the option is not meant."""
    meanings: list[Vocabulary[Any]] = [option_names(rules), sheets_of(view).traits(view)]
    meanings += [grade_names(view)] if rules else []
    return take_label(words, keywords(DIFFICULTY.removesuffix("|vs")), *meanings)


def stricter(*secrecies: str | None) -> str | None:
    return next((each for each in ("blind", "private") if each in secrecies), None)


def read_own_options(view: View, words: Words, attempt: Attempt, allowed: str = "") -> Attempt:
    """For a roll that a command makes: the game's options, and with `allowed` only those keys."""
    read = read_options(view, words, attempt)
    options = roll_rules_of(view).options if game_of(view).rolls else ()
    own = (each.key for each in options if not each.classifies)
    foreign = set(read.options) - set(attempt.options) - set(allowed.split() or own)
    if foreign or replace(read, options=attempt.options) != attempt:
        raise Refusal("attempt.not_here")
    return read


def read_modifier(words: Words) -> int:
    """Consume the `±N` of an attack or a defence, if it has one."""
    return words.modifier(phrase("attempt.modifier"), 99) if words.peek() in ("+", "-") else 0


def read_difficulty(
    view: View, words: Words, plain: bool = False, any_size: bool = False
) -> tuple[int, bool]:
    """A number, a grade, or someone's traits; and whether those are hidden from this member."""
    rules = None if plain else game_of(view).rolls
    words.take(".")
    words.take(":|=")
    is_summed = rules and rules.numbers_are_pools and words.peek(1) in ("+", "-")
    if rules is None or (any_size and words.peek().isdigit() and not is_summed):
        return words.number(phrase("attempt.difficulty"), -999_999_999, 999_999_999), False
    lowest, highest = rules.difficulties
    if words.peek().isdigit() or words.peek() in ("-", ";", ""):
        difficulty = words.number(phrase("attempt.difficulty"), lowest, highest)
        while rules.numbers_are_pools and _is_at_a_sum(words):
            difficulty += words.modifier(phrase("attempt.difficulty"), highest)
        return max(lowest, min(difficulty, highest)), False
    if (grade := words.match(grade_names(view))) is not None:
        return grade, False
    if not words.sees(sheets_of(view).traits(view)):
        names: list[tuple[str, object]] = [*grade_names(view).names]
        names += sheets_of(view).traits(view).names
        raise words.unknown(Vocabulary(names), "difficulty")
    pool = _terms(words, sheets_of(view).traits(view))
    opponent = _owner(view, words)
    if opponent is None:
        raise Refusal("attempt.whose_traits")
    total = (
        sum(sheets_of(view).rating(view, opponent, trait) for trait in pool.traits) + pool.modifier
    )
    return max(lowest, min(total, highest)), not view.knows(opponent)


def _is_at_a_sum(words: Words) -> bool:
    """`dif 6+1` and `dif 6 + 1` are, but the sign of `dif 6 +1` may be about the dice."""
    if not words.is_at_change:
        return False
    before, sign, after = words.tokens[words.at - 1 : words.at + 2]
    return (before.end == sign.start) == (sign.end == after.start)


def grade_names(view: View) -> Vocabulary[int]:
    rules = roll_rules_of(view)
    return Vocabulary(
        (name, number)
        for key, (label, number) in rules.grades(view).items()
        for name in (label, *rules.grade_synonyms.get(key, ()))
    )


def _value(option: Option, words: Words) -> int:
    if option.range is None:
        return 1
    name = words.text[words.tokens[words.at - 1].start : words.position].strip()
    words.take(option.filler)
    value = words.number(name, *option.range)
    words.take(option.filler)
    return value


def _rival(view: View, words: Words, options: Vocabulary[str]) -> Rival:
    """`NAME: WHAT`, or as the books write it, `TRAITS del NAME`. Odds need no name."""
    character = None
    if any(token.folded == ":" for token in words.tokens[words.at :]):
        if view.all(Campaign):  # the library's rolls have no table
            character = view.named(words)
        else:
            words.until(":")
        words.expect(":")
    elif words.sees(view.names()) and not words.sees(sheets_of(view).traits(view)):
        raise Refusal("attempt.rival_rolls_what", name=view.named(words).name)
    skipped = words.done or (words.sees(options) and not words.sees(sheets_of(view).traits(view)))
    if character and skipped:
        raise Refusal("attempt.rival_rolls_what", name=character.name)
    pool = read_pool(words, sheets_of(view).traits(view))
    if character is None and pool.traits:
        character = _owner(view, words)
    return Rival(character.id if character else None, pool)


def _owner(view: View, words: Words) -> Character | None:
    """Consume `de NAME`, `del NAME` or `de la NAME`."""
    if not words.take("de|del|of"):
        return None
    if not words.sees(view.names()):
        words.take("la|the")
    return view.named(words)


def read_pool(words: Words, traits: Vocabulary[str] | None) -> Pool:
    if words.done:
        raise Refusal("attempt.empty")
    first = words.at
    _skip_dice(words, traits)
    before = [token.folded for token in words.tokens[first : words.at]]
    dangling = not words.done and (not before or before[-1] in OPERATORS)
    if dangling and traits and all(word.isdigit() or word in ("+", "-") for word in before):
        words.at = first
        return _terms(words, traits)
    if dangling:
        words.at = len(words.tokens)
    start = 0 if first == 0 else words.tokens[first].start
    return Pool(notation=words.text[start : words.position].rstrip())


def read_dice_and_traits(words: Words, known: Vocabulary[str]) -> Pool | None:
    """`1d8 + Fuerza + 2`. None, with nothing consumed, unless it has both."""
    start, dice, traits = words.at, "", []
    while not words.done:
        first = words.at
        _skip_dice(words, known)
        piece = words.since(first) if words.at > first else ""
        if not (words.sees(known) and (words.at == start or piece.endswith(OPERATORS))):
            dice += piece
            break
        if piece and not piece.endswith("+"):
            raise Refusal("attempt.minus_trait")
        dice += piece[:-1]
        traits.append(words.choose(known, "trait"))
    if traits and "d" in dice.lower():
        return Pool(tuple(traits), notation=dice.strip(" +"))
    words.at = start
    return None


def _skip_dice(words: Words, traits: Vocabulary[str] | None = None) -> None:
    """Past all that may be dice notation."""
    found, depth, is_label = words.tokens, 0, False
    for at in range(words.at, len(found)):
        word, start = found[at].folded, found[at].start
        if is_label or word == "[":
            is_label = word != "]"
        elif word.isalpha():
            is_term = at == 0 or found[at - 1].folded in OPERATORS
            if is_term and traits and words.sees(traits):
                return
            is_glued = not is_term and found[at - 1].end == start
            is_glued = is_glued and _GLUED_DICE_WORD.fullmatch(word) is not None
            is_call = word in _FUNCTIONS and words.peek(1) == "("
            if not (_DICE_WORD.fullmatch(word) or is_glued or is_call):
                return
        elif word == ";" or (word == "," and depth <= 0) or is_quoted(word):
            return
        else:
            depth += (word in "({") - (word in ")}")
        words.at += 1


def _terms(words: Words, known: Vocabulary[str]) -> Pool:
    """`Destreza + Atletismo - 1`."""
    traits: list[str] = []
    modifier, sign = 0, 1
    words.take("+")
    while True:
        if sign > 0 and words.peek() == "-":
            sign = -1
            words.at += 1
        if words.peek().isdigit():
            modifier += sign * words.number(phrase("attempt.modifier"), 0, LARGEST_NUMBER)
        else:
            traits.append(words.choose(known, "trait"))
            if sign < 0:
                raise Refusal("attempt.minus_trait")
        if words.peek() not in ("+", "-"):
            return Pool(tuple(traits), modifier)
        sign = -1 if words.peek() == "-" else 1
        words.at += 1


def without_damage_bonus(words: Words) -> tuple[Words, int]:
    """What is left of an attack once its `daño ±N` is taken out, and that number of dice."""
    for place in range(words.at, len(words.tokens) - 1):
        if words.tokens[place].folded in ("dano", "damage"):
            bonus = Words(words.text, words.tokens[place].end)
            dice = bonus.modifier(phrase("sheet.damage"), _MOST_BONUS_DICE)
            start, end = words.tokens[place].start, bonus.position
            rest = Words(
                words.text[:start] + " " * (end - start) + words.text[end:], words.position
            )
            words.rest()
            return rest, dice
    return words, 0
