"""A line that a member sends: decided once, however often it is sent."""

import re
from collections.abc import Sequence
from functools import partial
from time import thread_time

import msgspec
from msgspec.structs import replace

from tirada.language import Refusal
from tirada.language.catalog import spelt_out
from tirada.server.common.sources import sources
from tirada.server.live.batch import Batch
from tirada.server.live.room import Room
from tirada.store.log import table_log
from tirada.store.posts import pictures
from tirada.store.posts.catch_up import seen_by
from tirada.table.engine import dispatch, work
from tirada.table.engine.dispatch import Decision, Line
from tirada.table.model.events import Entry, PostChange
from tirada.table.model.layout import Blocks, Text
from tirada.table.model.pictures import held, placed_by
from tirada.table.model.posts import Post
from tirada.table.model.records import Member
from tirada.table.model.state import State

_COMMAND_ID = re.compile(r"[A-Za-z0-9_-]{1,64}")
_SECONDS_OF_A_LINE = 0.04


class Answer(msgspec.Struct, frozen=True):
    reply: Blocks = ()  # for the sender alone
    go_to: str | None = None  # the scene that the sender should see next
    posts: tuple[Post, ...] = ()  # those that the line made or changed, as its sender sees them


class StoredAnswer(msgspec.Struct, frozen=True, omit_defaults=True):
    """What is kept of an answer, to give it again. Sheets and forms in a reply are not."""

    go_to: str | None = None
    texts: tuple[Text, ...] = ()


async def submit(room: Room, command_id: str, line: Line) -> Answer:
    """Returns once it is durable."""
    if not _COMMAND_ID.fullmatch(command_id):
        raise Refusal("line.bad_id")
    is_allowed = room.commands.use(line.member)
    return await room.take(partial(_answer, room, command_id, line, is_allowed))


async def _answer(
    room: Room, command_id: str, line: Line, is_allowed: bool, batch: Batch
) -> Answer:
    """A resent line is decided like a new one, and the log turns its entry away.

    So a line pays for a look-up only after that, or when it makes no entry.
    """
    key, first_answer = (line.member, command_id), partial(_first_answer, batch, command_id, line)
    if first := batch.answers.get(key) or (batch.is_retry and await first_answer()):
        return first
    try:
        if not is_allowed:
            raise room.commands.too_fast()
        # Lines that are sent together are all let in before the first one's work is known.
        room.commands.require_no_debt(line.member)
        decision = await _decide(room, batch, line)
    except Refusal:
        if first := await first_answer():
            return first
        raise
    if decision.entry is None:
        return await first_answer() or Answer(decision.reply, decision.go_to)
    added = await batch.add(decision.entry, command_id, _to_store(decision))
    posts = _as_sender_sees(batch.state, line, added.logged.changes)
    batch.answers[key] = answer = Answer(decision.reply, decision.go_to, posts)
    return answer


async def _decide(room: Room, batch: Batch, line: Line) -> Decision:
    if post_id := dispatch.post_named_in(line.text):
        line = replace(line, about=(await batch.posts([post_id])).get(post_id))
    start, entry = thread_time(), None
    try:
        decision = dispatch.decide(batch.state, line, sources())
        entry = decision.entry
    finally:
        # A refusal or a mere reply leaves nothing else to measure its work by.
        spent = int((thread_time() - start) / _SECONDS_OF_A_LINE)
        room.commands.charge(line.member, work.extra_lines(entry) if entry else spent)
    placed = _pictures_placed(batch.state, decision.entry) if decision.entry else None
    read = batch.database.read
    if placed and not await read(pictures.uploaded_all, batch.table_id, line.member, placed):
        raise Refusal("upload.not_yours")
    return decision


def _pictures_placed(state: State, entry: Entry) -> set[str]:
    """Those that its sender must have uploaded."""
    placed = placed_by(entry)
    if placed and state.all(Member)[entry.member or ""].is_gm:
        # A copy of a character keeps its portrait, and a map its picture, whoever uploaded it.
        placed -= held(state)
    return placed


def _to_store(decision: Decision) -> str | None:
    if not decision.reply and decision.go_to is None:
        return None
    texts = tuple(
        replace(it, text=spelt_out(it.text)) for it in decision.reply if isinstance(it, Text)
    )
    return msgspec.json.encode(StoredAnswer(decision.go_to, texts)).decode()


async def _first_answer(batch: Batch, command_id: str, line: Line) -> Answer | None:
    """None if the line is not in the log."""
    found = await batch.database.read(
        table_log.first_answer, batch.table_id, line.member, command_id
    )
    if found is None:
        return None
    logged, stored = found
    told = msgspec.json.decode(stored, type=StoredAnswer) if stored else StoredAnswer()
    # Never the versions in the log: they may have been edited or removed since.
    now = await batch.posts([change.post.id for change in logged.changes])
    changes = [replace(it, post=now[it.post.id]) for it in logged.changes if it.post.id in now]
    return Answer(told.texts, told.go_to, _as_sender_sees(batch.state, line, changes))


def _as_sender_sees(state: State, line: Line, changes: Sequence[PostChange]) -> tuple[Post, ...]:
    sender = state.get(Member, line.member)
    return tuple(seen.post for seen in seen_by(state, sender, changes)) if sender else ()
