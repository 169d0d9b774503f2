"""Saving pages. Each edit is merged with the text that stands when its turn comes."""

from collections.abc import Iterable

from sqlalchemy import Connection

from tirada.language import Refusal
from tirada.server.common.refusals import Forbidden, NotFound
from tirada.server.common.sources import sources
from tirada.server.live.batch import Batch
from tirada.server.live.member_session import MemberSession
from tirada.store.posts import pages, pictures
from tirada.store.posts.read_scope import ReadScope
from tirada.table.drafting.draft import Draft
from tirada.table.engine import dispatch
from tirada.table.model.pages import PICTURE, Page, PageText
from tirada.table.model.records import Member, Role, Scene
from tirada.table.notebook import editing
from tirada.table.notebook.editing import Edit
from tirada.table.secrecy.pages import notebook_for

_LETTERS_A_LINE = 10_000


def require_writer(session: MemberSession) -> None:
    if session.member.role is Role.SPECTATOR:
        raise Forbidden("notebook.spectator")


async def create(session: MemberSession, edit: Edit, scene: str | None) -> Page:
    async def decide(batch: Batch) -> Page:
        draft = draft_for(batch, session.member.id, scene)
        page = editing.create(draft, edit)
        await keep(batch, draft)
        return page

    await _admit(session, edit)
    return await session.take(decide)


async def save(session: MemberSession, id: str, edit: Edit, scene: str | None) -> bool:
    """Whether the page now holds two versions of some line."""

    async def decide(batch: Batch) -> bool:
        draft = draft_for(batch, session.member.id, scene)
        page = page_in(draft, id)
        clashed = editing.save(draft, page, await latest(batch, page), edit)
        await keep(batch, draft)
        return clashed

    await _admit(session, edit)
    return await session.take(decide)


async def _admit(session: MemberSession, edit: Edit) -> None:
    """Writing a picture's id must not be a way to see it."""
    require_writer(session)
    text = (edit.text or "")[: 2 * editing.LONGEST_PAGE]
    session.spend(1 + len(text) // _LETTERS_A_LINE)
    ids = {id for _, id in PICTURE.findall(text)}
    if len(ids) > editing.MOST_PICTURES:
        raise Refusal("notebook.too_many_pictures", limit=editing.MOST_PICTURES)
    if ids and not await session.read(_sees_all, ids):
        raise Refusal("upload.not_yours")


def _sees_all(connection: Connection, scope: ReadScope, ids: Iterable[str]) -> bool:
    return all(pictures.shown(connection, scope, id) for id in ids)


def draft_for(batch: Batch, member_id: str, scene: str | None = None) -> Draft:
    if (member := batch.state.get(Member, member_id)) is None:
        raise NotFound("server.no_such_table")
    view = dispatch.view_of(batch.state, member)
    here = view.get(Scene, scene or "") or view.scene
    return Draft(batch.state, member, batch.state.all(Scene)[here.id], sources())


def page_in(draft: Draft, id: str) -> Page:
    if (page := notebook_for(draft.state, draft.member).pages.get(id)) is None:
        raise NotFound("notebook.no_such_page")
    return page


async def keep(batch: Batch, draft: Draft) -> None:
    if entry := draft.entry():
        await batch.add(entry)


async def latest(batch: Batch, page: Page) -> PageText:
    """Passages and all."""
    waiting = [it.post for each in batch.run for it in each.logged.changes if it.fresh]
    post = next((it for it in reversed(waiting) if it.scene == page.shelf), None)
    post = post or await batch.database.read(pages.latest, batch.table_id, page)
    if post is None or not isinstance(post.card, PageText):
        raise NotFound("notebook.no_such_page")
    return post.card
