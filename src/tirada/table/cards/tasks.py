"""Extended tasks. Progress is a fold over the rolls that a reader may know of, so a secret roll
moves no public bar, and a Drama die only has to replace its roll's share."""

from collections.abc import Iterable
from enum import StrEnum
from typing import Self

from msgspec.structs import replace

from tirada.language import Phrase, Refusal, phrase
from tirada.table.cards.effects import Use
from tirada.table.drafting.draft import Draft
from tirada.table.drafting.view import View
from tirada.table.model.layout import Meter, Tone
from tirada.table.model.lookup import Lookup
from tirada.table.model.posts import Audience
from tirada.table.model.records import Scene, Unveiled
from tirada.table.model.values import Record, Scope, Value
from tirada.table.secrecy import audiences
from tirada.table.secrecy.reader import Reader
from tirada.table.syntax.words import Vocabulary

MOST_SUCCESSES = 100
MOST_TASKS = 200
MOST_ROLLS = 500


class Setback(StrEnum):
    RESET = "reset"  # back to zero
    FORFEIT = "forfeit"  # this character's successes are lost
    RUIN = "ruin"  # over, until the GM reopens it


class Effect(Value, frozen=True):
    gain: int = 0
    setback: Setback | None = None


class Share(Value, frozen=True):
    """What one roll did to a task."""

    post: str
    character: str | None
    effect: Effect
    audience: Audience | None = None
    scene: str | None = None  # when it was rolled in a hidden scene


class Task(Record, frozen=True, tag="task"):
    scope = Scope.TABLE
    name: str
    difficulty: int | None
    needed: int
    opposed: bool = False  # `needed` is a lead, and progress runs both ways
    team: bool = False
    shares: tuple[Share, ...] = ()
    opener: str | None = None  # the character whose roll opened it, if the GM did not
    champion: str | None = None  # in an opposed task, whose lead the progress is
    rivals: tuple[str, ...] = ()
    audience: Audience | None = None
    scene: str | None = None  # when it was opened in a hidden scene
    typed: str = ""  # its opener's label or pool, which is never shown
    use: Use | None = None  # the power that takes effect when it is done

    def shown_to(self, reader: Reader) -> Self | None:
        member, scenes = reader.member, {None, *reader.scenes}
        if self.scene not in scenes or not (
            audiences.admits(self.audience, member) or is_public(reader, self)
        ):
            return None
        shares = tuple(
            replace(each, character=each.character and reader.alias(each.character))
            for each in self.shares
            if each.scene in scenes
            and (audiences.shows_result(each.audience, member) or reader.get(Unveiled, each.post))
        )
        # A contest that they did not see may have settled who is on which side.
        is_whole = len(shares) == len(self.shares)
        rollers = {each.character for each in shares}
        seen = [id for id in (self.champion, *self.rivals) if is_whole or id in rollers]
        return replace(
            self,
            shares=shares,
            use=self.use if self.use and reader.reads(self.use.user) else None,
            champion=self.champion if self.champion in seen else None,
            rivals=tuple(id for id in self.rivals if id in seen),
            audience=None if is_public(reader, self) else self.audience,
            typed=self.typed if self.opener == member.id or reader.reads(self.opener or "") else "",
        )

    @property
    def terms(self) -> tuple[Phrase, ...]:
        terms = [phrase("task.to_lead" if self.opposed else "task.to_reach", needed=self.needed)]
        if self.difficulty is not None:
            terms.append(phrase("odds.mark", difficulty=self.difficulty))
        if self.team:
            terms.append(phrase("task.team"))
        return tuple(terms)


class TaskState(StrEnum):
    OPEN = "open"
    DONE = "done"
    RUINED = "ruined"


class Progress(Value, frozen=True):
    name: str
    value: int
    needed: int
    state: TaskState
    opposed: bool = False

    @property
    def note(self) -> Phrase:
        lost = self.state is TaskState.DONE and self.value < 0
        state = "lost" if lost else "lead" if self.opposed and self.state == "open" else self.state
        return phrase(f"task.state.{state}", value=self.value, needed=self.needed)

    def meter(self) -> Meter:
        bad = self.state is TaskState.RUINED or self.value < 0
        tone = Tone.BAD if bad else Tone.GOOD if self.state is TaskState.DONE else Tone.PLAIN
        lowest = -self.needed if self.opposed else 0
        shown = max(lowest, min(self.value, self.needed))
        return Meter(self.name, shown, self.needed, self.note, tone, lowest)


def fold(task: Task, shares: Iterable[Share]) -> Progress:
    gains: dict[str | None, int] = {}
    state = TaskState.OPEN
    for share in shares:
        gains[share.character] = gains.get(share.character, 0) + share.effect.gain
        match share.effect.setback:
            case Setback.RESET:
                gains.clear()
            case Setback.FORFEIT:
                del gains[share.character]
            case Setback.RUIN:
                state = TaskState.RUINED
        if state is TaskState.OPEN and abs(sum(gains.values())) >= task.needed:
            state = TaskState.DONE
        if state is not TaskState.OPEN:
            break
    return Progress(task.name, sum(gains.values()), task.needed, state, task.opposed)


def known(view: View, task: Task) -> tuple[Share, ...]:
    """A task that is only being asked about is not in the state, and has none."""
    return (view.known.get(Task, task.id) or task).shares


def progress(view: View, task: Task) -> Progress:
    """As far as this member knows."""
    return fold(task, known(view, task))


def progress_on_card(view: View, task: Task, post: str) -> Progress:
    """As far as every reader of that post knows."""

    def shared(share: Share) -> bool:
        public = share.audience is None or view.get(Unveiled, share.post)
        return share.post == post or (bool(public) and not is_secret_here(view, share.scene))

    return fold(task, filter(shared, task.shares))


def tasks(view: View) -> list[Task]:
    """Those that this member knows of."""
    return list(view.known.all(Task).values())


def is_public(view: Lookup, task: Task) -> bool:
    """To everyone who sees its scene."""
    return task.audience is None or any(view.get(Unveiled, share.post) for share in task.shares)


def is_secret_here(view: View, scene: str | None) -> bool:
    """Whether someone who reads this scene may not know of the one that a task or share is from."""
    return scene is not None and audiences.has_more_readers(view.scene, than=view.all(Scene)[scene])


def add(draft: Draft, task: Task) -> Task:
    """At the limit, the oldest task that is over makes room."""
    others = [each for each in draft.all(Task).values() if each.id != task.id]
    if len(others) >= MOST_TASKS:
        over = (each for each in others if fold(each, each.shares).state is not TaskState.OPEN)
        if (oldest := next(over, None)) is None:
            raise Refusal("task.too_many", limit=MOST_TASKS)
        draft.drop(Task, oldest.id)
    return draft.put(task)


def task_names(view: View) -> Vocabulary[str]:
    return Vocabulary((task.name, task.id) for task in reversed(tasks(view)))
