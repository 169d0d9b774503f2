"""Holding what members sent and saw against the log."""

import re
from collections import Counter
from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

from sqlalchemy import select

from tirada.language import Language
from tirada.render.html import post_html
from tirada.store.db.schema import entries
from tirada.table.model import codec
from tirada.table.model.events import Posted, Undone

MARK = re.compile(r"zq\d+z")
"""A line's id, which it also carries in its text, so that whatever came of it can be traced."""

_POST = re.compile(r'<article id="post-(\w+)".*?</article>', re.DOTALL)
_DICE_IN_WORDS = re.compile(r'<p class="unseen">(.*?)</p>')


class Fate(Enum):
    UNANSWERED = "unanswered"
    DONE = "acknowledged"
    REFUSED = "refused"
    FAILED = "given up after a failed write"


@dataclass
class Sent:
    id: str
    text: str
    fate: Fate = Fate.UNANSWERED
    tries: int = 0


class Sighting(NamedTuple):
    mark: str
    post_id: str
    dice: tuple[str, ...]


@dataclass
class Stored:
    """An entry of the log."""

    seq: int
    command_id: str | None
    marks: set[str]
    posts: set[Sighting]


@dataclass
class View:
    """A member's page, as HTML: its posts in order, its regions and the offers under posts."""

    posts: dict[str, str]
    regions: dict[str, str]
    offers: dict[str, str]

    def update(self, frame):
        for post in frame.get("posts", ()):
            if post["fresh"]:
                self.posts.pop(post["id"], None)
            if post["fresh"] or post["id"] in self.posts:
                self.posts[post["id"]] = post["html"].strip()
        self.regions |= frame.get("regions", {})
        offers = self.offers | frame.get("offers", {})
        self.offers = {post: html for post, html in offers.items() if html}

    def differences(self, fresh):
        if list(self.posts.items()) != list(fresh.posts.items()):
            odd = {id for id, _ in self.posts.items() ^ fresh.posts.items()}
            yield f"posts {sorted(odd)[:5]} differ" if odd else "the posts are out of order"
        for name in sorted({name for name, _ in self.regions.items() ^ fresh.regions.items()}):
            yield f"the region {name} differs"
        if self.offers != fresh.offers:
            yield "the offers differ"


def posts_in(html):
    return {post[1]: post[0] for post in _POST.finditer(html)}


def sightings_in(post_id, html):
    dice = tuple(_DICE_IN_WORDS.findall(html))
    return {Sighting(mark, post_id, dice) for mark in MARK.findall(html)}


def read_log(connection, table_id, after):
    found = select(entries).where(entries.c.table_id == table_id, entries.c.seq > after)
    return [_stored(row) for row in connection.execute(found.order_by(entries.c.seq))]


def _stored(row):
    """Only its new posts count, since records and an undo's notice repeat earlier lines' marks."""
    events, marks, posts = codec.decode_entry(row.data).events, set(), set()
    is_undo = any(isinstance(event, Undone) for event in events)
    for event in events:
        if isinstance(event, Posted):
            posts |= sightings_in(event.post.id, post_html(event.post, Language.SPANISH, str))
            marks.update(() if is_undo else MARK.findall(codec.encode(event.post).decode()))
    return Stored(row.seq, row.command and row.command.split()[1], marks, posts)


def breaches(sent, sightings, marks_seen, log):
    """Each way in which one table's log breaks the promise."""
    by_id = Counter(entry.command_id for entry in log)
    by_mark = Counter(mark for entry in log for mark in entry.marks)
    for line in sent:
        times = max(by_id.pop(line.id, 0), by_mark[line.id])
        if line.fate is Fate.UNANSWERED:
            yield f"{line.id} was never answered"
        elif times != (line.fate is Fate.DONE):
            yield f"{line.id} was {line.fate.value}, and is in the log {times} times"
        elif times and MARK.search(line.text) and not by_mark[line.id]:
            yield f"{line.id} is in the log without its text"
    if by_id:
        yield f"{by_id.total()} entries were sent by nobody"
    if log and log[-1].seq - log[0].seq != len(log) - 1:
        yield "the log has a gap"
    for mark in sorted(marks_seen - by_mark.keys()):
        yield f"{mark} was shown, and is not in the log"
    for sighting in sorted(sightings.difference(*(entry.posts for entry in log))):
        yield f"{sighting.mark} was shown as another post, or with other dice, than the log holds"
