"""The exact odds of an attempt: alone, in a contest, or towards a task."""

from collections import defaultdict
from dataclasses import dataclass
from fractions import Fraction

from msgspec.structs import replace

from tirada.dice import notation
from tirada.dice.exact import distribution
from tirada.dice.exact.workload import check_workload
from tirada.dice.odds import Odds
from tirada.dice.result import Outcome
from tirada.language import Refusal
from tirada.table.cards import tasks
from tirada.table.cards.attempt import Attempt
from tirada.table.cards.tasks import Effect, Setback, Task
from tirada.table.drafting.view import View
from tirada.table.model.records import Character
from tirada.table.rolls import own_tasks, rolling
from tirada.table.rolls.plain_rolls import expression_of
from tirada.table.system.game import roll_rules_of
from tirada.table.system.rolls import Chances, Result, RollRules

TASK_HORIZON = 12
"""For how many rolls ahead a task's chance is worked out."""

_SHARE_AT_A_GLANCE = 0.002  # of the budget for plain dice: a few milliseconds


@dataclass(frozen=True, slots=True)
class Contest:
    win: Fraction
    tie: Fraction
    lose: Fraction


@dataclass(frozen=True, slots=True)
class Prospect:
    odds: Odds
    contest: Contest | None = None
    done_within: tuple[Fraction, ...] = ()  # after one roll, two rolls...


def prospect(view: View, character: Character | None, attempt: Attempt) -> Prospect:
    """Refuses to use any number that the member may not see."""
    if attempt.guarded:
        raise Refusal("odds.hidden_difficulty")
    if attempt.is_plain:
        expression = expression_of(view, character, attempt.pool)
        return Prospect(distribution.odds(expression, difficulty=attempt.difficulty))
    rules = roll_rules_of(view)
    task = own_tasks.implied_task(attempt) or (
        view.get(Task, attempt.task) if attempt.task else None
    )
    if task:
        attempt = rolling.with_task_difficulty(attempt, task)
    mine, theirs = rules.chances(view, character, attempt), _rival_chances(view, rules, attempt)
    return Prospect(
        as_odds(mine),
        _contest(rules, mine, theirs) if theirs else None,
        _done_within(view, task, character, mine, theirs) if task else (),
    )


def at_a_glance(view: View, character: Character, attempt: Attempt) -> Prospect | None:
    """For a button, which is drawn while others wait: nothing that is slow or cannot be known."""
    rival = attempt.rival
    if rival and not ((other := view.get(Character, rival.character or "")) and view.knows(other)):
        return None
    try:
        if task := view.get(Task, attempt.task or ""):
            attempt = rolling.with_task_difficulty(attempt, task)
        if attempt.is_plain:
            check_workload(notation.parse(attempt.pool.notation or "").root, _SHARE_AT_A_GLANCE)
        elif not roll_rules_of(view).is_quick(view, character, attempt):
            return None
        options = {k: v for k, v in attempt.options.items() if k not in own_tasks.OPTIONS}
        return prospect(view, character, replace(attempt, task=None, options=options))
    except Refusal:
        return None


def as_odds(chances: Chances) -> Odds:
    totals: dict[int, Fraction] = defaultdict(Fraction)
    outcomes: dict[Outcome, Fraction] = defaultdict(Fraction)
    for (total, outcome), chance in chances.results.items():
        totals[total] += chance
        if outcome:
            outcomes[outcome] += chance
    if chances.omitted and not chances.bands:
        outcomes[Outcome.SUCCESS] += chances.omitted
    ordered = {outcome: outcomes[outcome] for outcome in Outcome if outcome in chances.outcomes}
    goal = chances.difficulty, chances.omitted, chances.comparison
    return Odds(chances.kind, dict(sorted(totals.items())), ordered, *goal, chances.bands)


def success(odds: Odds) -> Fraction:
    critical = odds.outcomes.get(Outcome.CRITICAL, Fraction())
    return critical + odds.outcomes.get(Outcome.SUCCESS, Fraction())


def _rival_chances(view: View, rules: RollRules, attempt: Attempt) -> Chances | None:
    if attempt.rival is None:
        return None
    rival = view.get(Character, attempt.rival.character or "")
    if rival and not view.knows(rival):
        if attempt.rival.pool.traits:
            raise Refusal("odds.hidden_rival", name=rival.name)
        rival = None
    return rules.chances(view, rival, rolling.rival_attempt(attempt))


def _contest(rules: RollRules, mine: Chances, theirs: Chances) -> Contest:
    def by_standing(chances: Chances) -> dict[float, Fraction]:
        standings: dict[float, Fraction] = defaultdict(Fraction)
        for result, chance in chances.results.items():
            standings[rules.standing(result)] += chance
        return standings

    first, second = by_standing(mine), by_standing(theirs)
    win = tie = lose = first_below = second_below = Fraction()
    for standing in sorted({*first, *second}):
        win += first[standing] * second_below
        lose += second[standing] * first_below
        tie += first[standing] * second[standing]
        first_below += first[standing]
        second_below += second[standing]
    return Contest(win, tie, lose)


def _done_within(
    view: View, task: Task, character: Character | None, mine: Chances, theirs: Chances | None
) -> tuple[Fraction, ...]:
    """Walk the task's progress forward, as if this character made every roll."""
    effects = _effects(view, task, mine)
    if theirs and task.opposed:
        joint: dict[Effect, Fraction] = defaultdict(Fraction)
        for answer, other in _effects(view, task, theirs).items():
            for effect, chance in effects.items():
                joint[rolling.against(effect, answer)] += chance * other
        effects = joint
    so_far = tasks.progress(view, task)
    if so_far.state is not tasks.TaskState.OPEN:
        raise Refusal(f"task.is_{so_far.state}", name=task.name)
    id = character.id if character else None
    start = -so_far.value if task.opposed and rolling.opposes(view, task, id) else so_far.value
    others = tasks.fold(task, (each for each in tasks.known(view, task) if each.character != id))
    fallback = {Setback.RESET: 0, Setback.FORFEIT: others.value}
    standing, done, curve = {start: Fraction(1)}, Fraction(), []
    for _ in range(TASK_HORIZON):
        following: dict[int, Fraction] = defaultdict(Fraction)
        for value, reached in standing.items():
            for effect, chance in effects.items():
                if effect.setback is not Setback.RUIN:
                    moved = fallback[effect.setback] if effect.setback else value + effect.gain
                    following[min(moved, task.needed)] += reached * chance
        done += following.pop(task.needed, 0)
        standing = {value: chance for value, chance in following.items() if value > -task.needed}
        curve.append(done)
    return tuple(curve)


def _effects(view: View, task: Task, chances: Chances) -> dict[Effect, Fraction]:
    results: list[tuple[Result, Fraction]] = list(chances.results.items())
    if chances.omitted:
        beyond = max(total for total, _ in chances.results) + 1
        results.append(((beyond, Outcome.SUCCESS), chances.omitted))
    effects: dict[Effect, Fraction] = defaultdict(Fraction)
    for result, chance in results:
        effects[roll_rules_of(view).effect(view, task, result)] += chance
    return effects
