"""The gate for the notebook: the pages that a reader knows of, by name, and their versions."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property, lru_cache
from itertools import islice

from msgspec.structs import replace

from tirada.language import fold
from tirada.table.model.pages import Page, PageText, Readers
from tirada.table.model.posts import Post
from tirada.table.model.records import Member
from tirada.table.model.state import State
from tirada.table.syntax.words import LONGEST_NAME

MOST_LINKS = 2_000
"""Of one text. Later mentions stay plain."""

_MENTION = re.compile(r"(?<![\w@])@(?=\S)")
_NAME_ENDS = re.compile(r"(?<=\S)(?![^\W_])")

# A change to one page leaves all the other names as they were.
_folded = lru_cache(maxsize=65_536)(fold)


class Notebook:
    """Not even a GM knows of a page that is its author's alone."""

    def __init__(self, pages: Mapping[str, Page]) -> None:
        self.pages = pages

    @cached_property
    def _by_name(self) -> dict[str, list[Page]]:
        found: dict[str, list[Page]] = {}
        for page in self.pages.values():
            for name in page.names:
                found.setdefault(_folded(name), []).append(page)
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

    def mentions(self, text: str) -> Iterator[tuple[int, int, Page]]:
        """Where each `@Name` starts and ends. The longest known name wins."""
        end = 0
        for sign in islice(_MENTION.finditer(text), MOST_LINKS) if self.pages else ():
            line = text[sign.end() : sign.end() + LONGEST_NAME + 1].partition("\n")[0]
            lengths = [it.start() for it in _NAME_ENDS.finditer(line) if it.start() <= LONGEST_NAME]
            for length in reversed(lengths) if sign.start() >= end else ():
                if pages := self.named(line[:length]):
                    end = sign.end() + length
                    yield sign.start(), end, pages[0]
                    break


def notebook_for(state: State, reader: Member, borrowed: bool = False) -> Notebook:
    """A view that a GM has borrowed lacks the pages that its reader keeps to themselves."""
    everything, key = state.all(Page), f"notebook {reader.id} {reader.role} {borrowed}"
    last: tuple[object, Notebook] | None = state.memo.get(key)
    if last is None or last[0] is not everything:
        known = (it for it in everything.values() if it.readers.admit(reader))
        pages = {it.id: it for it in known if it.readers.gms or not borrowed}
        last = state.memo[key] = everything, Notebook(pages)
    return last[1]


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
