"""Storyteller rolls at the table: their options, contests, tasks and second tries."""

from fractions import Fraction

from msgspec.structs import replace

from tirada.dice.result import Kind, Outcome, Roll
from tirada.games.werewolf.play import consequences
from tirada.games.werewolf.rules import pools, spelling, stance
from tirada.games.werewolf.rules.sheet import sheet_of
from tirada.language import Phrase, Refusal, phrase
from tirada.table.cards.attempt import Attempt, Option
from tirada.table.cards.fight import Fight, fight_of
from tirada.table.cards.roll_card import LastRoll
from tirada.table.cards.tasks import MOST_SUCCESSES, Effect, Setback, Task
from tirada.table.drafting.draft import Draft
from tirada.table.drafting.view import View
from tirada.table.effects.conditions import conditions_of
from tirada.table.model.layout import Blocks, Button, Buttons, Field, Input
from tirada.table.model.records import Character, Stress, Turns
from tirada.table.panels.fields import number_field, rare, toggle
from tirada.table.panels.fights.combat import action_toggle
from tirada.table.system.game import combat_of
from tirada.table.system.rolls import Chances, Preset, Result, RollRules, Thrown
from tirada.table.turns import turn_order, waiting

PRESETS = (
    "palm",
    "lurker",
    "cover_story",
    "cow",
    "chase",
    "wrench",
    "flee",
    "flourish",
    "manners",
    "mob",
    "dogs",
    "faces",
    "watch",
    "speech",
    "swerve",
    "witness",
    "paperwork",
    "language",
    "alarms",
)

_GRADES: dict[str, tuple[str, ...]] = {
    "routine": ("rutinaria",),
    "straightforward": ("sencilla",),
    "challenging": ("ardua",),
    "extremely_difficult": ("dificilísima",),
    "nearly_impossible": ("imposible", "impossible"),
}


class Storyteller(RollRules):
    grade_synonyms = _GRADES
    difficulties = (2, 10)
    numbers_are_pools = True
    rival_has_difficulty = True
    options = (
        Option("auto|auto|automático|automática|automatic"),
        spelling.WILLPOWER,
        spelling.SPECIALTY,
        Option(
            "needed|necesarios|necesario|needs",
            (1, MOST_SUCCESSES),
            "éxitos|éxito|successes|success",
        ),
        Option("lead|ventaja", (1, MOST_SUCCESSES)),
        Option("reflexive|refleja|reflejo", lasting=True),
        Option("action|acción", lasting=True, spends=True),
        Option("wounds|heridas|con heridas|with wounds", lasting=True, classifies=True),
        spelling.SOAK,
        spelling.DAMAGE,
    )

    def recognise(self, view: View, attempt: Attempt) -> Attempt:
        return spelling.recognise(attempt)

    def throw(self, draft: Draft, character: Character | None, attempt: Attempt) -> Thrown:
        if "auto" in attempt.options and (
            attempt.guarded or _is_secretly_changed(draft, character)
        ):
            attempt = _automatic_if_enough(draft, character, attempt)
        acts = character is not None and takes_action(draft, character, attempt)
        if character and acts:
            waiting.require_settled(draft)
            turn_order.require_turn(draft, character)
            if not stance.stance_of(draft, character).left:
                raise Refusal("fight.no_actions", name=character.name)
        setup, whole = _set_up(draft, character, attempt)
        if character and acts:
            stance.spend_action(draft, character, whole)
        if character and "willpower" in attempt.options:
            stance.spend_willpower(draft, character)
        if "auto" in attempt.options:
            roll = Roll(
                Kind.STORYTELLER, (), 1, setup.how.difficulty, Outcome.SUCCESS, attempt.label
            )
            roll = replace(roll, pool=setup.parts, degree=pools.degree(draft, 1))
        else:
            roll = pools.throw(draft, setup, attempt.label)
        return Thrown(roll, pools.tags(pools.wound_roll(attempt) or attempt.options) + setup.tags)

    def after(self, draft: Draft, character: Character, attempt: Attempt, roll: Roll) -> None:
        if attempt.purpose:
            consequences.follow(draft, character, attempt.purpose, roll)
        turn_order.pass_if_spent(draft)

    def chances(self, view: View, character: Character | None, attempt: Attempt) -> Chances:
        setup, _ = _set_up(view, character, attempt)
        if character and "willpower" in attempt.options:
            stance.require_willpower(view, character)
        if "auto" in attempt.options:
            certain: dict[Result, Fraction] = {(1, Outcome.SUCCESS): Fraction(1)}
            return Chances(Kind.STORYTELLER, certain, pools.OUTCOMES, setup.how.difficulty)
        return pools.chances(pools.size(setup.parts), setup.how)

    def standing(self, result: Result) -> float:
        return result[0]

    def victory(self, view: View, winner: Roll, loser: Roll) -> Phrase | None:
        margin = winner.total - loser.total
        return phrase("ww.roll.margin", margin=margin, degree=pools.degree(view, margin) or "")

    def needed(self, view: View, difficulty: int | None, given: int | None) -> int:
        if given is None:
            raise Refusal("task.how_many")
        return given

    def effect(self, view: View, task: Task, result: Result) -> Effect:
        total, outcome = result
        if outcome is Outcome.BOTCH:
            alone = task.team and view.rule("team_botch") == "share"
            return Effect(setback=Setback.FORFEIT if alone else Setback.RUIN)
        resets = not (task.team or task.opposed) and view.rule("extended_failure") == "reset"
        return Effect(setback=Setback.RESET) if resets and not total else Effect(total)

    def harder(self, view: View, failed: LastRoll) -> int:
        roll = failed.side.roll
        if roll.outcome is Outcome.BOTCH or failed.attempt.purpose:
            raise Refusal("ww.roll.no_retry")
        difficulty = failed.attempt.difficulty or view.number("rolls", "usual")
        if _is_tense(view, view.get(Character, failed.id)):
            return difficulty
        if difficulty >= self.difficulties[1]:
            raise Refusal("retry.too_hard")
        return difficulty + 1

    def offers(self, view: View, last: LastRoll) -> Blocks:
        """A posted roll stands, so this only writes the next one out."""
        spared = (each for each in last.side.tags if each.key == "ww.tag.no_wounds")
        character, tag = view.get(Character, last.id), next(spared, None)
        if tag is None or character is None or last.as_rival or not view.controls(character):
            return ()
        label, roll = phrase("ww.roll.take_wounds", **tag.args), last.attempt
        line = phrase(
            "ww.roll.wounds_line",
            roll=roll.what,
            difficulty=roll.difficulty or view.number("rolls", "usual"),
        )
        return (Buttons((Button(label, line, draft=True),)),)

    def effort_fields(self) -> tuple[Field, ...]:
        return effort_fields()

    def pool_field(self) -> Field:
        return Field(phrase("ww.roll.what"), input=Input.TRAITS, required=True)

    def option_fields(self, view: View, character: Character | None) -> tuple[Field, ...]:
        fight = view.here(Fight)
        if fight is None:
            return (*effort_fields(), toggle(phrase("ww.tag.auto"), " auto"))
        fields = (*effort_fields(), toggle(phrase("ww.tag.reflexive"), " reflexive"))
        return (
            (*fields, rare(action_toggle()))
            if character and character.id in fight.sides
            else fields
        )

    def task_fields(self) -> tuple[Field, ...]:
        return (
            rare(number_field(phrase("task.needed"), " needed {}")),
            rare(number_field(phrase("task.lead"), " lead {}")),
        )

    def presets(self) -> tuple[Preset, ...]:
        return tuple(Preset(f"ww.preset.{key}", key in ("palm", "chase")) for key in PRESETS)


