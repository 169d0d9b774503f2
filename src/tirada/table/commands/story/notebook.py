"""Starting a page from the table, sharing one, and pinning or clipping posts."""

from tirada.language import Refusal, nearest, phrase
from tirada.table.commands.arguments import named_post
from tirada.table.drafting.command import Access, command
from tirada.table.drafting.draft import Draft
from tirada.table.model.layout import Text
from tirada.table.model.pages import Page
from tirada.table.model.posts import Post
from tirada.table.model.records import Member
from tirada.table.notebook import editing, sharing
from tirada.table.notebook.clips import MOST_CLIPS, Clip
from tirada.table.notebook.sharing import Circle
from tirada.table.secrecy.pages import notebook_for
from tirada.table.syntax.words import AND, Vocabulary, Words, quoted

_CIRCLES: dict[Circle, str] = {
    "everyone": "todos|todas|mesa|everyone|all",
    "gm": "máster|gm|dj",
    "author": "yo|me",
}
_UNDO = "quitar|no|remove"


@command("page", "página", "page", Access.FREE, undoable=False, verbatim=True, alone=True)
def new_page(draft: Draft, words: Words) -> None:
    """`TITLE[: TEXT]`."""
    title = Words(words.text.partition("\n")[0])
    name = title.until(":")
    title.take(":")
    page = editing.create(draft, editing.Edit(name, words.rest()[title.position :]))
    _say_who_reads(draft, page)


@command("share", "compartir", "share", Access.FREE, undoable=False, alone=True)
def share(draft: Draft, words: Words) -> None:
    """`TITLE[: todos | máster | yo | NAMES]`."""
    name = words.until(":")
    if (page := _page(draft, name)) is None:
        raise _unknown(draft, name)
    sharing.require_manager(draft.member, page)
    chosen: Circle | None = "everyone"
    if words.take(":"):
        chosen = next((key for key, names in _CIRCLES.items() if words.take_all(names)), None)
    readers = sharing.readers_of(
        chosen or "some", () if chosen else _members(draft, words), draft.member
    )
    _say_who_reads(draft, sharing.share(draft, page, readers))


def _members(draft: Draft, words: Words) -> list[Member]:
    """A member's name comes before a character's, which any player may choose."""
    members = draft.all(Member)
    played = ((it.name, who) for it in draft.characters() if (who := members.get(it.owner or "")))
    names = Vocabulary((*((it.name, it) for it in members.values()), *played))
    found: list[Member] = []
    while not found or words.take(AND):
        words.take("@")
        found.append(words.choose_in_list(names, "member"))
    return found


def _say_who_reads(draft: Draft, page: Page) -> None:
    readers = sharing.in_words(page, draft.member, draft.all(Member))
    draft.reply.append(Text(phrase("notebook.is_for", title=page.title, readers=readers)))


def _page(draft: Draft, name: str) -> Page | None:
    """By one of its names, or as `page:ID`."""
    notebook = notebook_for(draft.state, draft.member)
    if page := notebook.pages.get(name.removeprefix("page:")):
        return page
    found = notebook.named(name.lstrip("@"))
    if found[1:]:
        raise Refusal("notebook.ambiguous", title=name)
    return found[0] if found else None


def _unknown(draft: Draft, name: str) -> Refusal:
    known = notebook_for(draft.state, draft.member).names_like(name[:2], 200)
    near = (quoted(each) if ":" in each else each for each in nearest(name, known))
    return Refusal("notebook.unknown", title=name[:60]).offering(name, *near)


@command("pin", "fijar", "pin", Access.FREE, undoable=False)
def pin(draft: Draft, words: Words) -> None:
    post, rest = named_post(draft, words)
    is_undone = (more := Words(rest)).take(_UNDO)
    more.finish()
    _clip(draft, post, None, is_undone)
    draft.reply.append(Text(phrase("notebook.unpinned" if is_undone else "notebook.pinned")))


@command("clip", "recortar", "clip", Access.FREE, undoable=False, alone=True)
def clip(draft: Draft, words: Words) -> None:
    """`#ID TITLE[: quitar]`. A new title starts a page."""
    post, rest = named_post(draft, words)
    name = (more := Words(rest)).until(":")
    is_undone = more.take(":") and more.take(_UNDO)
    more.finish()
    if page := _page(draft, name):
        if not sharing.may_write(draft.member, page):
            raise Refusal("notebook.locked")
    elif is_undone:
        raise _unknown(draft, name)
    else:
        _say_who_reads(draft, page := editing.create(draft, editing.Edit(name)))
    _clip(draft, post, page.id, is_undone)
    key = "notebook.unclipped" if is_undone else "notebook.clipped"
    draft.reply.append(Text(phrase(key, title=page.title)))


def _clip(draft: Draft, post: Post, page: str | None, is_undone: bool) -> None:
    clips, member = draft.all(Clip).values(), draft.member
    old = next((each for each in clips if (each.post, each.page) == (post.id, page)), None)
    if old and is_undone:
        if not (page or member.is_gm or old.by == member.id):
            raise Refusal("notebook.not_your_pin")
        draft.drop(Clip, old.id)
    elif not (old or is_undone):
        if sum(each.by == member.id for each in clips) >= MOST_CLIPS:
            raise Refusal("notebook.too_many_clips", limit=MOST_CLIPS)
        draft.put(Clip(draft.sources.new_id(), member.id, post.id, post.scene, post.audience, page))


COMMANDS = (new_page, share, pin, clip)
