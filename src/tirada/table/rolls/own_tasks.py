"""Tasks that a roll opens by itself, and that the same roll goes on with."""

from collections.abc import Iterable
from itertools import chain, count

from msgspec.structs import replace

from tirada.language import Refusal
from tirada.table.cards import tasks
from tirada.table.cards.attempt import Attempt
from tirada.table.cards.tasks import Task, TaskState
from tirada.table.drafting.draft import Draft
from tirada.table.model.posts import Audience
from tirada.table.model.records import Character
from tirada.table.syntax.words import LONGEST_NAME, spelling_of

USUAL_LEAD = 5
OPTIONS = "needed", "lead", "extended"


def implied_task(attempt: Attempt) -> Task | None:
    """The extended action that `necesarios 4`, `ventaja 5` or the books' own wording opens."""
    options = attempt.options
    if not options:
        return None
    opposed = "lead" in options or bool(attempt.rival and {"extended", "needed"} & set(options))
    needed = options.get("lead") or options.get("needed") or (USUAL_LEAD if opposed else 0)
    if "extended" in options and not needed:
        raise Refusal("task.how_many")
    if attempt.task and needed:
        raise Refusal("task.has_its_target")
    if needed < 2 and not opposed:
        return None
    name = " ".join((attempt.label or attempt.what).split())[:LONGEST_NAME]
    return Task("", name, attempt.difficulty, needed, opposed, typed=name, use=attempt.use)


def continued(
    draft: Draft,
    character: Character | None,
    implied: Task,
    is_labelled: bool,
    audience: Audience | None,
) -> Task:
    """The same roll typed again goes on with the same task, until it is done."""
    opener = character.id if character else draft.member.id
    # The roll's card shows its task's terms, so it may take only one whose terms are no secret.
    usable = [
        task
        for task in (draft.all(Task)[each.id] for each in tasks.tasks(draft))
        if not tasks.is_secret_here(draft, task.scene)
        and (audience or tasks.is_public(draft, task) or _terms(task) == _terms(implied))
    ]
    own = (task for task in usable if task.opener == opener and task.use == implied.use)
    same = (task for task in own if _goal(task) == _goal(implied))
    if earlier := next(same, None):
        if tasks.progress(draft, draft.need(Task, earlier.id)).state is not TaskState.DONE:
            return earlier
        id, name = earlier.id, earlier.name
    else:
        id, name = draft.sources.new_id(), _name(draft, character, implied, is_labelled, usable)
    scene = draft.scene.id if draft.scene.hidden else None
    return tasks.add(
        draft, replace(implied, id=id, name=name, opener=opener, audience=audience, scene=scene)
    )


def _goal(task: Task) -> tuple[object, ...]:
    """The order of a pool's traits does not matter."""
    return sorted(spelling_of(task.typed)), task.needed, task.opposed


def _terms(task: Task) -> tuple[object, ...]:
    return _goal(task), task.difficulty


def _name(
    draft: Draft, character: Character | None, task: Task, is_labelled: bool, others: Iterable[Task]
) -> str:
    """It comes out with any roll that is revealed, so it holds no hidden name or guarded pool."""
    by = character.name if character and not draft.is_hidden(character) else draft.member.name
    if character and draft.is_guarded(character) and not is_labelled:
        names = [by]
    else:
        names = [task.name, f"{task.name} · {by}"]
    taken = {spelling_of(each.name) for each in others}
    numbered = (f"{names[-1]} · {number}" for number in count(2))
    return next(name for name in chain(names, numbered) if spelling_of(name) not in taken)