def effort_fields() -> tuple[Field, ...]:
    return tuple(toggle(phrase(f"ww.tag.{key}"), f" {key}") for key in ("willpower", "specialty"))


def takes_action(view: View, character: Character, attempt: Attempt) -> bool:
    """In a fight, a roll in one's own turn is one of its actions, unless it is a reaction."""
    fight, options = view.here(Fight), attempt.options
    if fight is None or character.id not in fight.sides or {"reflexive", "rival"} & set(options):
        return False
    if "action" in options:
        return True
    if attempt.asked or pools.is_inner(attempt.pool):
        return False
    current = view.need(Turns, view.scene.id).current
    return current == character.id or combat_of(view).may_interject(view, character)


def _automatic_if_enough(view: View, character: Character | None, attempt: Attempt) -> Attempt:
    """A refusal would tell of a hidden difficulty at no cost, so too small a pool is rolled."""
    _require_calm(view, character, attempt)
    rolled = replace(attempt, options={k: v for k, v in attempt.options.items() if k != "auto"})
    setup, _ = _set_up(view, character, rolled)
    return attempt if pools.size(setup.parts) >= setup.how.difficulty else rolled


def _require_calm(view: View, character: Character | None, attempt: Attempt) -> None:
    """What an automatic success takes, besides enough dice."""
    if _is_tense(view, character):
        raise Refusal("ww.roll.not_automatic")
    if "willpower" in attempt.options:
        raise Refusal("ww.roll.automatic_willpower")


def _is_tense(view: View, character: Character | None) -> bool:
    fighting = fight_of(view, character) if character else None
    return bool(fighting or view.here(Fight) or view.here(Stress))


def _is_secretly_changed(view: View, character: Character | None) -> bool:
    return any(each.hidden for each in conditions_of(view, character.id)) if character else False


def _set_up(view: View, character: Character | None, attempt: Attempt) -> tuple[pools.Setup, int]:
    """The roll, or a refusal; and its dice before any split.

    The other side of a contest may have no dice, and simply fails.
    """
    if character and takes_action(view, character, attempt):
        setup, whole = pools.for_next_action(view, character, attempt)
    else:
        setup = pools.set_up(view, character, attempt)
        whole = pools.size(setup.parts)
    down = character and sheet_of(view, character).is_down
    if "rival" in attempt.options:
        parts = () if down else pools.capped(setup.parts) if attempt.pool.traits else setup.parts
        return replace(setup, parts=parts), whole
    unhindered = attempt.purpose == ("regenerate",) or pools.wound_roll(attempt)
    if character and down and not (unhindered or pools.is_inner(attempt.pool)):
        raise Refusal("fight.cannot_act", name=character.name)
    dice, difficulty = pools.size(pools.require_dice(setup.parts)), setup.how.difficulty
    if "auto" in attempt.options:
        _require_calm(view, character, attempt)
        if dice < difficulty:
            raise Refusal("ww.roll.pool_too_small", dice=dice, difficulty=difficulty)
    return setup, whole
