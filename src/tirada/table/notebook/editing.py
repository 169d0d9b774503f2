"""Making a page, saving a new version of it, and removing it."""

import re
from collections.abc import Collection, Sequence

import msgspec
from msgspec.structs import replace

from tirada.language import Refusal, fold
from tirada.language.spelling import normalized
from tirada.table.characters.markers import Marker, pages_named
from tirada.table.drafting.draft import Draft
from tirada.table.model.events import Posted
from tirada.table.model.pages import FormerTitle, Page, PageKind, PageText, Passage, Readers
from tirada.table.model.posts import Post
from tirada.table.model.records import Member, Role
from tirada.table.notebook import merging, sharing
from tirada.table.notebook.clips import Clip
from tirada.table.notebook.passages import Part, parts_of, source_of, text_of
from tirada.table.secrecy.pages import notebook_for
from tirada.table.syntax.words import valid_name

MOST_PAGES = 10_000
LONGEST_PAGE = 200_000
MOST_ALIASES = 5
MOST_PICTURES = 100
MOST_FORMER_TITLES = 20

_MOST_COMPARED = 200
_UNSTORABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff]")


class Edit(msgspec.Struct, frozen=True):
    """What is None stays as it is, whoever has changed it meanwhile."""

    title: str | None = None
    text: str | None = None
    base: str | None = None  # the text that the writer started from. None: whatever stands
    readers: Readers | None = None
    kind: PageKind | None = None
    aliases: Sequence[str] | None = None
    locked: bool | None = None


def create(draft: Draft, edit: Edit) -> Page:
    require_room(draft, 1)
    page = new_page(draft, edit)
    _require_free(draft, page, page.names)
    return sharing.share(draft, page, edit.readers) if edit.readers else page


def require_room(draft: Draft, more: int) -> None:
    """Only the pages that the member knows of count, or a refusal would tell of the others."""
    if draft.member.role is Role.SPECTATOR:
        raise Refusal("notebook.spectator")
    if len(notebook_for(draft.state, draft.member).pages) + more > MOST_PAGES:
        raise Refusal("notebook.full", limit=MOST_PAGES)


def new_page(draft: Draft, edit: Edit, readers: Readers | None = None) -> Page:
    """Under names that the caller knows to be free. Nobody is told of it."""
    author = draft.member
    blank = Page(draft.sources.new_id(), "", author.id, readers or sharing.usual_readers(author))
    page = _described(blank, replace(edit, title=edit.title or ""))
    card = _within_limits(text_of(page.title, typed(author, edit.text or "")))
    draft.put(page)
    add_version(draft, page, card, page.readers)
    return page


def save(draft: Draft, page: Page, current: PageText, edit: Edit) -> bool:
    """Whether someone else had rewritten the same lines, so that the page now has both."""
    member, after = draft.member, _described(page, edit)
    if not sharing.may_write(member, page):
        raise Refusal("notebook.spectator" if member.role is Role.SPECTATOR else "notebook.locked")
    if after != page or edit.readers not in (None, page.readers):
        sharing.require_manager(member, page)
        _require_free(draft, page, set(after.names) - set(page.names))
        _rename_markers(draft, page, after)
        after = draft.put(_with_former_title(page, after, draft.sources.now))
    card, clashed = _merged(member, current, edit)
    if (after.title, card.text, card.passages) != (current.title, current.text, current.passages):
        earlier_for = Readers() if page.readers.gms and _hides(current, card) else page.readers
        add_version(draft, after, replace(card, title=after.title), earlier_for)
    if edit.readers:
        sharing.share(draft, after, edit.readers)
    return clashed


def add_version(draft: Draft, page: Page, card: PageText, earlier_for: Readers) -> None:
    card = replace(card, earlier_for=earlier_for, private=not page.readers.gms)
    author, sources = draft.member, draft.sources
    post = Post(sources.stamped_id(), page.shelf, sources.now, card, author.id, author.name)
    draft.events.append(Posted(post))


