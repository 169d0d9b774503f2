"""What the sender of a line is told: the first time, and whenever they send it again."""

import logging
from collections.abc import Sequence

import msgspec
from msgspec.structs import replace

from tirada.language import Refusal
from tirada.server.refusals import fault_at
from tirada.server.room import Room
from tirada.server.sent import Answer, Sent
from tirada.store import log
from tirada.store.appends import Append
from tirada.store.catch_up import seen_by
from tirada.table import gate
from tirada.table.engine import Decision, Line
from tirada.table.events import PostChange
from tirada.table.layout import Text
from tirada.table.posts import Post
from tirada.table.records import Member
from tirada.table.state import State

logger = logging.getLogger("tirada.server")


class _Told(msgspec.Struct, frozen=True, omit_defaults=True):
    """What is kept of an answer, to give it again. Sheets and forms in a reply are not."""

    go_to: str | None = None
    texts: tuple[Text, ...] = ()


def to_keep(decision: Decision) -> str | None:
    if not decision.reply and decision.go_to is None:
        return None
    texts = tuple(block for block in decision.reply if isinstance(block, Text))
    return msgspec.json.encode(_Told(decision.go_to, texts)).decode()


def confirm(room: Room, sent: Sent, decision: Decision, stored: Append) -> None:
    posts = _posts(room, stored.after, sent.line, stored.logged.changes)
    sent.sender.hear(sent.command_id, Answer(decision.reply, decision.go_to, posts))


def refuse(room: Room, sent: Sent, error: Exception) -> None:
    refusal = error if isinstance(error, Refusal) else fault_at(room.table_id, error)
    sent.sender.hear(sent.command_id, refusal)


async def repeat(room: Room, sent: Sent) -> bool:
    """False if the line is not in the log."""
    line = sent.line
    found = await room.database.read(log.first_answer, room.table_id, line.member, sent.command_id)
    if found:
        logged, stored = found
        told = msgspec.json.decode(stored, type=_Told) if stored else _Told()
        # Never the versions in the log: they may have been edited or removed since.
        ids = [change.post.id for change in logged.changes]
        now = await room.database.read(log.load_posts, room.table_id, ids)
        changes = [replace(it, post=now[it.post.id]) for it in logged.changes if it.post.id in now]
        posts = _posts(room, room.moment.state, line, changes)
        sent.sender.hear(sent.command_id, Answer(told.texts, told.go_to, posts))
    return found is not None


def _posts(room: Room, state: State, line: Line, changes: Sequence[PostChange]) -> tuple[Post, ...]:
    """As their sender sees them. A bug in a card must not keep a stored line from its table."""
    try:
        if len(changes) == 1 and not changes[0].before and gate.is_public(state, changes[0].post):
            return (changes[0].post,)
        sender = state.get(Member, line.member)
        return tuple([seen.post for seen in seen_by(state, sender, changes)]) if sender else ()
    except Exception:
        logger.exception("Showing a post to its sender failed at table %s", room.table_id)
        return ()
