"""A line's way from its sender to the log: decided once, however often it is sent."""

import re
from dataclasses import replace

import msgspec

from tirada.language import Refusal
from tirada.server.refusals import TooFast
from tirada.server.room import Room
from tirada.server.sources import sources
from tirada.store import log, pictures
from tirada.store.catch_up import seen_by
from tirada.store.log import Logged
from tirada.table import engine
from tirada.table.engine import Decision, Line
from tirada.table.events import Entry, Posted, Put
from tirada.table.layout import Blocks, Text
from tirada.table.posts import Picture, Post
from tirada.table.records import Member, Portrait
from tirada.table.state import State

_COMMAND_ID = re.compile(r"[A-Za-z0-9_-]{1,64}")


class Answer(msgspec.Struct, frozen=True):
    reply: Blocks = ()  # for the sender alone
    go_to: str | None = None  # the scene that the sender should see next
    posts: tuple[Post, ...] = ()  # those that the line made or changed, as its sender sees them


class _Told(msgspec.Struct, frozen=True, omit_defaults=True):
    """What is kept of an answer, to give it again. Sheets and forms in a reply are not."""

    go_to: str | None = None
    texts: tuple[Text, ...] = ()


async def submit(room: Room, command_id: str, line: Line) -> Answer:
    """A resent line is decided like a new one, and the log's unique key turns its entry away.

    So the usual line pays for no look-up.
    """
    if not _COMMAND_ID.fullmatch(command_id):
        raise Refusal("line.bad_id")
    try:
        room.commands.require(line.member)
    except TooFast:
        if first := await _first_answer(room, command_id, line):
            return first
        raise
    async with room.lock:
        while True:
            basis = room.moment
            outcome: Decision | Refusal
            try:
                outcome = engine.decide(basis.state, await _with_post(room, line), sources())
            except Refusal as refusal:
                outcome = refusal
            if isinstance(outcome, Decision) and outcome.entry:
                await _require_own_pictures(room, basis.state, line.member, outcome.entry)
                told = _told(outcome)
                logged = await room.commit(basis, outcome.entry, command_id=command_id, answer=told)
                if logged:
                    return Answer(outcome.reply, outcome.go_to, _posts(room, line, logged))
            else:
                await room.refresh()
            if first := await _first_answer(room, command_id, line):
                return first
            if room.moment is basis:
                if isinstance(outcome, Refusal):
                    raise outcome
                if outcome.entry is None:
                    return Answer(outcome.reply, outcome.go_to)


async def _with_post(room: Room, line: Line) -> Line:
    post_id = engine.post_named_in(line.text)
    if post_id is None:
        return line
    found = await room.database.read(log.load_posts, room.table_id, [post_id])
    return replace(line, about=found.get(post_id))


async def _require_own_pictures(room: Room, state: State, member_id: str, entry: Entry) -> None:
    placed = set()
    for event in entry.events:
        if isinstance(event, Posted) and isinstance(event.post.card, Picture):
            placed.add(event.post.card.picture)
        elif isinstance(event, Put) and isinstance(event.record, Portrait):
            placed.add(event.record.picture)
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


async def _first_answer(room: Room, command_id: str, line: Line) -> Answer | None:
    found = await room.database.read(log.first_answer, room.table_id, line.member, command_id)
    if found is None:
        return None
    logged, stored = found
    told = msgspec.json.decode(stored, type=_Told) if stored else _Told()
    return Answer(told.texts, told.go_to, _posts(room, line, logged))


def _posts(room: Room, line: Line, logged: Logged) -> tuple[Post, ...]:
    state = room.moment.state
    sender = state.get(Member, line.member)
    return tuple(seen.post for seen in seen_by(state, sender, logged.changes)) if sender else ()
