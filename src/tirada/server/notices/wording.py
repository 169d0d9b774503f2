"""What a notice says, worked out when it is sent and from what its member may then see."""

from tirada.language import Label, phrase
from tirada.server.common.refusals import NotFound
from tirada.server.live.room import Room
from tirada.server.live.rooms import Rooms
from tirada.server.tables.directory import name_of
from tirada.store.db.database import Database
from tirada.store.log import table_log
from tirada.store.log.table_log import NewerTable
from tirada.store.people import outbox, seats
from tirada.store.people.outbox import Waiting
from tirada.store.posts import history
from tirada.store.posts.read_scope import ReadScope
from tirada.table.model.records import Member
from tirada.table.turns import alerts, waiting


async def of_alert(rooms: Rooms, row: Waiting) -> tuple[str, Label] | None:
    """The table's name and the news. None if it has been read, is over, or is not theirs."""
    found = await _seat(rooms, row.table_id, row.member_id)
    if found is None:
        return None
    room, member = found
    if await room.database.read(outbox.is_read, row):
        return None
    post = (await room.database.read(table_log.load_posts, row.table_id, [row.about])).get(
        row.about
    )
    state = room.current.state
    text = alerts.standing(state, member, row.scene, row.kind, row.about, post)
    return (name_of(state), text) if text else None


async def of_digest(database: Database, rooms: Rooms, account_id: str) -> list[Label]:
    """A line for each table that has something unread, or something waiting for them."""
    lines: list[Label] = []
    for table_id, member_id in (await database.read(seats.seats_of, account_id)).items():
        if found := await _seat(rooms, table_id, member_id):
            room, member = found
            state = room.current.state
            scope = ReadScope(table_id, room.current.seq, state, member)
            counts = (await database.read(history.unread_counts, scope)).values()
            news: list[Label] = [text for _, text in waiting.owes(state, member)]
            if unread := sum(counts):
                key = "many_unread" if history.MANY_UNREAD in counts else "unread"
                news.append(phrase(f"notices.{key}", count=unread))
            if news:
                lines.append(phrase("notices.digest_line", table=name_of(state), news=tuple(news)))
    return lines


async def _seat(rooms: Rooms, table_id: str, member_id: str) -> tuple[Room, Member] | None:
    try:
        room = await rooms.open(table_id)
    except (NotFound, NewerTable):
        return None
    await room.read_marks.settle(table_id, member_id)
    member = room.current.state.get(Member, member_id)
    return (room, member) if member else None
