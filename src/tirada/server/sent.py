"""A line that has been sent to a table, and what its sender is told."""

import asyncio
from typing import Protocol

import msgspec

from tirada.language import Refusal
from tirada.table.engine import Line
from tirada.table.layout import Blocks
from tirada.table.posts import Post


class Answer(msgspec.Struct, frozen=True):
    reply: Blocks = ()  # for the sender alone
    go_to: str | None = None  # the scene that the sender should see next
    posts: tuple[Post, ...] = ()  # those that the line made or changed, as its sender sees them


class Sender(Protocol):
    """Neither method may raise, since the rest of the table is still to be served."""

    def hear(self, command_id: str, outcome: Answer | Refusal) -> None:
        """Called once for each line, before the table is told of it."""

    def finish(self) -> None:
        """Called once the table has been told."""


class Sent(msgspec.Struct, frozen=True):
    command_id: str
    line: Line
    sender: Sender


class WaitingSender:
    """One who awaits the answer, and may hang up instead."""

    def __init__(self) -> None:
        self.answer: asyncio.Future[Answer] = asyncio.get_running_loop().create_future()

    def hear(self, command_id: str, outcome: Answer | Refusal) -> None:
        if self.answer.done():
            return
        if isinstance(outcome, Refusal):
            self.answer.set_exception(outcome)
        else:
            self.answer.set_result(outcome)

    def finish(self) -> None:
        """Whoever awaits the answer wakes after that anyway."""
