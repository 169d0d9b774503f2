"""Setting how long a scene waits for a player."""

from tirada.language import Phrase, Refusal, phrase
from tirada.table.drafting.command import Access, command
from tirada.table.drafting.draft import Draft
from tirada.table.syntax.words import Words, keywords, within
from tirada.table.turns.deadlines import SECONDS, Deadline, duration

_UNITS = keywords(
    "s|seg|segundos|sec|seconds",
    "min|m|minuto|minutos|minute|minutes",
    "h|hora|horas|hour|hours",
    "d|día|días|day|days",
)


@command("deadline", "plazo", "deadline", Access.GM, undoable=False)
def deadline(draft: Draft, words: Words) -> None:
    if words.take_all("no|fin|off|end"):
        draft.drop(Deadline, draft.scene.id)
        draft.tell("deadline.off")
        return
    allowed = _seconds(words)
    words.take(",")
    warning = _seconds(words) if words.take("aviso|reminder") else allowed // 4
    if warning >= allowed:
        raise Refusal("deadline.early_reminder")
    draft.put(Deadline(draft.scene.id, allowed * 1000, warning * 1000))
    draft.tell("deadline.set", allowed=_spelt(allowed), warning=_spelt(warning))


def _seconds(words: Words) -> int:
    amount = words.count(phrase("deadline.name"), 1, 9_999)
    seconds = amount * SECONDS[words.choose(_UNITS, "unit")]
    within(phrase("deadline.days"), seconds // SECONDS["d"], 0, 365)
    return seconds


def _spelt(seconds: int) -> Phrase:
    amount, unit = duration(seconds).split()
    return phrase(f"deadline.unit.{unit}", amount=int(amount))


COMMANDS = (deadline,)
