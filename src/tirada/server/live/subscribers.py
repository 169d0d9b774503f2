"""Who is connected to one table, on this server and on the others."""

import time
from collections.abc import Sequence

from msgspec.structs import replace

from tirada.server.common import limits
from tirada.server.common.refusals import TooFast
from tirada.server.live.feeds import Ending, Feed, Presence, Typing, Update
from tirada.server.live.peers import Here, Peers, Typed
from tirada.store.log.appends import Logged
from tirada.store.posts.catch_up import Seen, seen_by
from tirada.table.model.records import Member, Scene
from tirada.table.model.state import State
from tirada.table.secrecy.audiences import sees_scene
from tirada.table.turns.alerts import Alert

HEARTBEAT_SECONDS = 20
MOST_CONNECTIONS = 20  # of one member to one table, in each process


class Subscribers:
    def __init__(self, table_id: str, peers: Peers) -> None:
        self.feeds: list[Feed] = []
        self.present: frozenset[str] = frozenset()
        self._table_id = table_id
        self._peers = peers
        self._elsewhere: dict[tuple[str, str], float] = {}  # last heard, by server and member
        self._typing = limits.Allowances(limits.TYPING)

    def add(self, feed: Feed) -> None:
        if sum(each.member_id == feed.member_id for each in self.feeds) >= MOST_CONNECTIONS:
            raise TooFast("limit.connections", most=MOST_CONNECTIONS)
        self.feeds.append(feed)
        if feed.is_person:
            self._peers.tell(Here(self._table_id, feed.member_id, present=True))
            self._recount()

    def remove(self, feed: Feed) -> None:
        self.feeds.remove(feed)
        if feed.is_person and feed.member_id not in self._here():
            self._peers.tell(Here(self._table_id, feed.member_id, present=False))
            self._recount()

    def publish(
        self, news: Sequence[Logged], before: State, state: State, alerts: Sequence[Alert]
    ) -> None:
        """Give each feed what its reader may see of those entries, in one update."""
        changed = state.records is not before.records
        if changed and state.all(Member) != before.all(Member):
            self._end_feeds_outdated(before, state)
        given: list[Update] = []
        for feed in self.feeds:
            update = _update_for(state, feed.reader_id, news, changed)
            if update in given:
                update = given[given.index(update)]
            else:
                given.append(update)
            if own := tuple(it for it in alerts if it.member == feed.reader_id):
                update = replace(update, alerts=own[:1])
            if update.seen or changed:
                feed.put(update)

    def hear(self, server: str, signal: Here) -> None:
        if signal.present:
            self._elsewhere[server, signal.member_id] = time.monotonic()
        else:
            self._elsewhere.pop((server, signal.member_id), None)
        self._recount()

    def heartbeat(self) -> None:
        """Say who is here, and forget the members of a server that has gone silent."""
        for member_id in self._here():
            self._peers.tell(Here(self._table_id, member_id, present=True))
        oldest = time.monotonic() - 2.5 * HEARTBEAT_SECONDS
        self._elsewhere = {key: heard for key, heard in self._elsewhere.items() if heard > oldest}
        self._recount()

    def typing(self, state: State, member_id: str, scene_id: str) -> None:
        if self._typing.use(member_id):
            self._peers.tell(Typed(self._table_id, member_id, scene_id))
            self.show_typing(state, member_id, scene_id)

    def show_typing(self, state: State, member_id: str, scene_id: str) -> None:
        scene = state.get(Scene, scene_id)
        for feed in self.feeds:
            reader = state.get(Member, feed.reader_id)
            if scene and reader and reader.id != member_id and sees_scene(state, reader, scene):
                feed.put(Typing(member_id, scene_id))

    def _end_feeds_outdated(self, before: State, state: State) -> None:
        for feed in self.feeds:
            member, reader = state.get(Member, feed.member_id), state.get(Member, feed.reader_id)
            if member is None or reader is None or not (member is reader or member.is_gm):
                feed.end(Ending.REMOVED)
            elif (earlier := before.get(Member, reader.id)) and earlier.role is not reader.role:
                feed.end(Ending.NEW_ROLE)

    def _here(self) -> frozenset[str]:
        return frozenset(feed.member_id for feed in self.feeds if feed.is_person)

    def _recount(self) -> None:
        present = self._here().union(member_id for _, member_id in self._elsewhere)
        if present != self.present:
            self.present = present
            for feed in self.feeds:
                feed.put(Presence(present))


def _update_for(state: State, reader_id: str, news: Sequence[Logged], changed: bool) -> Update:
    seen: tuple[Seen, ...] = ()
    cursor = None
    if reader := state.get(Member, reader_id):
        for logged in news:
            if some := seen_by(state, reader, logged.changes):
                seen += some
                cursor = logged.entry.id
    return Update(seen, cursor, changed)
