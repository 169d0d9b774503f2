"""Reading one roll of a game's file."""

from tirada.dice import notation
from tirada.dice.formulas import Formula
from tirada.dice.readings import EVERY_POOL
from tirada.dice.result import Band, Colour, Outcome
from tirada.dice.tree import Pool
from tirada.games.defined.file.definition import (
    BandRule,
    Definition,
    NamedDice,
    Number,
    Reroll,
    RollRule,
)
from tirada.games.defined.file.names import Names, in_order, require_known
from tirada.games.defined.file.source import Section
from tirada.language import Label, Refusal

_MOST_POOLS = 10
_MOST_OF_THE_REST = 30
_MOST_SIDES = 1_000


def read_roll(section: Section, game: Definition, words: Names) -> RollRule:
    name, options = words.claim(section), section.several("options", str)
    for each in options:
        if each not in game.options:
            raise section.mistake("options", Refusal("defined.unknown_name", name=each))
    values, shown, places = _values(section, words)
    given = {"number", "difficulty", "extra_dice", "rerolled", *options, *game.traits, *game.tracks}
    order, pools = (
        in_order(values, places),
        (EVERY_POOL, *section.section("dice").keys(_MOST_POOLS)),
    )
    after_dice, after_difficulty = set[str](), {"difficulty"}
    for key in order:
        require_known(places[key], _key_in(places[key], key), values[key], {*given, *values}, pools)
        if values[key].reads or values[key].names & after_dice:
            after_dice.add(key)
        if values[key].names & after_difficulty:
            after_difficulty.add(key)
    before_dice = {*given, *values} - after_dice
    dice = {it.key: _dice(it, before_dice) for it in section.sections("dice", _MOST_POOLS)}
    if not dice:
        raise section.mistake("", Refusal("defined.missing", key="dice"))
    bands = [
        _band(each, {*given, *values}, pools, after_difficulty)
        for each in section.sections("bands", _MOST_OF_THE_REST)
    ]
    if bands and (bands[-1].when or not all(each.when for each in bands[:-1])):
        raise section.mistake("bands", Refusal("defined.last_band"))
    formulas = [*values.values(), *(it.count for it in dice.values())]
    formulas += filter(None, (each.when for each in bands))
    reads = {each.key: each for formula in formulas for each in formula.reads}
    if any(each.names & after_dice for each in reads.values()):
        raise section.mistake("", Refusal("defined.reading_after_dice"))
    if len(reads) > _MOST_OF_THE_REST:
        raise section.mistake("", Refusal("defined.too_many", limit=_MOST_OF_THE_REST))
    usual = section.get("difficulty", int, 0)
    return RollRule(
        section.key,
        name,
        Number(section.choice("number", list(Number))),
        _die(section, "typed", is_one=False) if section.get("typed", str, "") else None,
        tuple(options),
        usual if "difficulty" in section else None,
        dice,
        {key: values[key] for key in order},
        shown,
        tuple(bands),
        {it.key: _reroll(it, game, dice) for it in section.sections("rerolls", _MOST_POOLS)},
        frozenset(name for each in formulas for name in each.names),
        reads,
        frozenset(after_difficulty),
        sum(each.size for each in formulas),
    )


def _key_in(place: Section, key: str) -> str:
    return "is" if place.key == key else key


def _values(
    section: Section, words: Names
) -> tuple[dict[str, Formula], dict[str, Label], dict[str, Section]]:
    """Each one's formula, the name of those that a card shows, and where each is written."""
    values, shown, places = {"total": section.formula("total")}, {}, {"total": section}
    listed = section.section("values")
    for key in listed.keys(_MOST_OF_THE_REST):
        if key in words.keys:
            raise listed.mistake(key, Refusal("defined.taken", name=key))
        if listed.is_table(key):
            places[key] = each = listed.section(key)
            values[key], shown[key] = each.formula("is"), each.name()
            each.finish()
        else:
            places[key], values[key] = listed, listed.formula(key)
    return values, shown, places


def _die(section: Section, key: str, is_one: bool = True) -> Pool:
    text = section.get(key, str)
    with section.about(key):
        parsed = notation.parse(text)
        die = parsed.root
        is_die = isinstance(die, Pool) and not (parsed.target or die.selections or die.success)
        if not (isinstance(die, Pool) and is_die and (die.count == 1 or not is_one)):
            raise Refusal("defined.not_a_die")
        if die.sides > _MOST_SIDES:
            raise Refusal("dice.no_such_die", most=_MOST_SIDES)
        return die


def _dice(section: Section, known: set[str]) -> NamedDice:
    count, colour = section.formula("count", "1"), section.choice("colour", list(Colour), "")
    require_known(section, "count", count, known)
    bad = tuple(section.several("bad", int))
    return NamedDice(_die(section, "die"), count, Colour(colour) if colour else None, bad)


def _band(
    section: Section, known: set[str], pools: tuple[str, ...], after_difficulty: set[str]
) -> BandRule:
    when = section.formula("when", "1")
    require_known(section, "when", when, known, pools)
    return BandRule(
        Band(section.key, section.name()),
        Outcome(section.choice("outcome", list(Outcome))),
        when if "when" in section else None,
        bool(when.names & after_difficulty),
    )


def _reroll(section: Section, game: Definition, dice: dict[str, NamedDice]) -> Reroll:
    listed, faces = section.section("dice"), {}
    for key in listed.keys(_MOST_POOLS):
        if key not in dice:
            raise listed.mistake(key, Refusal("defined.unknown_dice", name=key))
        if dice[key].die != Pool(1, dice[key].die.sides):
            raise listed.mistake(key, Refusal("defined.reroll_plain"))
        faces[key] = tuple(listed.several(key, int))
    if not faces:
        raise section.mistake("", Refusal("defined.missing", key="dice"))
    chosen = max(0, section.get("chosen", int, 0))
    return Reroll(section.name(), faces, chosen, read_changes(section, game))


def read_changes(section: Section, game: Definition) -> dict[str, int]:
    listed = section.section("changes")
    for key in listed.keys(_MOST_POOLS):
        if key not in game.tracks:
            raise listed.mistake(key, Refusal("defined.unknown_name", name=key))
    return {key: listed.get(key, int) for key in listed.keys(_MOST_POOLS)}
