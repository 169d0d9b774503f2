"""Who reads a page, who may change it, and telling its new readers."""

from collections.abc import Iterable, Mapping
from typing import Literal

from msgspec.structs import replace

from tirada.language import Phrase, Refusal, phrase
from tirada.table.drafting.draft import Draft
from tirada.table.model.pages import Page, PageShared, Readers
from tirada.table.model.posts import Audience
from tirada.table.model.records import TABLE, Campaign, Member, Role, Scene
from tirada.table.secrecy import audiences

Circle = Literal["gm", "some", "everyone", "author"]
"""The kinds of audience that a member chooses from."""


def may_manage(member: Member, page: Page) -> bool:
    """Its names, its readers, and removing it."""
    return member.is_gm or (member.id == page.author and member.role is Role.PLAYER)


def may_write(member: Member, page: Page) -> bool:
    return may_manage(member, page) or (member.role is Role.PLAYER and not page.locked)


def require_manager(member: Member, page: Page) -> None:
    if not may_manage(member, page):
        raise Refusal("notebook.not_yours")


def usual_readers(author: Member) -> Readers:
    return Readers() if author.is_gm else Readers((author.id,), gms=False)


def readers_of(circle: Circle, members: Iterable[Member], chooser: Member) -> Readers:
    """A player never shuts themselves out."""
    if circle == "everyone":
        return Readers(everyone=True)
    if circle == "author":
        return Readers((chooser.id,), gms=False)
    chosen = list(members) if circle == "some" else []
    if circle == "some" and not chosen:
        raise Refusal("notebook.nobody_chosen")
    return Readers(tuple(sorted({each.id for each in (*chosen, chooser) if not each.is_gm})))


def circle_of(page: Page, viewer: Member) -> Circle:
    if page.readers.everyone:
        return "everyone"
    if not page.readers.gms:
        return "author"
    return "some" if set(page.readers.members) - {viewer.id} else "gm"


def in_words(page: Page, viewer: Member, members: Mapping[str, Member]) -> Phrase:
    circle = circle_of(page, viewer)
    names = tuple(members[id].name for id in page.readers.members if id in members)
    if page.readers.gms and names:
        return phrase("notebook.read_by.some", names=names)
    return phrase(f"notebook.read_by.{'gm' if circle == 'some' else circle}")


def share(draft: Draft, page: Page, readers: Readers) -> Page:
    if not readers.gms and readers != page.readers and draft.member.id != page.author:
        raise Refusal("notebook.not_its_author")
    shared = draft.put(replace(page, readers=readers))
    members = [it for it in draft.all(Member).values() if readers.admit(it)]
    told = [it for it in members if not page.readers.admit(it) or it.id == draft.member.id]
    if told[1:] or (readers.everyone and not page.readers.everyone):
        _tell(draft, shared, None if readers.everyone else told)
    return shared


def _tell(draft: Draft, page: Page, readers: list[Member] | None) -> None:
    """In this scene, unless it is over or one of them would miss it there."""
    here = draft.scene
    sees = (audiences.sees_scene(draft.state, each, here) for each in readers or ())
    if here.closed or (here.hidden and not (readers and all(sees))):
        draft.scene = draft.need(Scene, draft.need(Campaign, TABLE).scene)
    audience = readers and Audience(tuple(each.id for each in readers if not each.is_gm))
    draft.post(PageShared(page.id, page.title, page.kind), audience=audience or None)
    draft.scene = here
