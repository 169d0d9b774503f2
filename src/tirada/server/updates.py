"""New entries as their readers may see them. Readers who see the same get the same `Update`."""

from collections.abc import Sequence

from tirada.server.feeds import Update
from tirada.store.appends import Logged
from tirada.store.catch_up import Seen, seen_by
from tirada.table import gate
from tirada.table.records import Member
from tirada.table.state import State


def for_everyone(state: State, news: Sequence[Logged], changed: bool) -> Update | None:
    """None when it may differ from one reader to another."""
    seen, cursor = [], None
    for logged in news:
        for change in logged.changes:
            if change.before or not gate.is_public(state, change.post):
                return None
            seen.append(Seen(change.post, change.fresh))
            cursor = logged.entry.id
    return Update(tuple(seen), cursor, changed)


def for_reader(
    state: State, reader_id: str, news: Sequence[Logged], changed: bool, given: list[Update]
) -> Update:
    """`given` holds those of the earlier readers, and gains this one if it is different."""
    seen: tuple[Seen, ...] = ()
    cursor = None
    if reader := state.get(Member, reader_id):
        for logged in news:
            if some := seen_by(state, reader, logged.changes):
                seen += some
                cursor = logged.entry.id
    for update in given:
        if update.cursor == cursor and update.seen == seen:
            return update
    given.append(Update(seen, cursor, changed))
    return given[-1]
