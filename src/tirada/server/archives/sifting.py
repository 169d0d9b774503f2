"""The gate for an archive: a log without what other members keep to themselves."""

from collections.abc import Awaitable, Callable, Iterator

from msgspec.structs import replace

from tirada.store.log.appends import Logged
from tirada.store.posts.read_scope import ReadScope
from tirada.table.model.events import Amendment, Dropped, Entry, Event, Key, Posted, Put
from tirada.table.model.pages import SHELF, Page
from tirada.table.model.pictures import placed_by
from tirada.table.model.posts import Post
from tirada.table.model.state import key_of, tag_of
from tirada.table.notebook.clips import Clip
from tirada.table.secrecy.gate import picture_ids


class Sieve:
    """It is given every entry, in order, and what it returns replays as a log of its own.

    A page that was private enters that log when it is shared, with the text that it had then.
    """

    def __init__(self, start: ReadScope, load: Callable[[str], Awaitable[Post | None]]) -> None:
        self.pictures: set[str] = set()  # those that it has let through
        self._start, self._gm = start, start.reader
        self._load = load
        self._is_past_start = False
        self._private = start.state.all(Page).keys() - start.notebook.pages.keys()
        self._withheld: set[Key] = set()
        self._pages_sent: set[str] = set()
        self._posts_withheld: set[str] = set()
        self._latest: dict[str, str] = {}  # by withheld page: its last version
        self._clips: dict[str, Clip] = {}  # those on withheld pages

    async def sifted(self, logged: Logged) -> Entry | None:
        entry, self._is_past_start = logged.entry, logged.seq > self._start.seq
        shared: list[str] = []
        events = [kept for event in entry.events for kept in self._kept(event, shared)]
        for id in shared:
            latest = self._latest.pop(id, None)
            post = await self._load(latest) if latest else None
            if post and not post.removed:
                self._posts_withheld.remove(post.id)
                events.append(Posted(post))
        sifted = replace(entry, events=tuple(events))
        self.pictures |= placed_by(sifted)
        self.pictures.update(*(picture_ids(it.post) for it in events if isinstance(it, Posted)))
        return sifted if events or not entry.events else None

    def _kept(self, event: Event, shared: list[str]) -> Iterator[Event]:
        match event:
            case Put(record=Page() as page):
                yield from self._page(page, shared)
            case Put(record=Clip() as clip) if self._is_withheld(clip.page):
                self._withheld.add(key_of(clip))
                self._clips[clip.id] = clip
            case Put() if event.record.keeper() not in (None, self._gm.id):
                self._withheld.add(key_of(event.record))
            case Dropped() if event.key in self._withheld and event.key[1] not in self._pages_sent:
                self._clips.pop(event.key[1], None)
            case Posted(post=post) if post.scene.startswith(SHELF):
                yield from self._version(post)
            case _ if not (isinstance(event, Amendment) and event.post in self._posts_withheld):
                yield event

    def _page(self, page: Page, shared: list[str]) -> Iterator[Event]:
        key = key_of(page)
        if page.id in self._private or not page.readers.admit(self._gm):
            self._withheld.add(key)
            if page.id in self._pages_sent and self._is_past_start:  # it may never come back
                self._private.add(page.id)
                self._pages_sent.remove(page.id)
                yield Dropped(key)
            return
        self._pages_sent.add(page.id)
        yield Put(page.known_to(self._gm))
        if key in self._withheld:
            self._withheld.remove(key)
            shared.append(page.id)
            for clip in [each for each in self._clips.values() if each.page == page.id]:
                self._withheld.remove(key_of(clip))
                yield Put(self._clips.pop(clip.id))

    def _version(self, post: Post) -> Iterator[Event]:
        page = post.scene.removeprefix(SHELF)
        if self._is_withheld(page):
            self._posts_withheld.add(post.id)
            self._latest[page] = post.id
        else:
            self._latest.pop(page, None)  # it was rewritten as it was shared
            yield Posted(post)

    def _is_withheld(self, page: str | None) -> bool:
        return (tag_of(Page), page) in self._withheld
