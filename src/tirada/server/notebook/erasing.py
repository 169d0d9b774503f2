"""Erasing a page, its earlier versions, or those that one member saved.

A page's latest version is always whole, so a crash half way leaves a page that can be read.
"""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice

from msgspec.structs import replace
from sqlalchemy import Connection

from tirada.server.common.sources import sources
from tirada.server.live.batch import Batch
from tirada.server.live.member_session import MemberSession
from tirada.server.live.room import Room
from tirada.server.notebook import writing
from tirada.store.posts import pages
from tirada.table.drafting.draft import Draft
from tirada.table.model.events import Posted, Removed
from tirada.table.model.pages import SHELF, Page, PageText, Readers
from tirada.table.model.posts import Post
from tirada.table.model.records import TABLE, Campaign, Member, Role, Scene
from tirada.table.notebook import editing, sharing

_AT_ONCE = 20
_NOBODY = Member("", "", Role.GM)


async def erase(session: MemberSession, id: str, only_earlier: bool = False) -> None:
    async def step(batch: Batch) -> bool:
        draft = writing.draft_for(batch, session.member.id)
        page = writing.page_in(draft, id)
        sharing.require_manager(draft.member, page)
        return await _erase_some(batch, draft, page, only_earlier)

    writing.require_writer(session)
    session.spend(1)
    while await session.take(step):
        pass


async def forget(room: Room, member_id: str, with_posts: bool) -> None:
    """For a deleted account: the pages that nobody else reads and, with its posts, all it saved."""
    alone = Readers((member_id,), gms=False)
    ids = {id for id, page in room.current.state.all(Page).items() if page.readers == alone}
    after = 0
    while with_posts and (
        some := await room.database.read(pages.written_by, room.table_id, member_id, after)
    ):
        after = some[-1][0]
        ids |= {post.scene.removeprefix(SHELF) for _, post in some if not post.removed}
    for id in ids:
        while await room.take(partial(_forget_some, id, member_id)):
            pass


async def _erase_some(batch: Batch, draft: Draft, page: Page, only_earlier: bool) -> bool:
    """Whether there is more to do."""
    latest, *earlier = await _standing(batch, page, lambda every: list(islice(every, _AT_ONCE)))
    if not (earlier or only_earlier):
        editing.drop(draft, page)
        draft.events.append(Removed(latest.id))
    draft.events += [Removed(post.id) for post in earlier]
    await writing.keep(batch, draft)
    return bool(earlier)


async def _forget_some(id: str, member_id: str, batch: Batch) -> bool:
    def theirs(every: Iterator[Post]) -> list[Post]:
        return list(islice((it for it in every if it.author == member_id), _AT_ONCE))

    def from_the_top(every: Iterator[Post]) -> list[Post]:
        """Their latest versions, without their text, and then the one before those."""
        found: list[Post] = []
        for post in every:
            if post.author != member_id:
                return [*found, post]
            found.append(replace(post, card=PageText("", earlier_for=_text(post).earlier_for)))
        return found

    state = batch.state
    if (page := state.get(Page, id)) is None:
        return False
    draft = Draft(state, _NOBODY, state.all(Scene)[state.all(Campaign)[TABLE].scene], sources())
    *above, kept = await _standing(batch, page, from_the_top)
    if kept.author == member_id or page.readers == Readers((member_id,), gms=False):
        return await _erase_some(batch, draft, page, only_earlier=False)
    if above:
        # What stands again may be from before its readers could read it.
        if page.readers.gms and any(_text(it).earlier_for != page.readers for it in above):
            draft.put(replace(page, readers=Readers()))
        card = replace(_text(kept), title=page.title, earlier_for=Readers())
        draft.events.append(Posted(replace(kept, id=draft.sources.stamped_id(), card=card)))
    gone = await _standing(batch, page, theirs)
    draft.events += [Removed(post.id, by_author=True) for post in gone]
    await writing.keep(batch, draft)
    return bool(gone)


def _text(post: Post) -> PageText:
    assert isinstance(post.card, PageText)
    return post.card


async def _standing(
    batch: Batch, page: Page, pick: Callable[[Iterator[Post]], list[Post]]
) -> list[Post]:
    """What is picked from its versions that are not erased, newest first."""
    changes = [it for each in batch.run for it in each.logged.changes]
    waiting = {it.post.id: it.post for it in changes if it.post.scene == page.shelf}
    new = [waiting[it.post.id] for it in reversed(changes) if it.fresh and it.post.id in waiting]

    def every(connection: Connection) -> Iterator[Post]:
        yield from new
        yield from (waiting.get(it.id, it) for it in pages.stored(connection, batch.table_id, page))

    return await batch.database.read(
        lambda connection: pick(it for it in every(connection) if not it.removed)
    )
