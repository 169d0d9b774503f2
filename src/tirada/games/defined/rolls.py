"""The rolls of a game's file at the table: reading them, and what each is given."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from tirada.dice import notation, tree
from tirada.dice.result import Outcome, Part
from tirada.games.defined import hands, rerolls
from tirada.games.defined.effects import DefinedEffects
from tirada.games.defined.file.definition import Definition, Number, RollRule
from tirada.games.defined.file.source import LARGEST_NUMBER
from tirada.games.defined.sheet import Sheet, base_values, sheet_of, values_now, worked_out
from tirada.language import Label, Language, Phrase, Refusal, fold, phrase, say
from tirada.table.cards.attempt import SUM, Attempt, Option, Pool
from tirada.table.cards.effects import Aspect, Occasion, RollKind
from tirada.table.cards.roll_card import LastRoll
from tirada.table.cards.tasks import Effect, Task
from tirada.table.drafting.draft import Draft
from tirada.table.drafting.view import View
from tirada.table.effects import conditions, modifiers
from tirada.table.model.layout import Blocks, Field, Input
from tirada.table.model.records import Character
from tirada.table.panels.fields import choice_field, number_field, toggle
from tirada.table.rolls.reading.roll_options import EDGES
from tirada.table.syntax.words import quoted, within
from tirada.table.system.game import sheets_of
from tirada.table.system.rolls import Chances, Result, RollRules, Thrown

_ROLL, _OPTION = "roll ", "option "
"""What the keys of its options start with, which keeps them apart from every game's."""
_PERCENT = re.compile(r"(?<![dD])%\Z")


class _Setup(NamedTuple):
    """All of a roll but its dice."""

    rule: RollRule
    given: dict[str, int]
    parts: tuple[Part, ...]  # of its number
    tags: tuple[Phrase, ...]
    occasion: Occasion


