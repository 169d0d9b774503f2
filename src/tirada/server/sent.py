"""A line that has been sent to a table, and what its sender is told."""

import asyncio

import msgspec

from tirada.table.engine import Line
from tirada.table.layout import Blocks
from tirada.table.posts import Post


class Answer(msgspec.Struct, frozen=True):
    reply: Blocks = ()  # for the sender alone
    go_to: str | None = None  # the scene that the sender should see next
    posts: tuple[Post, ...] = ()  # those that the line made or changed, as its sender sees them


class Sent(msgspec.Struct, frozen=True):
    command_id: str
    line: Line
    answer: asyncio.Future[Answer]  # cancelled if the sender hangs up

    def settle(self, outcome: Answer | Exception) -> None:
        if self.answer.done():
            return
        if isinstance(outcome, Exception):
            self.answer.set_exception(outcome)
        else:
            self.answer.set_result(outcome)
