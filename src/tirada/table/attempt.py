"""Reading `WHAT [OPTIONS] [(label) | # label]`, for any game."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache

from msgspec import field
from msgspec.structs import replace

from tirada.dice.limits import MAX_LENGTH
from tirada.language import Label, Phrase, Refusal, phrase
from tirada.table.game import Game, Tests
from tirada.table.records import Character
from tirada.table.tasks import task_names
from tirada.table.values import Value
from tirada.table.view import View
from tirada.table.words import Vocabulary, Words, keywords

LARGEST_NUMBER = 9_999

DIFFICULTY = "dif|dificultad|difficulty|diff|vs"
_OPTION_BRACKET = re.compile(r"\s*(dif|dificultad|diff|difficulty)(?![^\W\d_])", re.IGNORECASE)
_DICE_WORD = re.compile(r"(?:df?|k[hl]?|d[hl]|r[or]?|f|x)+")
_MARKS = re.compile(r'[()#]|"[^"]*"')
_OPERATORS = tuple("+-*/×−–—")


@dataclass(frozen=True, slots=True)
class Option:
    """One of a game's own options. `names` are synonyms split by `|`, the first being its key."""

    names: str
    range: tuple[int, int] | None = None  # it takes a number
    filler: str = ""  # words that may stand beside the number: `tiempo x2`, `necesarios 4 éxitos`
    lasting: bool = False  # it costs nothing, so trying again keeps it

    @property
    def key(self) -> str:
        return self.names.split("|")[0]

    @property
    def word(self) -> Label:
        """As autocomplete offers it: the first synonym is English, and the second Spanish."""
        english, spanish, *_ = self.names.split("|")
        return phrase("attempt.word.either", spanish=spanish, english=english)


class Pool(Value, frozen=True):
    """Traits and a modifier; or a number of dice and a modifier; or plain dice notation."""

    traits: tuple[str, ...] = ()
    modifier: int = 0
    dice: int | None = None
    notation: str | None = None


class Rival(Value, frozen=True):
    character: str | None
    pool: Pool
    difficulty: int | None = None


class Attempt(Value, frozen=True):
    pool: Pool
    what: str = ""  # the pool as it was typed
    difficulty: int | None = None
    guarded: bool = False  # a difficulty came from traits that the member may not see
    options: dict[str, int] = field(default_factory=dict)
    task: str | None = None
    rival: Rival | None = None
    label: str | None = None
    asked: bool = False  # the GM asked for it
    purpose: tuple[str, ...] = ()  # what a game does with the result, when a command rolls it

    @property
    def is_plain(self) -> bool:
        return self.pool.notation is not None


def read_attempt(view: View, text: str, plain: bool = False) -> Attempt:
    """With `plain`, the dice are never read by the game's rules."""
    if len(text) > MAX_LENGTH:
        raise Refusal("attempt.too_long", limit=MAX_LENGTH)
    body, label = _split_label(text)
    body = body.rstrip(" ")
    tests = None if plain else view.game.tests
    pool, what, extended, end = _opening(body, tests, view.sheets.traits(view) if tests else None)
    attempt = Attempt(pool, what, options={"extended": 1} if extended else {}, label=label)
    attempt = read_options(view, Words(body, end), attempt, plain)
    if tests:
        attempt = _recognised(tests, attempt)
    if attempt.is_plain and (attempt.options or attempt.task or attempt.rival):
        raise Refusal("attempt.plain_options")
    return attempt


# A player rolls the same few things all evening, each time with another label.
@lru_cache(maxsize=1024)
def _opening(
    body: str, tests: Tests | None, traits: Vocabulary[str] | None
) -> tuple[Pool, str, bool, int]:
    """The pool, as read and as typed; whether it is extended; and where its options start."""
    words = Words(body)
    if words.done:
        raise Refusal("attempt.empty")
    extended = tests is not None and words.take("tirada extendida de|extended roll of")
    start = words.position
    pool = _pool(words, traits)
    what = " ".join(body[start : words.position].split())
    pool = tests.recognise(pool, has_difficulty=False) if tests else pool
    return pool, what, extended, words.position


