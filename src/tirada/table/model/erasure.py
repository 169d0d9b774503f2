"""Entries, posts and records as they are once a post's words or a member's name are erased.

Copies of a post travel inside other values, so each function looks through all that it is given.
"""

from collections.abc import Callable, Set
from typing import Any, TypeVar, cast

from msgspec import Struct
from msgspec.structs import replace

from tirada.language import Phrase
from tirada.table.model.events import Anonymised, Revised
from tirada.table.model.pages import Page
from tirada.table.model.posts import Post, Prose, Voice, Who
from tirada.table.model.records import Floor, Member, Prepared
from tirada.table.model.values import Record

T = TypeVar("T")

_BLANK = Prose(Voice.OFF_TOPIC, "")
# The arguments that hold a member's name: in any notice, and in those about members.
_MEMBER_ARGUMENTS = {"by", "gm", "member"}
_OWN_ARGUMENTS = _MEMBER_ARGUMENTS | {"name", "old"}
_ABOUT_MEMBERS = "member.", "message.referred"


def without_words(value: T, post_ids: Set[str]) -> T:
    """For the versions of those posts from before they were removed."""

    def blank(part: Struct) -> Struct:
        if isinstance(part, Post) and part.id in post_ids:
            return replace(part, card=_BLANK)
        if isinstance(part, Revised) and part.post in post_ids:
            return replace(part, card=_BLANK)
        return part

    return cast("T", _throughout(value, blank))


def without_plan(value: T, id: str) -> T:
    def blank(part: Struct) -> Struct:
        is_it = isinstance(part, Prepared) and part.id == id
        return replace(part, text="", refused=None) if is_it else part

    return cast("T", _throughout(value, blank))


def without_titles(value: T, page_ids: Set[str]) -> T:
    def blank(part: Struct) -> Struct:
        is_gone = isinstance(part, Page) and part.id in page_ids
        return replace(part, title="", aliases=(), former=()) if is_gone else part

    return cast("T", _throughout(value, blank))


def without_name(value: T, who: Anonymised) -> T:
    """What people wrote in their posts stays as they wrote it."""

    def renamed(name: Any) -> Any:
        return who.alias if name in who.names else name

    def rename(part: Struct) -> Struct:
        match part:
            case Post():
                author = who.alias if part.author == who.member else part.author_name
                recipients = tuple(map(renamed, part.recipients))
                return replace(part, author_name=author, recipients=recipients)
            case Member() if part.id == who.member:
                return replace(part, name=who.alias)
            case Who() if part.portrait in who.pictures:
                return replace(part, portrait=None)
            case Record() if part.keeper() == who.member:
                return part.without_words()
            case Floor():
                return replace(part, holder=renamed(part.holder))
            case Phrase():
                named = _OWN_ARGUMENTS if part.key.startswith(_ABOUT_MEMBERS) else _MEMBER_ARGUMENTS
                args = {key: renamed(it) if key in named else it for key, it in part.args.items()}
                return Phrase(part.key, args)
            case Anonymised() if part.member == who.member:
                return replace(part, names=())
        return part

    return cast("T", _throughout(value, rename))


def _throughout(value: Any, change: Callable[[Struct], Struct]) -> Any:
    """Change every struct in a value, from the inside out."""
    if isinstance(value, Struct):
        names = value.__struct_fields__
        return change(
            replace(value, **{it: _throughout(getattr(value, it), change) for it in names})
        )
    if type(value) is tuple:
        return tuple(_throughout(each, change) for each in value)
    if isinstance(value, dict):
        return {key: _throughout(each, change) for key, each in value.items()}
    return value
