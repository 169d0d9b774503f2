"""What passes between the shared bridge and one service's library.

A chat is the service's id for a channel or a group, or `private(user)`. Message ids grow.
"""

from collections.abc import AsyncIterable, Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from tirada.bridges.common.pieces import Piece, Size
from tirada.language import Language

PRIVATE = "@"

Respond = Callable[[Sequence[Piece]], Awaitable[None]]
"""Answers one person, unseen by the rest."""


def private(user: str) -> str:
    return PRIVATE + user


class Identity(NamedTuple):
    name: str
    user_id: str
    problem: str = ""  # one that does not stop it


class Unusable(Exception):
    """The bot cannot run until its owner does something."""

    def __init__(self, problem: str, may_pass: bool = False) -> None:
        self.problem = problem
        self.may_pass = may_pass


class Attachment(NamedTuple):
    name: str
    size: int
    fetch: Callable[[], Awaitable[bytes]]


@dataclass(frozen=True, slots=True)
class Origin:
    """Who did something, and where."""

    chat: str
    user: str
    id: int  # of the message, the slash command or the press
    language: Language = Language.ENGLISH  # for one who has no account here
    title: str = ""  # the chat's

    @property
    def is_private(self) -> bool:
        return self.chat.startswith(PRIVATE)


@dataclass(frozen=True, slots=True)
class Written:
    origin: Origin
    text: str
    pictures: tuple[Attachment, ...] = ()
    reply_to: int | None = None


class Listener(Protocol):
    """Messages, edits and deletions are given one at a time and in order, and may be repeated."""

    async def ready(self, identity: Identity) -> None: ...

    async def cursors(self) -> dict[str, int]:
        """The last message that was dealt with, in each chat that matters."""

    async def written(self, message: Written) -> None: ...

    async def edited(self, message: Written, stamp: int, is_news: bool = True) -> None: ...

    async def deleted(self, chat: str, message: int) -> None: ...

    async def moved(self, chat: str, to: str) -> None: ...

    async def commanded(self, origin: Origin, text: str, respond: Respond) -> None: ...

    async def pressed(self, origin: Origin, data: str, respond: Respond) -> None: ...

    async def suggestions(self, origin: Origin, command: str, typed: str) -> list[str]: ...


class Bot(Protocol):
    """Its calls raise `Gone` for a chat that is shut to it, `TryLater`, or else `Undelivered`."""

    size: Size
    ids_span_chats: bool  # the ids of all its chats' messages are in one order

    async def open(self) -> None:
        """Enough to send. This and `listen` may raise `Unusable`."""

    async def close(self) -> None: ...

    async def listen(self, listener: Listener) -> None: ...

    async def rest(self, chat: str) -> None:
        """Until the chat can take another message."""

    async def send(self, chat: str, piece: Piece, once: str = "") -> int:
        """Where the service allows it, a second sending with the same `once` makes no message."""

    async def edit(self, chat: str, message: int, piece: Piece) -> None: ...

    async def delete(self, chat: str, message: int) -> bool:
        """False if it may not."""


async def read_at_most(chunks: AsyncIterable[bytes], most: int) -> bytes:
    """A little over that many bytes if there are more, so that the caller can tell."""
    data = bytearray()
    async for chunk in chunks:
        data += chunk
        if len(data) > most:
            break
    return bytes(data)
