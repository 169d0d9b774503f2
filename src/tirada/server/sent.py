"""A line that has been sent to a table, and what its sender is told."""

import asyncio
from collections.abc import Callable

import msgspec

from tirada.language import Refusal
from tirada.server.refusals import fault_at
from tirada.table.engine import Line
from tirada.table.layout import Blocks
from tirada.table.posts import Post


class Answer(msgspec.Struct, frozen=True):
    reply: Blocks = ()  # for the sender alone
    go_to: str | None = None  # the scene that the sender should see next
    posts: tuple[Post, ...] = ()  # those that the line made or changed, as its sender sees them


class Sent(msgspec.Struct, frozen=True):
    table_id: str
    command_id: str
    line: Line
    answer: asyncio.Future[Answer]  # cancelled if the sender hangs up
    on_answer: Callable[[Answer], None] | None

    def settle(self, answer: Answer) -> None:
        """It does not raise, since the table is still to be told."""
        if not self.answer.done():
            try:
                if self.on_answer:
                    self.on_answer(answer)
                self.answer.set_result(answer)
            except Exception as error:
                self.fail(error)

    def fail(self, error: Exception) -> None:
        refusal = error if isinstance(error, Refusal) else fault_at(self.table_id, error)
        if not self.answer.done():
            self.answer.set_exception(refusal)