class DefinedRolls(RollRules):
    difficulties = (-LARGEST_NUMBER, LARGEST_NUMBER)

    def __init__(self, game: Definition, effects: DefinedEffects) -> None:
        self._game, self._effects = game, effects
        self._usual = next(iter(game.rolls.values()))
        self.numbers_are_pools = self._usual.number is not Number.BONUS
        self.has_difficulty = any("difficulty" in each.names for each in game.rolls.values())
        self.options = (
            *(Option(_names(_ROLL + key, it.name), leads=True) for key, it in game.rolls.items()),
            *(
                Option(_names(_OPTION + key, it.name, *it.also), it.range, spends=bool(it.changes))
                for key, it in game.options.items()
            ),
        )

    def _rule_for(self, attempt: Attempt) -> RollRule:
        named = [key.removeprefix(_ROLL) for key in attempt.options if key.startswith(_ROLL)]
        if len(named) > 1 or not self._game.rolls.keys() >= set(named):
            raise Refusal("defined.one_roll")
        return self._game.rolls[named[0]] if named else self._usual

    def recognise(self, view: View, attempt: Attempt) -> Attempt:
        """A number is its roll, and so are the dice that the file says it is typed as."""
        rule, pool = self._rule_for(attempt), attempt.pool
        if pool.notation is not None:
            is_target = rule.number is Number.TARGET
            parsed = notation.parse(_PERCENT.sub("", pool.notation) if is_target else pool.notation)
            terms = tree.signed_terms(parsed.root)
            dice = [(sign, term) for sign, term in terms if not isinstance(term, int)]
            number = sum(sign * term for sign, term in terms if isinstance(term, int))
            count, under = _as_typed(rule, dice), _rolled_under(rule, attempt, parsed.target)
            if count and under is not None and not (number or pool.traits):
                attempt, number = replace(attempt, difficulty=None), under
            elif parsed.target or (dice and (count is None or is_target)):
                return self._as_plain(attempt)
            if dice and rule.number is Number.DICE:
                if number:
                    raise _pool_or_sum(attempt, count or 0, number)
                number = count or 0
            if pool.traits or rule.number is Number.BONUS:
                pool = Pool(pool.traits, number)
            else:
                pool = Pool(dice=number)
        within(phrase("attempt.modifier"), pool.dice or pool.modifier, *self.difficulties)
        if _has_other_options(rule, attempt):
            raise Refusal("attempt.not_here")
        if attempt.difficulty is not None and "difficulty" not in rule.names:
            raise Refusal("defined.no_difficulty", roll=rule.name)
        return replace(attempt, pool=pool)

    def _as_plain(self, attempt: Attempt) -> Attempt:
        """`1d20+1d4 ventaja` keeps its advantage, though the file has an option of that name."""
        same = {
            own.key: edge.key
            for own in self.options
            for edge in EDGES
            if set(fold(own.names).split("|")) & set(edge.names.split("|"))
        }
        return replace(attempt, options={same.get(it, it): n for it, n in attempt.options.items()})

    def spell(self, pool: Pool) -> str:
        return str(self._usual.typed or 0) if pool.dice is None else str(pool.dice)

    def grades(self, view: View) -> dict[str, tuple[Label, int]]:
        return self._game.difficulties

    def _setup(self, view: View, character: Character | None, attempt: Attempt) -> _Setup:
        game, rule, pool = self._game, self._rule_for(attempt), attempt.pool
        if pool.traits and character is None:
            raise Refusal("attempt.needs_sheet")
        if _has_other_options(rule, attempt):
            raise Refusal("defined.option_gone")
        kind = next((it for it in RollKind if it == rule.key), RollKind.ACTION)
        groups = (key for key, (_, keys) in game.sections.items() if set(keys) & set(pool.traits))
        occasion = Occasion(kind, pool.traits, tuple(groups))
        found = modifiers.modifiers_for(view, character.id if character else None, occasion)
        parts = [
            part
            for key in pool.traits
            for part in (sheets_of(view).rolled_parts(view, character, key) if character else ())
        ]
        if pool.dice is not None:
            parts.append(Part(phrase(f"defined.number.{rule.number}"), pool.dice))
        parts += [Part(phrase("attempt.modifier"), pool.modifier)] if pool.modifier else []

        difficulty = rule.usual_difficulty if attempt.difficulty is None else attempt.difficulty
        counts_dice, apart = rule.number is Number.DICE, list[Aspect]()
        parts += modifiers.parts(found, Aspect.DICE if counts_dice else Aspect.TOTAL)
        apart.append(Aspect.TOTAL if counts_dice else Aspect.DICE)
        if difficulty is None:
            parts += [Part(it.label, -it.value) for it in modifiers.parts(found, Aspect.DIFFICULTY)]
        else:
            apart.append(Aspect.DIFFICULTY)

        sheet = sheet_of(view, character.id) if character else None
        values = values_now(view, game, sheet) if sheet else base_values(game, Sheet(""))
        given = {key: values[key] for key in sorted(rule.names) if key in values}
        tags = [phrase("defined.tag", name=rule.name)] if rule is not self._usual else []
        for key in rule.options:
            option, typed = game.options[key], attempt.options.get(_OPTION + key)
            given[key] = worked_out(option.start, values) if typed is None else typed
            if given[key]:
                wording = "defined.tag_with" if option.range else "defined.tag"
                tags.append(phrase(wording, name=option.name, value=given[key]))
        given |= {"number": sum(each.value for each in parts), "rerolled": 0}
        given["extra_dice"] = 0 if counts_dice else modifiers.total(found, Aspect.DICE)
        given[hands.ADDED] = modifiers.total(found, Aspect.TOTAL) if counts_dice else 0
        if difficulty is not None:
            given["difficulty"] = difficulty + modifiers.total(found, Aspect.DIFFICULTY)
        elif _needs_difficulty(rule):
            raise Refusal("defined.needs_difficulty", roll=rule.name)
        tags += (
            phrase("defined.modified", name=it.source, effect=_effect(it.aspect, it.amount))
            for it in found
            if it.aspect in apart
        )
        return _Setup(rule, given, tuple(parts), tuple(tags), occasion)

    def throw(self, draft: Draft, character: Character | None, attempt: Attempt) -> Thrown:
        rule, given, parts, tags, occasion = self._setup(draft, character, attempt)
        for key in rule.options:
            if times := attempt.options.get(_OPTION + key):
                changes = self._game.options[key].changes
                self._effects.pay(draft, character, {it: by * times for it, by in changes.items()})
        if character:
            conditions.count_roll(draft, character.id, occasion)
        roll, shown = hands.scored(rule, given, *hands.throw(rule, given, draft.dice))
        roll = replace(roll, label=attempt.label, rules=f"{self._game.version} {rule.key}")
        return Thrown(
            rerolls.explained(rule, roll, parts), (*tags, *rerolls.value_tags(rule, shown))
        )

    def chances(self, view: View, character: Character | None, attempt: Attempt) -> Chances:
        return hands.chances(*self._setup(view, character, attempt)[:2])

    def is_quick(self, view: View, character: Character, attempt: Attempt) -> bool:
        rule, given, *_ = self._setup(view, character, attempt)
        return attempt.rival is None and bool(hands.chances(rule, given, hands.STEPS_AT_A_GLANCE))

    def standing(self, result: Result) -> float:
        return hands.standing(self._game, result)

    def needed(self, view: View, difficulty: int | None, given: int | None) -> int:
        if given is None:
            raise Refusal("defined.task_needs_number")
        return given

    def effect(self, view: View, task: Task, result: Result) -> Effect:
        return Effect(
            {Outcome.CRITICAL: 2, Outcome.SUCCESS: 1}.get(result[1] or Outcome.FAILURE, 0)
        )

    def offers(self, view: View, last: LastRoll) -> Blocks:
        return rerolls.offers(view, self._game, last)

    def pool_field(self) -> Field:
        label = phrase(f"defined.field.{self._usual.number}")
        return Field(label, input=Input.TRAITS, required=True)

    def option_fields(self, view: View, character: Character | None) -> tuple[Field, ...]:
        rolls = [
            (it.name, "" if it is self._usual else _typed(it.name))
            for it in self._game.rolls.values()
        ]
        which = [choice_field(phrase("defined.which_roll"), " {}", rolls)] if rolls[1:] else []
        return (*which, *self.effort_fields())

    def effort_fields(self) -> tuple[Field, ...]:
        return tuple(
            number_field(each.name, f" {_typed(each.name)} {{}}")
            if each.range
            else toggle(each.name, f" {_typed(each.name)}")
            for each in self._game.options.values()
        )


