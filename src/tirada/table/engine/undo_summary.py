"""What a step did, in words, for the GM who undid it.

A step keeps the records that it replaced, and neither its line nor its posts. So this names
what can be told from those records, and plain dice, which change none, only as a struck post.
"""

from collections.abc import Iterator

from tirada.language import Phrase, phrase
from tirada.table.cards.exchange import Exchange, LastAttack
from tirada.table.cards.fight import Fight
from tirada.table.cards.powers import LastCasting
from tirada.table.cards.roll_card import Asks, LastRoll, RollCard
from tirada.table.cards.tasks import Task
from tirada.table.model.records import Character, Episode, Turns
from tirada.table.model.rule_book import Rule
from tirada.table.model.state import State, tag_of
from tirada.table.model.undo_history import Step


def summary(state: State, step: Step) -> Phrase:
    """`state` is the one from before the undo. Nothing here is gated, since a GM sees all."""
    found = [*_rolls(state, step), *_changes(state, step)]
    what = tuple(each for place, each in enumerate(found) if each not in found[:place])
    if what:
        return phrase("undo.summary", what=what)
    return phrase("undo.struck", count=len(step.posts)) if step.posts else phrase("undo.done")


def _rolls(state: State, step: Step) -> Iterator[Phrase]:
    revised = {each.post for each in step.revisions if isinstance(each.card, RollCard)}
    for last in state.all(LastRoll).values():
        if last.post.id in step.posts or last.post.id in revised:
            side = last.card.side
            name = side.who.name if side.who else last.post.author_name
            key = "undo.part.amendment" if last.post.id in revised else "undo.part.roll"
            yield phrase(key, name=name, title=side.title)


def _changes(state: State, step: Step) -> Iterator[Phrase]:
    changed: dict[str, None] = {}
    created = {id for (tag, id), old in step.before if old is None and tag == tag_of(Character)}
    characters = {old.id: old for _, old in step.before if isinstance(old, Character)}
    characters |= state.all(Character)
    for (tag, id), old in step.before:
        name = characters[id].name if id in characters else ""
        match state.records.get(tag, {}).get(id) or old:
            case LastRoll() | LastAttack() | LastCasting():
                pass
            case Exchange(card=card):
                names = {"attacker": card.attacker.name, "defender": card.defender.name}
                yield phrase("undo.part.exchange" if old else "undo.part.attack", **names)
            case Asks(pending=pending):
                if any(each.post in step.posts for each in pending):
                    yield phrase("undo.part.ask", name=name)
            case Task() as task:
                yield phrase("undo.part.task" if old else "undo.part.new_task", name=task.name)
            case Turns() | Fight():
                yield phrase("undo.part.turns")
            case Rule():
                yield phrase("undo.part.rule")
            case Episode():
                yield phrase("undo.part.episode")
            case _ if name and id in created:
                yield phrase("undo.part.creation", name=name)
            case _ if name:
                changed[name] = None
    if changed:
        yield phrase("undo.part.characters", names=tuple(changed))