def read_options(view: View, words: Words, attempt: Attempt, plain: bool = False) -> Attempt:
    """Add to an attempt the options in the rest of the words."""
    if words.done:
        return attempt
    tests = None if plain else view.game.tests
    names = _option_names(tests)
    given: set[str] = set()
    while not words.done:
        if words.take(",|;|."):
            continue
        key = words.match(names)
        if key is None:
            if not words.peek().isalpha():
                words.finish()
            reason = words.unknown(names, "option").phrase
            raise Refusal("attempt.at", position=words.position + 1, reason=reason)
        for_rival = key == "dif" and "against" in given
        if (slot := "rival" if for_rival else key) in given:
            raise Refusal("attempt.repeated", text=words.text[: words.position].strip())
        given.add(slot)
        if key == "dif":
            difficulty, guarded = read_difficulty(
                view, words, plain or (attempt.is_plain and words.peek().isdigit())
            )
            attempt = replace(attempt, guarded=attempt.guarded or guarded)
            if for_rival and attempt.rival:
                attempt = replace(attempt, rival=replace(attempt.rival, difficulty=difficulty))
            else:
                attempt = replace(attempt, difficulty=difficulty)
        elif key == "task":
            attempt = replace(attempt, task=words.choose(task_names(view), "task"))
        elif key == "against":
            attempt = replace(attempt, rival=_rival(view, words, names))
        elif tests:
            option = next(each for each in tests.options if each.key == key)
            attempt = replace(attempt, options={**attempt.options, key: _value(option, words)})
    return attempt


def read_own_options(view: View, words: Words, attempt: Attempt, allowed: str = "") -> Attempt:
    """For a roll that a command makes: options only, and with `allowed` only those keys."""
    read = read_options(view, words, attempt)
    added = set(read.options) - set(attempt.options)
    if replace(read, options=attempt.options) != attempt or (
        allowed and added - set(allowed.split())
    ):
        raise Refusal("attempt.not_here")
    return read


def read_modifier(words: Words) -> int:
    """Consume the `±N` of an attack or a defence, if it has one."""
    return words.modifier(phrase("attempt.modifier"), 99) if words.peek() in ("+", "-") else 0


def read_difficulty(view: View, words: Words, plain: bool = False) -> tuple[int, bool]:
    """A number, a grade, or someone's traits; and whether those are hidden from this member."""
    tests = None if plain else view.game.tests
    words.take(":|=")
    if tests is None:
        return words.number(phrase("attempt.difficulty"), -999_999_999, 999_999_999), False
    lowest, highest = tests.difficulties
    if words.peek().isdigit() or words.peek() in ("-", ";", ""):
        return words.number(phrase("attempt.difficulty"), lowest, highest), False
    if grade := words.match(_grade_names(view.game)):
        return view.number("difficulty", grade), False
    if not words.sees(view.sheets.traits(view)):
        names = _grade_names(view.game).names + view.sheets.traits(view).names
        raise words.unknown(Vocabulary(names), "difficulty")
    pool = _terms(words, view.sheets.traits(view))
    opponent = _owner(view, words)
    if opponent is None:
        raise Refusal("attempt.whose_traits")
    total = sum(view.sheets.rating(view, opponent, trait) for trait in pool.traits) + pool.modifier
    return max(lowest, min(total, highest)), not view.knows(opponent)


def describe(view: View, pool: Pool) -> Label:
    if pool.notation is not None:
        return pool.notation
    terms = tuple([view.sheets.label(view, trait) for trait in pool.traits]) or (f"{pool.dice}d10",)
    if pool.modifier:
        return phrase("attempt.modified", terms=terms, modifier=pool.modifier)
    return phrase("attempt.terms", terms=terms)


def _recognised(tests: Tests, attempt: Attempt) -> Attempt:
    rival = attempt.rival
    if rival:
        rival = replace(rival, pool=tests.recognise(rival.pool, rival.difficulty is not None))
        if rival.pool.notation is not None:
            raise Refusal("attempt.plain_rival")
    pool = attempt.pool
    if attempt.is_plain:
        pool = tests.recognise(pool, attempt.difficulty is not None)
    return replace(attempt, pool=pool, rival=rival)