def drop(draft: Draft, page: Page) -> None:
    """Its versions are the caller's to remove. A marker that it kept secret stays so."""
    for marker in () if page.readers.everyone else _markers_of(draft, page):
        draft.put(replace(marker, hidden=True))
    for clip in [each for each in draft.all(Clip).values() if each.page == page.id]:
        draft.drop(Clip, clip.id)
    draft.drop(Page, page.id)


def typed(member: Member, source: str) -> list[Part]:
    if len(source) > 2 * LONGEST_PAGE:  # a line break may come as two characters
        raise Refusal("notebook.too_long", length=len(source), limit=LONGEST_PAGE)
    if found := _UNSTORABLE.search(source):
        raise Refusal("message.bad_letter", code=f"U+{ord(found[0]):04X}")
    if ":::" in source and not member.is_gm:
        raise Refusal("notebook.gm_passages")
    return parts_of(re.sub(r"\r\n?", "\n", normalized("NFC", source)))


def _described(page: Page, edit: Edit) -> Page:
    title = page.title if edit.title is None else _name(edit.title)
    given = page.aliases if edit.aliases is None else edit.aliases
    if len(given) > MOST_ALIASES:
        raise Refusal("notebook.too_many_aliases", limit=MOST_ALIASES)
    aliases = {fold(each): _name(each) for each in given if fold(each) not in ("", fold(title))}
    return replace(
        page,
        title=title,
        aliases=tuple(aliases.values()),
        kind=edit.kind or page.kind,
        locked=page.locked if edit.locked is None else edit.locked,
    )


def _with_former_title(old: Page, new: Page, now: int) -> Page:
    if fold(old.title) == fold(new.title):
        return new
    former = (*old.former, FormerTitle(old.title, now, old.readers))
    return replace(new, former=former[-MOST_FORMER_TITLES:])


def _name(name: str) -> str:
    return valid_name(normalized("NFC", name[:1000]).strip().lstrip("@"), forbidden="")


def _require_free(draft: Draft, page: Page, names: Collection[str]) -> None:
    notebook = notebook_for(draft.state, draft.member)
    for name in names:
        if any(other.id != page.id for other in notebook.named(name)):
            raise Refusal("notebook.taken", title=name)


def _merged(member: Member, current: PageText, edit: Edit) -> tuple[PageText, bool]:
    """A player's edit is settled on the open text alone, and the passages keep their places."""
    if edit.text is None:
        return current, False
    standing, mine = current.shown_to(member).parts(), typed(member, edit.text)
    base = standing if edit.base is None else typed(member, edit.base)
    parts, clashed = (mine, False) if base == standing else merging.merged(base, mine, standing)
    card = _within_limits(text_of("", parts))
    if not member.is_gm and current.passages:
        places = merging.moved([it.after for it in current.passages], standing, card.parts())
        kept = (Passage(at, it.text) for at, it in zip(places, current.passages, strict=True))
        card = replace(card, passages=tuple(kept))
    return card, clashed


def _within_limits(card: PageText) -> PageText:
    if (length := len(source_of(card))) > LONGEST_PAGE:
        raise Refusal("notebook.too_long", length=length, limit=LONGEST_PAGE)
    if len(card.pictures()) > MOST_PICTURES:
        raise Refusal("notebook.too_many_pictures", limit=MOST_PICTURES)
    return card


def _hides(old: PageText, new: PageText) -> bool:
    """Whether open text has gone into a passage, which the earlier versions would give away."""
    if set(old.text.split("\n")) <= {"", *new.text.split("\n")}:
        return False
    before, now = (
        {it for each in card.passages for it in each.text.split("\n")} for card in (old, new)
    )
    added = now - before - {""}
    return len(added) > _MOST_COMPARED or any(it in old.text and it not in new.text for it in added)


def _markers_of(draft: Draft, page: Page) -> list[Marker]:
    """Not those that another page has a say in, or a player's could bring a GM's into view."""
    markers = (each for each in draft.all(Marker).values() if each.name)
    return [each for each in markers if pages_named(draft, each.name) == [page]]


def _rename_markers(draft: Draft, old: Page, new: Page) -> None:
    """Or one that the page kept secret would come into view."""
    for marker in _markers_of(draft, old):
        if fold(marker.name) not in map(fold, new.names):
            draft.put(replace(marker, name=new.title))
