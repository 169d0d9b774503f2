"""Saving lines under a name, and running them. They are read as if their user had typed them."""

import re

from tirada.language import Refusal, phrase
from tirada.table.cards.macros import Macro, macros_for
from tirada.table.drafting.command import Access, command
from tirada.table.drafting.draft import Draft
from tirada.table.model.layout import Text
from tirada.table.panels.story import macros as panel
from tirada.table.rolls.reading.spoken_rolls import in_the_same_voice, is_a_roll
from tirada.table.syntax.words import Vocabulary, Words, quoted, spelling_of, valid_name

MOST_MACROS = 50
LONGEST_MACRO = 4_000
MOST_BLANKS = 10
MOST_LINES = 50  # each is tried as a roll
_MORE_THAN_A_WORD = re.compile(r"\dd|\bd\d|[+-]| \d", re.IGNORECASE)


@command("macro", "macro macros", "macro macros", Access.FREE, undoable=False, verbatim=True)
def save(draft: Draft, words: Words) -> None:
    """`[quitar] [mesa] NAME[: LINES]`."""
    if words.done:
        draft.reply += panel.editor(draft)
        return
    is_removing = words.peek(1) != ":" and words.take("quitar|borrar|remove|delete")
    can_be_whose = words.peek(1) not in (":", "")
    owner = None if can_be_whose and words.take("mesa|table") else draft.member.id
    if owner and can_be_whose:
        words.take("propia|own")
    if owner is None and not draft.member.is_gm:
        raise Refusal("access.gm_only")
    name = valid_name(words.until(":"), forbidden='"')
    theirs = {spelling_of(it.name): it for it in draft.all(Macro).values() if it.owner == owner}
    old = theirs.get(spelling_of(name))
    if is_removing:
        if old is None:
            raise Refusal("macro.unknown", name=name)
        draft.drop(Macro, old.id)
        draft.reply.append(Text(phrase("macro.removed", name=old.name)))
        return
    words.expect(":")
    if old is None and len(theirs) >= MOST_MACROS:
        raise Refusal("sheet.too_many", limit=MOST_MACROS)
    macro = draft.put(
        Macro(
            old.id if old else draft.sources.new_id(),
            name,
            with_rolls_marked(draft, words.rest()),
            owner,
        )
    )
    if len(macro.blanks) > MOST_BLANKS:
        raise Refusal("macro.too_many_blanks", limit=MOST_BLANKS)
    if owner is None:
        draft.tell_table("macro.shared", by=draft.member.name, macro=name)
    else:
        draft.reply.append(Text(phrase("macro.saved", name=name)))


def with_rolls_marked(draft: Draft, text: str) -> str:
    """A line that is nothing but a roll is meant to be rolled."""
    lines = _within_limit(text).strip().splitlines()
    if not lines:
        raise Refusal("message.empty")
    written = [(place, line) for place, line in enumerate(lines) if line.strip()]
    if len(written) > MOST_LINES:
        raise Refusal("macro.too_many_lines", limit=MOST_LINES)
    for place, line in written:
        sample = Macro("", "", line)
        filled = sample.filled({it: usual or "6" for it, usual in sample.blanks.items()})
        # `3 lobos salen del bosque` is a sentence, and not a pool with a label.
        if is_a_roll(draft, filled, bare_label=bool(_MORE_THAN_A_WORD.search(filled))):
            lines[place] = f"/r {line.strip()}"
    return "\n".join(lines)


def _within_limit(text: str) -> str:
    if len(text) > LONGEST_MACRO:
        raise Refusal("macro.too_long", limit=LONGEST_MACRO)
    return text


@command("run_macro", "m", "m", Access.FREE, undoable=False, whispered=True)
def run(draft: Draft, words: Words) -> None:
    """What follows its name answers its blanks or, if it has none, goes on its last line."""
    _within_limit(words.text)
    macro = words.choose(Vocabulary((it.name, it) for it in macros_for(draft)), "macro")
    words.take(":")
    if not macro.blanks:
        draft.then = f"{macro.text} {words.rest()}".rstrip()
    elif words.done:
        draft.reply += panel.asking(macro, in_the_same_voice(draft, f"/m {quoted(macro.name)}:"))
    else:
        answers = {}
        for question, usual in macro.blanks.items():
            answers[question] = words.until(",", ";") or usual
            words.take(",|;")
            if not answers[question]:
                raise Refusal("macro.unanswered", question=question)
        draft.then = _within_limit(macro.filled(answers))


COMMANDS = (save, run)
