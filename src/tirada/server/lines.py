"""A line's way from its sender to the log: decided once, however often it is sent.

The lines that wait at a table are decided in order, each on the state that the one before would
leave, and share one commit. Nobody hears of any of them until it has gone through.
"""

import asyncio
import logging
import re
from collections.abc import Mapping

import msgspec
from msgspec.structs import replace

from tirada.language import Refusal
from tirada.server.refusals import TooFast, fault_at
from tirada.server.room import Room
from tirada.server.sent import Answer, Sent
from tirada.server.sources import sources
from tirada.store import StorageFailed, log, pictures
from tirada.store.appends import Append, Logged, prepare
from tirada.store.catch_up import seen_by
from tirada.table import engine, gate
from tirada.table.draft import Sources
from tirada.table.engine import Decision, Line
from tirada.table.events import Dropped, Entry, Posted, Put
from tirada.table.layout import Text
from tirada.table.posts import Picture, Post
from tirada.table.records import Member, Portrait
from tirada.table.state import State

LONGEST_RUN = 16

_PAUSE_SECONDS = 0.05
_COMMAND_ID = re.compile(r"[A-Za-z0-9_-]{1,64}")

logger = logging.getLogger("tirada.server")


class _Told(msgspec.Struct, frozen=True, omit_defaults=True):
    """What is kept of an answer, to give it again. Sheets and forms in a reply are not."""

    go_to: str | None = None
    texts: tuple[Text, ...] = ()


def submit(room: Room, sent: Sent) -> None:
    """A resent line is decided like a new one, and the log's unique key turns its entry away.

    So the usual line pays for no look-up.
    """
    if not _COMMAND_ID.fullmatch(sent.command_id):
        raise Refusal("line.bad_id")
    try:
        room.commands.require(sent.line.member)
    except TooFast as refusal:
        room.background.start(_refuse_unless_resent(room, sent, refusal))
        return
    room.waiting.append(sent)
    if len(room.waiting) == 1:
        room.background.start(_take_waiting(room))


async def _refuse_unless_resent(room: Room, sent: Sent, refusal: Refusal) -> None:
    key = sent.line.member, sent.command_id
    try:
        # Its sender would take a refusal for the fate of the first copy, if that is still waiting.
        while any((it.line.member, it.command_id) == key for it in room.waiting):  # noqa: ASYNC110
            await asyncio.sleep(_PAUSE_SECONDS)
        if not await _answer_as_before(room, sent):
            raise refusal
    except Exception as error:
        _refuse(room, sent, error)
    sent.sender.finish()


def _refuse(room: Room, sent: Sent, error: Exception) -> None:
    refusal = error if isinstance(error, Refusal) else fault_at(room.table_id, error)
    sent.sender.hear(sent.command_id, refusal)


async def _take_waiting(room: Room) -> None:
    """In a task of its own, so that the table hears of a line whose sender has hung up."""
    while room.waiting:
        async with room.lock:
            try:
                taken = await _take_first(room)
            except Exception as error:
                _refuse(room, room.waiting[0], error)
                taken = 1
            for _ in range(taken):
                room.waiting.pop(0).sender.finish()


async def _take_first(room: Room) -> int:
    """Answer the first waiting line, and those that can share its commit. Returns how many."""
    sent, most = room.waiting[0], LONGEST_RUN
    command_id, line = sent.command_id, sent.line
    while True:
        basis, given = room.moment, sources()
        outcome: Decision | Refusal
        try:
            post_id = engine.post_named_in(line.text)
            whole = await _with_post(room, line, post_id) if post_id else line
            outcome = engine.decide(basis.state, whole, given)
        except Refusal as refusal:
            outcome = refusal
        if isinstance(outcome, Decision) and (entry := outcome.entry):
            amended: Mapping[str, Post] = {}
            if not _is_self_contained(entry):
                await _require_own_pictures(room, basis.state, line.member, entry)
                amended = await room.amended_by(entry)
            run = [prepare(room.table_id, basis, entry, amended, command_id, _told(outcome))]
            decisions = [outcome]
            for follower in room.waiting[1:most]:
                if not _add_to_run(room, follower, given, run, decisions):
                    break
            if await _commit(room, run, decisions):
                return len(run)
            most = 1  # it may have failed for another line's sake
        else:
            await room.refresh()
        if await _answer_as_before(room, sent):
            return 1
        if room.moment is basis:
            if isinstance(outcome, Refusal):
                raise outcome
            if outcome.entry is None:
                sent.sender.hear(command_id, Answer(outcome.reply, outcome.go_to))
                return 1


