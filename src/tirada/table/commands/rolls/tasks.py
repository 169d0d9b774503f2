"""Opening and closing extended tasks."""

from msgspec.structs import replace

from tirada.language import Refusal, phrase
from tirada.table.cards import tasks
from tirada.table.cards.tasks import MOST_SUCCESSES, Task, TaskState
from tirada.table.drafting.command import Access, command
from tirada.table.drafting.draft import Draft
from tirada.table.model.posts import GM_ONLY, Notice
from tirada.table.rolls.reading.roll_options import DIFFICULTY, read_difficulty
from tirada.table.syntax.naming import read_intent, read_name
from tirada.table.syntax.words import Words, keywords
from tirada.table.system.game import roll_rules_of

_TERMS = keywords(
    DIFFICULTY,
    "needed|necesarios|needs",
    "lead|ventaja",
    "team|equipo",
)


@command("task", "tarea", "task", Access.GM)
def task(draft: Draft, words: Words) -> None:
    intent, names = read_intent(words), tasks.task_names(draft)
    name = read_name(words, ":", known=names, numbered=_TERMS)
    id = names.get(name)
    intent.check(name, exists=id is not None)
    old = draft.need(Task, id) if id else None
    words.expect(":")
    if old and draft.scene.hidden and old.scene is None and old.audience is None:
        raise Refusal("scene.known_outside", name=old.name)
    change = words.match(keywords("reabrir|reopen", "fin|end"))
    if change is None:
        _open(draft, old, name, words)
    elif old is None:
        raise Words(name).unknown(tasks.task_names(draft), "task")
    elif change == "fin":
        draft.drop(Task, old.id)
        _tell(draft, old, "task.dropped")
    else:
        _tell(draft, draft.put(replace(old, shares=())), "task.reopened")


def _tell(draft: Draft, task: Task, key: str) -> None:
    """Only those who know of the task hear of it."""
    audience = task.audience
    if task.scene not in (None, draft.scene.id):
        audience = GM_ONLY
    draft.post(Notice(phrase(key, name=task.name, terms=task.terms)), audience=audience)


def _open(draft: Draft, old: Task | None, name: str, words: Words) -> None:
    if old and tasks.progress(draft, old).state is TaskState.OPEN:
        raise Refusal("task.exists", name=old.name)
    difficulty, needed, opposed, team = None, None, False, False
    for term in words.listing(_TERMS, "option"):
        if term == "dif":
            difficulty, _ = read_difficulty(draft, words)
        elif term == "team":
            team = True
        elif needed is not None:
            raise Refusal("task.one_target")
        else:
            needed, opposed = (
                words.number(phrase(f"task.{term}"), 1, MOST_SUCCESSES),
                term == "lead",
            )
            words.take("éxitos|éxito|successes|success")
    needed = roll_rules_of(draft).needed(draft, difficulty, needed)
    id = old.id if old else draft.sources.new_id()
    scene = draft.scene.id if draft.scene.hidden else None
    new = Task(id, name, difficulty, needed, opposed, team, scene=scene)
    _tell(draft, tasks.add(draft, new), "task.opened")


COMMANDS = (task,)