def grades(view: View) -> list[tuple[Phrase, int]]:
    """The named difficulties, easiest first."""
    table = view.game.rule_book.numbers["difficulty"]
    return [(table.row(row), number) for row, number in view.numbers("difficulty").items()]


@cache
def _grade_names(game: Game) -> Vocabulary[str]:
    table = game.rule_book.numbers["difficulty"]
    synonyms = game.tests.grade_synonyms if game.tests else {}
    names: list[tuple[Label, str]] = [(table.row(row), row) for row in table.values]
    return Vocabulary(names + [(word, row) for row, words in synonyms.items() for word in words])


@cache
def _option_names(tests: Tests | None) -> Vocabulary[str]:
    if tests is None or not tests.options:
        return keywords(DIFFICULTY)
    against = "against|contra|opuesta a|opuesta a la|opuesta al|opposed to"
    return keywords(DIFFICULTY, "task|tarea", against, *(each.names for each in tests.options))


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
        if view.all(Character):
            character = view.named(words)
        else:
            words.until(":")
        words.expect(":")
    elif words.sees(view.names()) and not words.sees(view.sheets.traits(view)):
        raise Refusal("attempt.rival_rolls_what", name=view.named(words).name)
    skipped = words.done or (words.sees(options) and not words.sees(view.sheets.traits(view)))
    if character and skipped:
        raise Refusal("attempt.rival_rolls_what", name=character.name)
    pool = _pool(words, view.sheets.traits(view))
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


def _pool(words: Words, traits: Vocabulary[str] | None) -> Pool:
    if words.done:
        raise Refusal("attempt.empty")
    first = words.at
    while not words.done and (not words.peek().isalpha() or _DICE_WORD.fullmatch(words.peek())):
        if words.peek() in (";", ",") or words.peek()[:1] in ('"', "“", "«"):
            break
        words.at += 1
    before = [token.folded for token in words.tokens[first : words.at]]
    dangling = not words.done and (not before or before[-1] in _OPERATORS)
    if dangling and traits and all(word.isdigit() or word in ("+", "-") for word in before):
        words.at = first
        return _terms(words, traits)
    if dangling:
        words.at = len(words.tokens)
    start = 0 if first == 0 else words.tokens[first].start
    return Pool(notation=words.text[start : words.position].rstrip())


def _terms(words: Words, known: Vocabulary[str]) -> Pool:
    """`Destreza + Atletismo - 1`."""
    traits: list[str] = []
    modifier, sign = 0, 1
    while True:
        if sign > 0 and words.peek() == "-" and words.at:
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


def _split_label(text: str) -> tuple[str, str | None]:
    """Cut the label off, and unwrap brackets of options. Positions in what is left still hold."""
    body, label, depth, opened = text, None, 0, 0
    for mark in _MARKS.finditer(text):
        at = mark.start()
        if mark[0] == "#" and depth == 0:
            if label is not None:
                raise Refusal("attempt.after_label", position=at + 1)
            return body[:at], text[at + 1 :].strip() or None
        if mark[0] == "(":
            opened = at if depth == 0 else opened
            depth += 1
        elif mark[0] == ")" and depth:
            depth -= 1
            before, inside = text[:opened].rstrip(), text[opened + 1 : at]
            if depth or not before or before.endswith(_OPERATORS):
                continue
            if _OPTION_BRACKET.match(inside):
                body = f"{body[:opened]};{inside};{body[at + 1 :]}"
                continue
            after = text[at + 1 :].lstrip()
            if after and not (after[0] == "(" and _OPTION_BRACKET.match(after, 1)):
                raise Refusal("attempt.after_label", position=len(text) - len(after) + 1)
            if label is not None:
                raise Refusal("attempt.after_label", position=opened + 1)
            label = inside.strip() or None
            body = body[:opened] + " " * (at + 1 - opened) + body[at + 1 :]
    if depth:
        raise Refusal("attempt.unclosed", position=opened + 1)
    return body, label
