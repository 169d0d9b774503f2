"""Saying that one is away, and leaving an action ready for one's turn."""

import re

from msgspec.structs import replace

from tirada.dice.limits import MAX_LENGTH
from tirada.language import Refusal, phrase
from tirada.table.commands.story.macros import with_rolls_marked
from tirada.table.drafting.command import Access, command
from tirada.table.drafting.draft import Draft
from tirada.table.engine import dispatch
from tirada.table.model.layout import Text, Tone
from tirada.table.model.records import Absence, Member, Prepared, Role
from tirada.table.panels.fights.prepared import attack_form
from tirada.table.panels.story import absences as panel
from tirada.table.syntax import dates
from tirada.table.syntax.words import Vocabulary, Words
from tirada.table.turns import waiting

_LONGEST_ABSENCE = 366 * dates.DAY
_CANCEL = re.compile(r"(?:no|cancel|cancelar|quitar|remove)(?: +(\w+))?", re.IGNORECASE)


@command("away", "ausente", "away", Access.FREE, undoable=False)
def away(draft: Draft, words: Words) -> None:
    """`[hasta el] DATE[: MEMBER]`, or `no`."""
    member = draft.member
    if member.is_gm:
        raise Refusal("absence.for_players")
    if words.done:
        draft.reply += panel.editor(draft)
    elif words.take_all("no|fin|end"):
        if draft.get(Absence, member.id):
            draft.drop(Absence, member.id)
            draft.tell_table("absence.back", member=member.name)
    else:
        words.take("hasta|until|till")
        date = dates.read_date(words.until(":"), draft.sources.now)
        if not 0 < dates.noon_of(date) - draft.sources.now <= _LONGEST_ABSENCE:
            raise Refusal("absence.too_long")
        stand_in = _stand_in(draft, words) if words.take(":") else None
        draft.put(Absence(member.id, dates.noon_of(date), date, stand_in.id if stand_in else None))
        by = stand_in.name if stand_in else phrase("absence.the_gm")
        draft.tell_table("absence.begun", member=member.name, date=dates.in_words(date), by=by)


def _stand_in(draft: Draft, words: Words) -> Member | None:
    members = draft.all(Member).values()
    others = (it for it in members if it.role is not Role.SPECTATOR and it != draft.member)
    if words.take_all("máster|gm"):
        return None
    chosen = words.choose(Vocabulary((it.name, it) for it in others), "member")
    return None if chosen.is_gm else chosen


@command("prepare", "reservar", "prepare", Access.FREE, undoable=False, verbatim=True)
def prepare(draft: Draft, words: Words) -> None:
    text = words.rest().strip()
    theirs = [each for each in draft.all(Prepared).values() if each.member == draft.member.id]
    cancel = _CANCEL.fullmatch(text)
    if cancel and (cancel[1] is None or any(each.id == cancel[1] for each in theirs)):
        for plan in theirs:
            if plan.id == cancel[1] if cancel[1] else plan.scene == draft.scene.id:
                draft.drop(Prepared, plan.id)
        return
    if text.startswith("cancel "):
        raise Refusal("prepared.gone")
    if not text:
        forms = [it for each in draft.own_characters() for it in attack_form(draft.known, each)]
        if not forms:
            raise Refusal("prepared.empty")
        draft.reply.append(Text(phrase("prepared.or_attack"), Tone.QUIET))
        # In the log, its odds would push its first fields off a phone's screen.
        draft.reply += [replace(each, preview=None) for each in forms]
        return
    if draft.member.is_gm:
        raise Refusal("absence.for_players")
    if dispatch.is_heavy(draft.state, text) or "img:" in text:
        raise Refusal("prepared.not_that")
    character = draft.actor
    if "\n" not in text and len(text) <= MAX_LENGTH:
        text = with_rolls_marked(draft, text)
    if waiting.is_called(draft, character):
        raise Refusal("prepared.is_now", name=character.name)
    for plan in theirs:
        if plan.character == character.id and (plan.refused or plan.scene == draft.scene.id):
            draft.drop(Prepared, plan.id)
    draft.put(Prepared(draft.sources.new_id(), draft.member.id, character.id, draft.scene.id, text))
    draft.reply.append(Text(phrase("prepared.kept", name=character.name)))


COMMANDS = (away, prepare)