def _names(key: str, name: Label, *also: str) -> str:
    return "|".join((key, say(name, Language.SPANISH), say(name, Language.ENGLISH), *also))


def _typed(name: Label) -> str:
    return quoted(say(name, Language.ENGLISH))


def _effect(aspect: Aspect, amount: int) -> Phrase:
    key = "one_die" if aspect is Aspect.DICE and abs(amount) == 1 else aspect
    return phrase(f"effect.{key}", amount=f"{amount:+}".replace("-", "−"))


def _has_other_options(rule: RollRule, attempt: Attempt) -> bool:
    typed = (key.removeprefix(_OPTION) for key in attempt.options if key.startswith(_OPTION))
    return not set(typed) <= set(rule.options)


def _needs_difficulty(rule: RollRule) -> bool:
    """To be rolled at all, and not only to be judged."""
    used = [each.count.names for each in rule.dice.values()]
    used += [each.names for each in rule.reads.values()]
    return any(names & rule.after_difficulty for names in (frozenset(["total"]), *used))


def _as_typed(rule: RollRule, dice: Sequence[tuple[int, tree.Node]]) -> int | None:
    """How many dice those are, if they are the ones that the roll is typed as."""
    typed = rule.typed
    pools = [it for sign, it in dice if sign > 0 and isinstance(it, tree.Pool)]
    if typed is None or len(pools) < len(dice):
        return None
    count = sum(each.count for each in pools)
    is_same = all(each == replace(typed, count=each.count) for each in pools)
    return count if is_same and (rule.number is Number.DICE or count == typed.count) else None


def _rolled_under(rule: RollRule, attempt: Attempt, target: tree.Condition | None) -> int | None:
    """The 60 of `1d100<=60` and of `1d100 vs 60`, which plain dice would have to roll over."""
    if rule.number is not Number.TARGET:
        return None
    if target is None:
        return attempt.difficulty
    return target.face if target.comparison == "<=" and attempt.difficulty is None else None


def _pool_or_sum(attempt: Attempt, count: int, number: int) -> Refusal:
    pool, summed = f"{count}{number:+}", SUM.after(attempt.what)
    refusal = Refusal("defined.pool_or_sum", text=attempt.what, pool=pool, sum=summed)
    return refusal.offering(attempt.what, pool, summed)
