"""The entries that rid a table of a member whose account has been deleted."""

from collections.abc import Iterable

from tirada.table.drafting.draft import Sources
from tirada.table.engine import dispatch
from tirada.table.model.events import FORMAT, Anonymised, Dropped, Entry, Event, Removed
from tirada.table.model.pictures import holders
from tirada.table.model.posts import Picture, Post, Prose
from tirada.table.model.state import State, key_of
from tirada.table.secrecy import gate


def remove_words(posts: Iterable[Post], sources: Sources) -> Entry | None:
    """Rolls stay, as they do for anyone."""
    written = (post for post in posts if isinstance(post.card, Prose | Picture))
    events = tuple(Removed(post.id, by_author=True) for post in written)
    return _entry(events, sources) if events else None


def anonymise(state: State, who: Anonymised, sources: Sources) -> Entry:
    theirs = (each for each in holders(state) if each.picture in who.pictures)
    return _entry((*(Dropped(key_of(each)) for each in theirs), who), sources)


def character_name(state: State, member_id: str) -> str | None:
    """Of the first character of theirs that the whole table knows."""
    known = dispatch.view_of(state, gate.ANYONE).characters()
    return next((each.name for each in known if each.owner == member_id and not each.vehicle), None)


def _entry(events: tuple[Event, ...], sources: Sources) -> Entry:
    return Entry(FORMAT, sources.stamped_id(), sources.now, events)
