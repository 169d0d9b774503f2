"""Taking back a scene's last roll or change of game state. Undo is an entry like any other."""

from msgspec.structs import replace

from tirada.language import Refusal
from tirada.table.drafting.draft import Draft
from tirada.table.model.events import Posted, Revised, Struck, Undone
from tirada.table.model.records import Scene
from tirada.table.model.undo_history import UNDO_DEPTH, Step


def undo(draft: Draft, post: str | None = None) -> Step:
    """The scene's last step, or the one that made that post. Gives it."""
    later: list[Step] = []
    for step in draft.state.steps.newest_first():
        if post in step.posts if post else step.scene == draft.scene.id:
            break
        later.insert(0, step)
    else:
        raise Refusal("undo.no_such_step" if post else "undo.nothing", depth=UNDO_DEPTH)
    restored = dict(step.before)
    for other in later:
        builds_on_it = any(each.post in step.posts for each in other.revisions)
        if builds_on_it or any(key in restored for key in other.reads):
            if other.scene == step.scene:
                raise Refusal("undo.built_on")
            raise Refusal("undo.depends", scene=draft.need(Scene, other.scene or "").label)
        for key, _ in other.before:
            restored.pop(key, None)
    for key, record in restored.items():
        draft.write(key, record)
    draft.events += [Undone(step.entry), *map(Struck, step.posts)]
    for revision in step.revisions:
        if was := revision.was:
            draft.events.append(Revised(was.id, was.card))
            # Dice that were rolled stay in the log, struck through.
            if list(revision.card.rolls()) != list(was.card.rolls()):
                id, now = draft.sources.stamped_id(), draft.sources.now
                copy = replace(was, id=id, at=now, card=revision.card, struck=True)
                draft.events.append(Posted(copy))
    return step
