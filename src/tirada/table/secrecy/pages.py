"""The gate for the notebook: the pages that a reader knows of, by name, and their versions."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property, lru_cache
from itertools import chain, islice
from typing import NamedTuple, Self

from msgspec.structs import replace

from tirada.language import fold
from tirada.table.model.pages import FormerTitle, Page, PageText, Readers
from tirada.table.model.posts import Post
from tirada.table.model.records import Member, Role
from tirada.table.model.state import State
from tirada.table.syntax.words import LONGEST_NAME

MOST_LINKS = 2_000
"""Of one text. Later mentions stay plain."""

_MENTION = re.compile(r"(?<![\w@])@(?=\S)")
_NAME_ENDS = re.compile(r"(?<=\S)(?![^\W_])")

# A change to one page leaves all the other names as they were.
_folded = lru_cache(maxsize=65_536)(fold)


class Origin(NamedTuple):
    """Who wrote a text, and when. A page's has no time, as it is rewritten."""

    writer: str | None = None
    at: int | None = None

    @classmethod
    def of(cls, text: Post | Page) -> Self:
        return cls(text.author, text.at if isinstance(text, Post) else None)


UNSAVED = Origin()
_NOBODY = Member("", "", Role.SPECTATOR)


class Notebook:
    """Not even a GM knows of a page that is its author's alone."""

    def __init__(
        self,
        pages: Mapping[str, Page],
        reader: Member = _NOBODY,
        members: Mapping[str, Member] | None = None,
    ) -> None:
        self.pages = pages
        self._reader = reader
        self._members = members or {}

    @cached_property
    def _by_name(self) -> dict[str, list[Page]]:
        found: dict[str, list[Page]] = {}
        for page in self.pages.values():
            for name in page.names:
                found.setdefault(_folded(name), []).append(page)
        return found

    @cached_property
    def _by_former_title(self) -> dict[str, list[tuple[FormerTitle, Page]]]:
        """In the order in which they gave it up."""
        found: dict[str, list[tuple[FormerTitle, Page]]] = {}
        every = ((former, page) for page in self.pages.values() for former in page.former)
        for former, page in sorted(every, key=lambda it: it[0].until):
            found.setdefault(_folded(former.title), []).append((former, page))
        return found

    @cached_property
    def in_order(self) -> list[Page]:
        return sorted(self.pages.values(), key=lambda page: _folded(page.title))

    def named(self, name: str) -> list[Page]:
        """Oldest first. A name is free for whoever knows of no page by it, so there may be two."""
        return self._by_name.get(fold(name), [])

    def names_like(self, typed: str, most: int) -> list[str]:
        """Those that start so, and then those with a later word that does."""
        start = fold(typed)
        keys = sorted(key for key in self._by_name if key.startswith(start))[:most]
        keys += islice((key for key in self._by_name if f" {start}" in key), most)
        return [
            next(name for name in self._by_name[key][0].names if _folded(name) == key)
            for key in islice(dict.fromkeys(keys), most)
        ]

    def mentions(self, text: str, origin: Origin = UNSAVED) -> Iterator[tuple[int, int, Page]]:
        """Where each `@Name` starts and ends. The longest known name wins."""
        end = 0
        for sign in islice(_MENTION.finditer(text), MOST_LINKS) if self.pages else ():
            line = text[sign.end() : sign.end() + LONGEST_NAME + 1].partition("\n")[0]
            lengths = [it.start() for it in _NAME_ENDS.finditer(line) if it.start() <= LONGEST_NAME]
            for length in reversed(lengths) if sign.start() >= end else ():
                if page := self._meant(fold(line[:length]), origin):
                    end = sign.end() + length
                    yield sign.start(), end, page
                    break

    def _meant(self, name: str, origin: Origin) -> Page | None:
        """The page that had that name then, or else the one that has it, or else the last that did.

        A former title links only if the reader or the writer knew it, so guessing tells nothing.
        """
        writer = self._members.get(origin.writer or "", self._reader)
        renamed = [
            (former.until, page)
            for former, page in self._by_former_title.get(name, ())
            if former.known_to.admit(self._reader) or former.known_to.admit(writer)
        ]
        then = (page for until, page in renamed if origin.at is not None and origin.at <= until)
        return next(chain(then, self._by_name.get(name, ()), (it for _, it in renamed[-1:])), None)


def notebook_for(state: State, reader: Member, borrowed: bool = False) -> Notebook:
    """A view that a GM has borrowed lacks the pages that its reader keeps to themselves."""
    everything, key = state.all(Page), f"notebook {reader.id} {reader.role} {borrowed}"
    members = state.all(Member)
    last: tuple[object, object, Notebook] | None = state.memo.get(key)
    if last is None or last[0] is not everything or last[1] is not members:
        known = (it for it in everything.values() if it.readers.admit(reader))
        pages = {it.id: it for it in known if it.readers.gms or not borrowed}
        last = state.memo[key] = everything, members, Notebook(pages, reader, members)
    return last[2]


def versions_for(
    reader: Member, newest_first: Iterable[Post], borrowed: bool = False
) -> Iterator[Post]:
    """Of a page that they know of: its latest version, and those before while they could read it.

    A change to a GM's passage is no version for anyone else, so each is given by its first post.
    """
    held: Post | None = None
    later: PageText | None = None
    for place, post in enumerate(newest_first):
        card = post.card
        if not isinstance(card, PageText):  # erased, and with it who could read the one before
            later = None
            continue
        readers = Readers((post.author or "",), gms=False) if card.private else Readers()
        readers = later.earlier_for if later else readers
        if place and not (readers.admit(reader) and (readers.gms or not borrowed)):
            break
        later, seen = card, replace(post, card=card.shown_to(reader))
        if held and held.card != seen.card:
            yield held
        held = seen
    if held:
        yield held
