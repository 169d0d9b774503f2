"""A roll typed in the middle of a post is only text, so its author is offered the real one."""

import re
from contextlib import suppress
from itertools import islice, pairwise

from tirada.dice import notation
from tirada.language import Refusal, phrase
from tirada.table.drafting.draft import Draft
from tirada.table.drafting.view import acting
from tirada.table.model.layout import Blocks, Button, Buttons, Text, Tone
from tirada.table.model.records import Member
from tirada.table.rolls.reading.roll_text import read_rolls
from tirada.table.syntax.words import quoted

_SPOKEN = re.compile(
    r"(?:(?<=[^\w/\n])/(tiro|tirar|roll|r|t|suma|sum|secreta|private|oculta|blind)"
    r"|^ *!(tiro|tirar|roll|r)) +(?=(\S.{0,200}))",
    re.IGNORECASE | re.MULTILINE,
)
_MOST_OFFERED = 3  # in a whole message: each takes many readings to find
_MOST_WORDS = 16


def offered_rolls(draft: Draft, text: str) -> Blocks:
    buttons, heading = [], Text(phrase("roll.was_spoken"))
    earlier = (it for before, it in pairwise(draft.reply) if before == heading)
    offered = sum(len(it.buttons) for it in earlier if isinstance(it, Buttons))
    for match in islice(_SPOKEN.finditer(text), _MOST_OFFERED - offered):
        command = f"/{match[1] or match[2]} "
        roll = _longest_roll(draft, match[3])
        line = command + (roll or match[3])
        buttons.append(Button(line, in_the_same_voice(draft, line), Tone.STRONG, draft=not roll))
    return (heading, Buttons(tuple(buttons))) if buttons else ()


def _longest_roll(draft: Draft, text: str) -> str | None:
    """The sentence may go on after it."""
    words = text.split()[:_MOST_WORDS]
    for count in range(len(words), 0, -1):
        roll = " ".join(words[:count]).rstrip(".,;")
        if is_a_roll(draft, roll, bare_label=False):
            return roll
    return None


def is_a_roll(draft: Draft, text: str, bare_label: bool = True) -> bool:
    with suppress(Refusal):
        if spelt := read_rolls(draft, text, bare_label=bare_label)[0].pool.notation:
            notation.parse(spelt)
        return True
    return False


def in_the_same_voice(draft: Draft, line: str) -> str:
    if draft.audience:
        readers = (draft.all(Member)[id] for id in draft.audience.members if id != draft.member.id)
        names = ", ".join(f"@{quoted(each.name)}" for each in readers)
        line = f"/whisper {names or 'gm'}: {line}"
    speaker = draft.character or draft.walk_on
    return acting(speaker, line) if speaker else line
