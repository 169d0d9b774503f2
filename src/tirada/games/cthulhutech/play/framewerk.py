"""Framewerk tests at the table: their options, contests, tasks and second chances."""

from fractions import Fraction

from tirada.dice.result import Kind, Outcome, Part, Roll
from tirada.dice.tally import add_up
from tirada.games.cthulhutech.play import advice, ordeals, repairs
from tirada.games.cthulhutech.rules import checks, harm, ledger, spelling, stance
from tirada.games.cthulhutech.rules.bodies import Person, is_conscious
from tirada.games.cthulhutech.rules.checks import Check
from tirada.language import Label, Phrase, Refusal, phrase
from tirada.table.cards.attempt import Attempt, Option
from tirada.table.cards.fight import Fight, fight_of
from tirada.table.cards.roll_card import LastRoll
from tirada.table.cards.tasks import MOST_SUCCESSES, Effect, Setback, Task
from tirada.table.commands.fights.combat import ready_to_act
from tirada.table.drafting.draft import Draft
from tirada.table.drafting.view import View
from tirada.table.model.layout import Blocks, Field, Input
from tirada.table.model.records import Character
from tirada.table.panels.fields import choice_field, toggle
from tirada.table.panels.fights.combat import action_toggle
from tirada.table.rolls.wording import describe
from tirada.table.system.rolls import Chances, Result, RollRules, Thrown
from tirada.table.turns import turn_order

_GRADES: dict[str, tuple[str, ...]] = {
    "easy": ("sencilla", "fácil"),
    "average": ("media", "normal"),
    "challenging": ("complicada",),
    "hard": ("dura", "difícil", "difficult"),
    "legendary": ("legendaria",),
}


class Framewerk(RollRules):
    grade_synonyms = _GRADES
    difficulties = (1, 999)
    options = (
        Option("auto|auto|automático|automática|automatic"),
        Option("time|tiempo", (2, 4), "x", lasting=True),
        Option("limit|límite|límites|push", spends=True),
        Option("drama|drama", (1, 99), spends=True),
        Option("specialty|especialidad|especialización|specialisation", lasting=True),
        Option("action|acción", spends=True),
        Option(
            "needed|necesarios|necesario|needs",
            (1, MOST_SUCCESSES),
            "éxitos|éxito|successes|success",
        ),
    )

    def recognise(self, view: View, attempt: Attempt) -> Attempt:
        return spelling.recognise(view, attempt)

    def throw(self, draft: Draft, character: Character | None, attempt: Attempt) -> Thrown:
        check = _allowed(draft, character, attempt)
        if "action" in attempt.options:
            stance.spend_action(draft, ready_to_act(draft))
        if "auto" in attempt.options:
            roll = checks.automatic(draft, check)
        else:
            if character and "drama" in attempt.options:
                # Its player reads the ledger, and may not see a roll that a GM makes for them.
                label = attempt.label if character.owner in (None, draft.member.id) else None
                on = ledger.on_roll(describe(draft, attempt.pool), label)
                ledger.spend(draft, character, on, attempt.options["drama"])
            roll = checks.throw(draft, character, check)
        price = strain(draft, character) if character and "limit" in attempt.options else None
        test = (
            (phrase(f"ct.horror.test.{attempt.purpose[0]}"),) if ordeals.is_ordeal(attempt) else ()
        )
        return Thrown(roll, (*test, *tags(attempt.options, check)), price)

    def after(self, draft: Draft, character: Character, attempt: Attempt, roll: Roll) -> None:
        follow(draft, character, attempt, roll)
        turn_order.pass_if_spent(draft)

    def chances(self, view: View, character: Character | None, attempt: Attempt) -> Chances:
        check = _allowed(view, character, attempt) if character else _possible(view, None, attempt)
        if character and "drama" in attempt.options:
            ledger.require_points(view, character, attempt.options["drama"])
        if "auto" not in attempt.options:
            return checks.chances(view, checks.hindered(view, character, check))
        roll = checks.automatic(view, check)
        certain = {(roll.total, roll.outcome): Fraction(1)}
        return Chances(Kind.FRAMEWERK, certain, checks.outcomes(check), check.difficulty)

    def standing(self, result: Result) -> float:
        return advice.standing(result)

    def needed(self, view: View, difficulty: int | None, given: int | None) -> int:
        if difficulty is None:
            raise Refusal("ct.test.task_needs_difficulty")
        return given or max(
            1, sum(grade <= difficulty for grade in view.numbers("difficulty").values())
        )

    def effect(self, view: View, task: Task, result: Result) -> Effect:
        if result[1] is Outcome.FUMBLE:
            return Effect(setback=Setback.RESET)
        return Effect(2 if result[1] is Outcome.CRITICAL else int(result[1] is Outcome.SUCCESS))

    def harder(self, view: View, failed: LastRoll) -> int:
        if ordeals.is_ordeal(failed.attempt):
            raise Refusal("ct.horror.once")
        if failed.attempt.purpose:
            mech, _ = failed.attempt.purpose
            repairs.require_peace(view, view.need(Character, failed.id), mech)
        last = failed.attempt.difficulty or 0
        above = [grade for grade in view.numbers("difficulty").values() if grade > last]
        if not above:
            raise Refusal("retry.too_hard")
        return above[0]

    def offers(self, view: View, last: LastRoll) -> Blocks:
        return advice.offers(view, last)

    def advice(self, view: View, character: Character) -> Blocks:
        return advice.unfolded(view, character)

    def effort_fields(self) -> tuple[Field, ...]:
        return effort_fields()

    def pool_field(self) -> Field:
        return Field(phrase("ct.test.what"), input=Input.TRAIT, required=True)

    def option_fields(self, view: View, character: Character | None) -> tuple[Field, ...]:
        if _is_fighting(view, character):
            return (*effort_fields(), action_toggle()) if character else effort_fields()
        times: list[tuple[Label, Label]] = [(phrase("ct.test.usual_time"), "")]
        times += [(phrase("ct.tag.time", factor=factor), str(factor)) for factor in (2, 4)]
        return (
            *effort_fields(),
            toggle(phrase("ct.tag.auto"), " auto"),
            choice_field(phrase("ct.part.time"), " time x{}", times),
        )


