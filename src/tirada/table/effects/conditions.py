"""Conditions beginning, running down and ending."""

from collections.abc import Callable, Iterable

from msgspec.structs import replace

from tirada.language import Label, Refusal, phrase
from tirada.table.cards.effects import Aspect, Occasion, Span
from tirada.table.cards.powers import MOST_POWERS, Condition, Conditions, Powers
from tirada.table.drafting.draft import Draft
from tirada.table.drafting.view import View
from tirada.table.effects import modifiers, wording
from tirada.table.model.posts import GM_ONLY, Notice
from tirada.table.model.records import Character, Scene
from tirada.table.model.state import tag_of
from tirada.table.secrecy.audiences import has_more_readers
from tirada.table.secrecy.unseen import Unseen
from tirada.table.syntax.words import spelling_of, spellings
from tirada.table.system.game import effect_rules_of


def conditions_of(view: View, id: str) -> tuple[Condition, ...]:
    return (view.get(Conditions, id) or Conditions(id)).conditions


def require_room(view: View, character: Character) -> None:
    powers = (view.get(Powers, character.id) or Powers(character.id)).powers
    if len(powers) + len(conditions_of(view, character.id)) >= MOST_POWERS:
        raise Refusal("power.too_many", name=character.name, limit=MOST_POWERS)


def begin(draft: Draft, character: Character, condition: Condition) -> None:
    """The same one again takes its place, and so renews its duration."""
    condition, held = replace(condition, scene=draft.scene.id), conditions_of(draft, character.id)
    alike = (
        it for it in held if (it.hidden, it.by_power) == (condition.hidden, condition.by_power)
    )
    same = [it for it in alike if is_called(it, condition.name)]
    if not same:
        require_room(draft, character)
    renewed = tuple(condition if each in same else each for each in held)
    draft.put(Conditions(character.id, renewed if same else (*held, condition)))
    _tell(draft, character, condition, "condition.begun", lasts=wording.duration(condition.left))


def end(draft: Draft, character: Character, ends: Callable[[Condition], bool]) -> bool:
    """False if it had none of those."""
    held = conditions_of(draft, character.id)
    ended = list(filter(ends, held))
    if ended:
        draft.put(Conditions(character.id, tuple(each for each in held if each not in ended)))
    for each in ended:
        _tell(draft, character, each, "condition.ended")
    return bool(ended)


def end_called(draft: Draft, character: Character, name: Label) -> bool:
    return end(draft, character, lambda each: is_called(each, name))


def is_called(condition: Condition, name: Label) -> bool:
    known = {spelling_of(each) for each in spellings(condition.name)}
    return any(spelling_of(each) in known for each in spellings(name))


def count_roll(draft: Draft, id: str, occasion: Occasion) -> None:
    """A real roll was made. Those that run out with it end when the line does."""
    counted = {(it.aspect, it.subject) for it in modifiers.modifiers_for(draft, id, occasion)}
    for bearer in effect_rules_of(draft).bearers(draft, id):
        applying = {it for it in counted if bearer == id or it[0] is not Aspect.TRAIT}
        held = conditions_of(draft, bearer)
        changed = [it for it in held if applying & {(e.aspect, e.subject) for e in it.effects}]
        _run_down(draft, bearer, Span.ROLLS, changed)


def count_turn(draft: Draft, character: Character) -> None:
    for bearer in effect_rules_of(draft).bearers(draft, character.id):
        _run_down(draft, bearer, Span.TURNS, conditions_of(draft, bearer))
        end(draft, draft.need(Character, bearer), _is_over)


def end_spent(draft: Draft) -> None:
    """After the cards of the rolls that used them up."""
    _end_everywhere(draft, _is_over)


def end_scene(draft: Draft) -> None:
    """Outside a fight nobody counts turns, so those last the scene."""
    spans, scene = (Span.SCENE, Span.TURNS), draft.scene.id
    _end_everywhere(draft, lambda each: each.left.span in spans and each.scene == scene)


def end_episode(draft: Draft) -> None:
    _end_everywhere(draft, lambda each: each.left.span is Span.EPISODE)


def _is_over(condition: Condition) -> bool:
    return not condition.left.count


def _end_everywhere(draft: Draft, ends: Callable[[Condition], bool]) -> None:
    for held in list(draft.all(Conditions).values()):
        if any(map(ends, held.conditions)):
            end(draft, draft.need(Character, held.id), ends)


def _run_down(draft: Draft, id: str, span: Span, some: Iterable[Condition]) -> None:
    if running := [each for each in some if each.left.span is span and each.left.count]:
        shorter = (
            replace(it, left=replace(it.left, count=it.left.count - 1)) if it in running else it
            for it in conditions_of(draft, id)
        )
        draft.put(Conditions(id, tuple(shorter)))


def _tell(
    draft: Draft, character: Character, condition: Condition, key: str, **more: Label
) -> None:
    """Those who do not know of a condition are not told that it has ended."""
    is_unseen = Unseen.id_of(tag_of(Conditions), character.id) in draft.all(Unseen)
    began = draft.all(Scene).get(condition.scene, draft.scene)
    is_secret = is_unseen and has_more_readers(draft.scene, than=began)
    audience = (
        GM_ONLY if condition.hidden or is_secret or draft.is_hidden(character) else draft.kept_to
    )
    notice = Notice(phrase(key, name=character.name, condition=condition.name, **more))
    draft.post(notice, audience=audience)
    draft.show(character, audience)
