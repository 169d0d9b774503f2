"""One member at one table. Every post that leaves here has been through the gate."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from heapq import heapify, heappop, heappush
from typing import Self, TypeVar

from sqlalchemy import Connection

from tirada.language import Refusal
from tirada.server.common import limits
from tirada.server.common.refusals import Forbidden, NotFound, fault_at
from tirada.server.common.sources import sources
from tirada.server.live import submission
from tirada.server.live.batch import Batch
from tirada.server.live.feeds import Feed
from tirada.server.live.room import Room
from tirada.server.live.submission import Answer
from tirada.server.queries.pool import Queries
from tirada.server.queries.worker import Work
from tirada.store.people.credentials import Login
from tirada.store.posts import catch_up, drafts, history, search
from tirada.store.posts.catch_up import Changes
from tirada.store.posts.history import Page, Placed
from tirada.store.posts.read_scope import ReadScope
from tirada.table.characters import membership
from tirada.table.engine import dispatch
from tirada.table.engine.dispatch import Line
from tirada.table.model.events import Entry
from tirada.table.model.layout import Blocks
from tirada.table.model.posts import Post
from tirada.table.model.records import Member, Scene
from tirada.table.model.state import State
from tirada.table.secrecy import audiences

T = TypeVar("T")

_LONGEST_ID = 64


class MemberSession:
    def __init__(
        self, room: Room, queries: Queries, login: Login, member_id: str, reader_id: str
    ) -> None:
        self.table_id = room.table_id
        self.login = login
        self._room = room
        self._database = room.database
        self._queries = queries
        self._member_id = member_id
        self._reader_id = reader_id

    @property
    def state(self) -> State:
        """The whole of it, secrets included."""
        return self._room.current.state

    @property
    def member(self) -> Member:
        member = self.state.get(Member, self._member_id)
        if member is None:
            raise NotFound("server.no_such_table")
        return member

    @property
    def reader(self) -> Member:
        """The member, or the player whose view a GM has borrowed."""
        if self._reader_id == self._member_id:
            return self.member
        self.require_gm()
        reader = self.state.get(Member, self._reader_id)
        if reader is None:
            raise NotFound("server.no_such_member")
        return reader

    @property
    def scope(self) -> ReadScope:
        return self._scope_up_to(self._room.current.seq)

    def require_gm(self) -> None:
        if not self.member.is_gm:
            raise Forbidden("server.gm_only")

    async def require_gm_still(self) -> None:
        """After a transaction, which may have come behind the one that took the role away."""
        await self._room.catch_up()
        self.require_gm()

    async def write(self, work: Callable[[Connection], T]) -> T:
        """Rows of the table that are outside its log."""
        return await self._room.write(work)

    async def read(self, work: Callable[..., T], *args: object) -> T:
        """`work` is given a connection and this member's scope, and must use the gate."""
        return await self._database.read(work, self.scope, *args)

    async def take(self, decide: Callable[[Batch], Awaitable[T]]) -> T:
        """Entries that no line makes, which are stored all or none."""
        self._actor_id()
        return await self._room.take(decide)

    def spend(self, lines: int) -> None:
        """From the allowance that their lines use, for work that is worth so many."""
        self._room.commands.require(self._actor_id())
        self._room.commands.charge(self._member_id, lines - 1)

    def seen_as(self, member_id: str) -> Self:
        """For a GM: the table as that member sees it, to read only."""
        self.require_gm()
        if self.state.get(Member, member_id) is None:
            raise NotFound("server.no_such_member")
        return type(self)(self._room, self._queries, self.login, self._member_id, member_id)

    async def send(
        self,
        command_id: str,
        text: str,
        scene: str | None = None,
        character: str | None = None,
        on_progress: Callable[[int, int], None] | None = None,
        is_import: bool = False,
    ) -> Answer:
        """Returns once it is durable. Cancelling a heavy query stops its work."""
        line = Line(self._actor_id(), text, scene, character, is_import=is_import)
        try:
            if not dispatch.is_heavy(self.state, text):
                return await submission.submit(self._room, command_id, line)
            self._room.commands.require(line.member)
            account_id = self.login.account.id
            return Answer(await self._queries.ask(account_id, self.state, line, on_progress))
        except Refusal:
            raise
        except Exception as error:
            raise fault_at(self.table_id, error) from error

    async def preview(
        self, text: str, scene: str | None = None, character: str | None = None
    ) -> Blocks:
        """The answer to a query that is still being typed."""
        line = Line(self.reader.id, text, scene, character)
        if not dispatch.is_heavy(self.state, text):
            raise Refusal("query.not_a_query")
        self._room.lookups.require(self._member_id)
        return await self._queries.preview(self.login.account.id, self.state, line)

    async def try_file(self, work: Work[T]) -> T:
        """What a file would do to the table, worked out in another process."""
        return await self._queries.try_file(self.login.account.id, self.state, work)

    async def take_turn(self) -> None:
        """Wait until this member may ask for more work. For what a page cannot do without."""
        while not self._room.lookups.use(self._member_id):  # noqa: ASYNC110
            await asyncio.sleep(limits.COMMANDS.interval / 1000)

    async def record(self, decide: Callable[[State], Entry | None]) -> None:
        """An entry that no line makes."""
        self._actor_id()
        await self._room.record(decide)

    async def leave(self, heir: str | None = None) -> None:
        member_id = self.member.id
        await self.record(lambda state: membership.leave(state, member_id, sources(), heir))

    def present(self) -> frozenset[str]:
        return self._room.subscribers.present

    def typing(self, scene: str) -> None:
        if self._reader_id == self._member_id and self._sees(scene):
            self._room.subscribers.typing(self.state, self._member_id, scene)

    @asynccontextmanager
    async def listen(self, cursor: str | None = None) -> AsyncIterator[Feed]:
        """A feed that takes over exactly where its `missed` changes stop."""
        scope = self.scope
        feed = Feed(self.login, self._member_id, self._reader_id, scope.seq)
        self._room.subscribers.add(feed)
        try:
            if cursor is None:
                latest = await self._database.read(catch_up.cursor_now, scope)
                feed.missed = Changes((), latest, more=False)
            else:
                feed.missed = await self._changes(scope, cursor)
            yield feed
        finally:
            self._room.subscribers.remove(feed)

    async def cursor(self) -> str:
        return await self._database.read(catch_up.cursor_now, self.scope)

    async def changes_since(self, cursor: str) -> Changes:
        return await self._changes(self.scope, cursor)

    async def post(self, post_id: str) -> Post:
        return (await self._find(post_id)).post

    async def history(
        self, scene: str, before: str | None = None, after: str | None = None
    ) -> Page:
        """Oldest first. With neither post to start from, the scene's last page."""
        self._require_scene(scene)
        if after is not None:
            position = (await self._find(after)).position
            return await self._database.read(history.page_after, self.scope, scene, position)
        end = None if before is None else (await self._find(before)).position
        return await self._database.read(history.page_before, self.scope, scene, end)

    async def history_from_unread(self, scene: str) -> Page:
        self._require_scene(scene)
        await self.settle_marks()
        return await self._database.read(history.page_from_unread, self.scope, scene)

    async def history_around(self, post_id: str) -> Page:
        placed = await self._find(post_id)
        return await self._database.read(history.page_around, self.scope, placed)

    async def all_posts(self, scene: str | None = None) -> AsyncIterator[Post]:
        """Of one scene or of all, oldest first. A slow reader gets only what they may still see."""
        if scene is not None:
            self._require_scene(scene)
        scope = self.scope
        ids = (
            [scene]
            if scene
            else [each.id for each in audiences.scenes_for(scope.state, scope.reader)]
        )
        # Each scene's next post, or the position from which to fetch more of it.
        heads: list[tuple[int, bool, str, Post | None]] = [(0, True, id, None) for id in ids]
        heapify(heads)
        while heads:
            position, _, id, post = heappop(heads)
            if post:
                yield post
                continue
            scope = self._scope_up_to(scope.seq)
            if some := await self._database.read(history.stretch, scope, id, position):
                for placed in some:
                    heappush(heads, (placed.position, False, id, placed.post))
                heappush(heads, (some[-1].position, True, id, None))

    async def search(self, words: str, before: str | None = None) -> Page:
        """Newest first."""
        self._room.lookups.require(self.member.id)
        position = None if before is None else (await self._find(before)).position
        await self.update_index()
        language = self.login.account.language
        return await self._database.read(search.search, self.scope, language, words, position)

    async def update_index(self) -> None:
        while await self.write(lambda connection: search.index_some(connection, self.table_id)):
            pass

    async def unread(self, before: Feed | None = None) -> dict[str, int]:
        """By scene. With a feed, it leaves out the posts that the feed brings."""
        await self.settle_marks()
        scope = self._scope_up_to(before.seq) if before else self.scope
        return await self._database.read(history.unread_counts, scope)

    async def missed(self) -> list[Post]:
        """The latest of what they have not read, in any scene, oldest first."""
        await self.settle_marks()
        return await self._database.read(history.latest_unread, self.scope)

    async def swap_draft(self, scene: str, base: str, data: str) -> str:
        """Gives the draft that is kept: this one, or another device's if it changed meanwhile."""
        self._require_scene(scene)
        await self.take_turn()
        whose = self.table_id, self._actor_id(), scene
        if data == base:
            return await self._database.read(drafts.load, *whose)
        return await self.write(lambda connection: drafts.swap(connection, *whose, base, data))

    def mark_read(self, post_id: str) -> None:
        """Up to that post, in its scene. A borrowed view marks nothing."""
        if self._reader_id == self._member_id and post_id.isalnum() and len(post_id) <= _LONGEST_ID:
            self._room.read_marks.note(self.scope, post_id)

    async def settle_marks(self) -> None:
        await self._room.read_marks.settle(self.table_id, self._reader_id)

    def _scope_up_to(self, seq: int) -> ReadScope:
        borrowed = self._reader_id != self._member_id
        return ReadScope(self.table_id, seq, self.state, self.reader, borrowed)

    def _actor_id(self) -> str:
        if self._reader_id != self._member_id:
            raise Forbidden("server.read_only")
        return self.member.id

    def _sees(self, scene_id: str) -> bool:
        scene = self.state.get(Scene, scene_id)
        return scene is not None and audiences.sees_scene(self.state, self.reader, scene)

    def _require_scene(self, scene_id: str) -> None:
        if not self._sees(scene_id):
            raise NotFound("scene.unknown")

    async def _find(self, post_id: str) -> Placed:
        placed = await self._database.read(history.find, self.scope, post_id)
        if placed is None:
            raise NotFound("server.no_such_post")
        return placed

    async def _changes(self, scope: ReadScope, cursor: str) -> Changes:
        changes = await self._database.read(catch_up.changes_since, scope, cursor)
        if changes is None:
            raise NotFound("server.no_such_cursor")
        return changes