def follow(
    draft: Draft, character: Character, attempt: Attempt, roll: Roll, before: Roll | None = None
) -> None:
    """Do what the roll was for or, given its result before, make up the difference."""
    if ordeals.is_ordeal(attempt):
        ordeals.follow(draft, character, attempt, roll, before)
    else:
        repairs.follow(draft, attempt, roll.succeeded, bool(before and before.succeeded))


def effort_fields() -> tuple[Field, ...]:
    """The options that an attack and a defence take too."""
    points: list[tuple[Label, Label]] = [("0", ""), *((str(n), str(n)) for n in range(1, 6))]
    return (
        choice_field(phrase("ct.trait.drama"), " drama {}", points),
        toggle(phrase("ct.tag.limit"), " limit"),
        toggle(phrase("ct.trait.specialty"), " specialty"),
    )


def tags(options: dict[str, int], check: Check) -> tuple[Phrase, ...]:
    """What the GM may want to disallow, so the card shows it."""
    found = [*check.tags, *([phrase("ct.part.unskilled")] if check.unskilled else [])]
    if not options:
        return tuple(found)
    found += [phrase(f"ct.tag.{key}") for key in ("auto", "limit") if key in options]
    if "time" in options:
        found.append(phrase("ct.tag.time", factor=options["time"]))
    if "drama" in options:
        found.append(phrase("ct.tag.drama", points=options["drama"]))
    return tuple(found)


def strain(draft: Draft, character: Character) -> Roll | None:
    """The price of pushing the limits, which no armour stops."""
    if character.vehicle:
        return None
    price = add_up(draft.dice, (Part(checks.LIMIT, 1),))
    harm.wound(draft, draft.need(Person, character.id), price.total)
    return price


def require_leave(view: View, attempt: Attempt, unskilled: bool) -> None:
    """Under one house rule, the GM's allowances work only in a roll that the GM asked for."""
    uses = unskilled or {"auto", "time", "limit"} & set(attempt.options)
    if uses and view.rule("allowances") == "asked" and not (attempt.asked or view.member.is_gm):
        raise Refusal("ct.test.not_asked")


def _allowed(view: View, character: Character | None, attempt: Attempt) -> Check:
    check = _possible(view, character, attempt)
    if (attempt.options or check.unskilled) and "rival" not in attempt.options:
        require_leave(view, attempt, check.unskilled)
    if (
        character
        and not character.vehicle
        and not is_conscious(view, view.need(Person, character.id))
    ):
        raise Refusal("fight.cannot_act", name=character.name)
    return check


def _is_fighting(view: View, character: Character | None) -> bool:
    return bool(fight_of(view, character) if character else view.here(Fight))


def _possible(view: View, character: Character | None, attempt: Attempt) -> Check:
    check, options = checks.check_for(view, character, attempt), attempt.options
    if "extended" in options:
        raise Refusal("attempt.not_here")
    if "needed" in options and (attempt.difficulty is None or attempt.rival):
        raise Refusal("ct.test.task_needs_difficulty")
    if "auto" in options or "time" in options:
        if _is_fighting(view, character):
            raise Refusal("ct.test.not_in_combat")
        if "auto" in options and (check.unskilled or attempt.rival or "drama" in options):
            raise Refusal("ct.test.not_automatic")
    return check