def _add_to_run(
    room: Room, sent: Sent, given: Sources, run: list[Append], decisions: list[Decision]
) -> bool:
    """Only a line that yields an entry with no look-up. Any other is decided again in its turn."""
    if engine.post_named_in(sent.line.text):
        return False
    basis = run[-1].moment
    try:
        decision = engine.decide(basis.state, sent.line, given)
        entry = decision.entry
        if entry is None or not _is_self_contained(entry):
            return False
        run.append(prepare(room.table_id, basis, entry, {}, sent.command_id, _told(decision)))
    except Exception:
        return False
    decisions.append(decision)
    return True


async def _commit(room: Room, run: list[Append], decisions: list[Decision]) -> bool:
    """Whether the run's lines have been answered."""
    try:
        if not await room.commit(run):
            return False
    except StorageFailed as failure:
        for sent in room.waiting[: len(run)]:
            _refuse(room, sent, failure)
        return True
    except Exception:
        if len(run) == 1:
            raise
        return False
    # Senders first, so that each answer can travel with the news.
    for sent, it, decision in zip(room.waiting, run, decisions, strict=False):
        posts = _posts(room, it.after, sent.line, it.logged)
        sent.sender.hear(sent.command_id, Answer(decision.reply, decision.go_to, posts))
    room.tell(run)
    return True


async def _with_post(room: Room, line: Line, post_id: str) -> Line:
    found = await room.database.read(log.load_posts, room.table_id, [post_id])
    return replace(line, about=found.get(post_id))


def _is_self_contained(entry: Entry) -> bool:
    """Whether it surely places no picture and changes no earlier post."""
    for event in entry.events:
        if isinstance(event, Posted):
            if isinstance(event.post.card, Picture):
                return False
        elif isinstance(event, Put):
            if isinstance(event.record, Portrait):
                return False
        elif not isinstance(event, Dropped):
            return False
    return True


def _pictures_placed(entry: Entry) -> set[str]:
    placed = set()
    for event in entry.events:
        if isinstance(event, Posted) and isinstance(event.post.card, Picture):
            placed.add(event.post.card.picture)
        elif isinstance(event, Put) and isinstance(event.record, Portrait):
            placed.add(event.record.picture)
    return placed


async def _require_own_pictures(room: Room, state: State, member_id: str, entry: Entry) -> None:
    placed = _pictures_placed(entry)
    if placed and state.all(Member)[member_id].is_gm:
        # A copy of a character keeps its portrait, whoever uploaded it.
        placed -= {portrait.picture for portrait in state.all(Portrait).values()}
    if placed and not await room.database.read(
        pictures.uploaded_all, room.table_id, member_id, placed
    ):
        raise Refusal("upload.not_yours")


def _told(decision: Decision) -> str | None:
    if not decision.reply and decision.go_to is None:
        return None
    texts = tuple(block for block in decision.reply if isinstance(block, Text))
    return msgspec.json.encode(_Told(decision.go_to, texts)).decode()


async def _answer_as_before(room: Room, sent: Sent) -> bool:
    """False if the line is not in the log."""
    line = sent.line
    found = await room.database.read(log.first_answer, room.table_id, line.member, sent.command_id)
    if found:
        logged, stored = found
        told = msgspec.json.decode(stored, type=_Told) if stored else _Told()
        posts = _posts(room, room.moment.state, line, logged)
        sent.sender.hear(sent.command_id, Answer(told.texts, told.go_to, posts))
    return found is not None


def _posts(room: Room, state: State, line: Line, logged: Logged) -> tuple[Post, ...]:
    """As their sender sees them. A bug in a card must not keep a stored line from its table."""
    changes = logged.changes
    try:
        if len(changes) == 1 and not changes[0].before and gate.is_public(state, changes[0].post):
            return (changes[0].post,)
        sender = state.get(Member, line.member)
        return tuple([seen.post for seen in seen_by(state, sender, changes)]) if sender else ()
    except Exception:
        logger.exception("Showing a post to its sender failed at table %s", room.table_id)
        return ()
