"""A line's way from its sender to the log: decided once, however often it is sent.

The lines that wait at a table are decided in order, each on the state that the one before would
leave, and share one commit. Nobody hears of any of them until it has gone through.
"""

import asyncio
import re
from collections.abc import Sequence
from typing import TypeAlias

import msgspec
from msgspec.structs import replace

from tirada.language import Refusal
from tirada.server import answers
from tirada.server.feeds import Update
from tirada.server.refusals import TooFast
from tirada.server.room import Room
from tirada.server.sent import Answer, Sent
from tirada.server.sources import sources
from tirada.store import StorageFailed, log, pictures
from tirada.store.appends import Append, Moment, Run, prepare
from tirada.store.group_commit import Outcome
from tirada.table import engine, work
from tirada.table.draft import Sources
from tirada.table.engine import Decision, Line
from tirada.table.events import Dropped, Entry, Posted, Put
from tirada.table.posts import Picture
from tirada.table.records import Member, Portrait
from tirada.table.state import State

LONGEST_RUN = 16

_PAUSE_SECONDS = 0.05
_COMMAND_ID = re.compile(r"[A-Za-z0-9_-]{1,64}")

_Decided: TypeAlias = tuple[Moment, Decision | Exception]


def submit(room: Room, sent: Sent) -> None:
    """A resent line is decided like a new one, and the log turns its entry away.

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
    if len(room.waiting) > 1:
        return
    if room.commits.is_calm():
        _take_waiting(room)
    else:
        room.background.soon(_take_waiting, room)  # those that came with it join its run


async def _refuse_unless_resent(room: Room, sent: Sent, refusal: Refusal) -> None:
    key = sent.line.member, sent.command_id
    try:
        # Its sender would take a refusal for the fate of the first copy, if that is still waiting.
        while any((it.line.member, it.command_id) == key for it in room.waiting):  # noqa: ASYNC110
            await asyncio.sleep(_PAUSE_SECONDS)
        if not await answers.repeat(room, sent):
            raise refusal
    except Exception as error:
        answers.refuse(room, sent, error)
    sent.sender.finish()


def _take_waiting(room: Room) -> None:
    """Commit as one run the first lines that need no look-up. Such usual lines need no task."""
    basis, given = room.moment, sources()
    run: list[Append] = []
    decisions: list[Decision] = []
    decided: _Decided | None = None
    for sent in room.waiting[:LONGEST_RUN]:
        if room.lock.locked() or engine.post_named_in(sent.line.text):
            break
        _, outcome = decided = basis, _decide(room, basis, sent.line, given)
        if not (isinstance(outcome, Decision) and (it := _usual(room, basis, sent, outcome))):
            break
        room.commands.charge(sent.line.member, work.extra_lines(it.logged.entry))
        run.append(it)
        decisions.append(outcome)
        basis = it.moment
    if run:
        batch = _Batch(room, run, decisions)
        room.commits.start(run, batch.settle, batch.rehearse)
    else:
        room.background.start(_take_alone(room, decided))


def _decide(room: Room, basis: Moment, line: Line, given: Sources) -> Decision | Exception:
    try:
        # Lines that are sent together are all let in before the first one's work is known.
        room.commands.require_no_debt(line.member)
        return engine.decide(basis.state, line, given)
    except Exception as error:
        return error


def _usual(room: Room, basis: Moment, sent: Sent, decision: Decision) -> Append | None:
    entry = decision.entry
    if entry is None or not _is_self_contained(entry):
        return None
    try:
        return prepare(room.table_id, basis, entry, {}, sent.command_id, answers.to_keep(decision))
    except Exception:
        return None  # it fails again by itself, and its sender is told


class _Batch(msgspec.Struct):
    """The first lines that wait at a table, while their run is being stored."""

    room: Room
    run: Run
    decisions: Sequence[Decision]
    rehearsed: Update | None = None

    def rehearse(self) -> None:
        run = self.run
        news = [it.logged for it in run]
        self.rehearsed = self.room.gathering.rehearse(news, run[0].before, run[-1].after)

    def settle(self, outcome: Outcome) -> None:
        room, lines = self.room, len(self.run)
        if outcome is True:
            try:
                _answer(room, self.run, self.decisions, self.rehearsed)
            finally:
                _finish(room, lines)
        elif isinstance(outcome, StorageFailed):
            for sent in room.waiting[:lines]:
                answers.refuse(room, sent, outcome)
            _finish(room, lines)
            room.wake()  # a connection can be lost after its commit went through
        else:  # it may have failed for the sake of any one of its lines
            room.background.start(_take_alone(room))


def _answer(
    room: Room, run: Run, decisions: Sequence[Decision], rehearsed: Update | None = None
) -> None:
    # Senders first, so that each answer can travel with the news.
    for sent, it, decision in zip(room.waiting, run, decisions, strict=False):
        answers.confirm(room, sent, decision, it)
    room.tell(run, rehearsed)


def _finish(room: Room, lines: int) -> None:
    for _ in range(lines):
        room.waiting.pop(0).sender.finish()
    if room.waiting:
        room.background.soon(_take_waiting, room)


async def _take_alone(room: Room, decided: _Decided | None = None) -> None:
    """In a task of its own, so that the table hears of a line whose sender has hung up."""
    sent = room.waiting[0]
    async with room.lock:
        try:
            await room.refresh()
            while not await _try_alone(room, sent, decided):
                decided = None
        except Exception as error:
            answers.refuse(room, sent, error)
    _finish(room, 1)


async def _try_alone(room: Room, sent: Sent, decided: _Decided | None) -> bool:
    """False if the table moved on meanwhile, and the line must be decided again."""
    basis, line = room.moment, sent.line
    if decided and decided[0] is basis:
        outcome = decided[1]
    else:
        outcome = _decide(room, basis, await _with_post(room, line), sources())
    entry = outcome.entry if isinstance(outcome, Decision) else None
    if entry and not await _places_own_pictures(room, basis.state, line.member, entry):
        outcome = Refusal("upload.not_yours")
    if entry and isinstance(outcome, Decision):
        amended, kept = await room.amended_by(entry), answers.to_keep(outcome)
        run = [prepare(room.table_id, basis, entry, amended, sent.command_id, kept)]
        if not await room.commit(run):
            return await answers.repeat(room, sent)
        room.commands.charge(line.member, work.extra_lines(entry))
        _answer(room, run, [outcome])
    elif not await answers.repeat(room, sent):
        if room.moment is not basis:
            return False
        if isinstance(outcome, Exception):
            raise outcome
        sent.sender.hear(sent.command_id, Answer(outcome.reply, outcome.go_to))
    return True


async def _with_post(room: Room, line: Line) -> Line:
    post_id = engine.post_named_in(line.text)
    if post_id is None:
        return line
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


async def _places_own_pictures(room: Room, state: State, member_id: str, entry: Entry) -> bool:
    placed = _pictures_placed(entry)
    if placed and state.all(Member)[member_id].is_gm:
        # A copy of a character keeps its portrait, whoever uploaded it.
        placed -= {portrait.picture for portrait in state.all(Portrait).values()}
    read = room.database.read
    return not placed or await read(pictures.uploaded_all, room.table_id, member_id, placed)
