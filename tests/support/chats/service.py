"""What the stand-ins for Discord and Telegram share. People are numbers, and so are chats."""

import asyncio
import time
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from aiohttp import web

BOT, GROUP = 900, -500
PATIENCE = 60


@dataclass
class Message:
    id: int
    chat: int  # a private one has its user's number
    author: int
    text: str
    keys: dict = field(default_factory=dict)  # each button's data, by its label
    picture: bytes | None = None
    reply_to: int | None = None
    edited: int = 0
    is_old: bool = False
    sent: dict = field(default_factory=dict)  # what the bot asked for


async def until(condition):
    deadline = time.monotonic() + PATIENCE
    while True:
        result = condition()
        if result := (await result if asyncio.iscoroutine(result) else result):
            return result
        assert time.monotonic() < deadline, "it never happened"
        await asyncio.sleep(0.02)


class Service:
    def __init__(self):
        self.messages = {}
        self.faults = []  # what the real service would have refused, or punished
        self.answers = []  # for one person alone, in place: ephemeral replies and alerts
        self.closed_to = set()  # the chats where the bot may not write
        self.may_delete = True
        self.can_read = True
        self.hold_off = 0  # seconds: the next message is answered with a 429
        self.throttled = 0
        self.stall = None  # messages are taken, and their answers wait for this event
        self._held_until = {}
        self._calls = {}
        self._last_id = 10**17

    def new_id(self):
        self._last_id += 1
        return self._last_id

    @asynccontextmanager
    async def running(self):
        app = web.Application(client_max_size=10 * 2**20)
        app.add_routes(self.routes())
        runner = web.AppRunner(
            app, access_log=None, shutdown_timeout=0.1, handler_cancellation=True
        )
        await runner.setup()
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        self.url = f"http://127.0.0.1:{runner.addresses[0][1]}"
        try:
            yield self
        finally:
            await runner.cleanup()

    def add(self, chat, author, text, **details):
        id = self.new_id()
        self.messages[id] = Message(id, chat, author, text, **details)
        return self.messages[id]

    def from_bot(self, chat=GROUP):
        return [it for it in self.messages.values() if it.chat == chat and it.author == BOT]

    def text_in(self, chat=GROUP):
        """What the bot has there, as people read it."""
        return "\n".join(self.readable(it.text) for it in self.from_bot(chat))

    def readable(self, text):
        return text

    async def shows(self, words, chat=GROUP):
        def found():
            return [it for it in self.from_bot(chat) if words in self.readable(it.text)]

        return (await until(found))[-1]

    async def tells(self, user, words):
        """In private, by whichever means."""

        def found():
            own = [*self.from_bot(user), *(it for to, it in self.answers if to == user)]
            return [it for it in own if words in self.readable(it.text)]

        return (await until(found))[-1]

    def seconds_to_wait(self, chat, limits):
        """Nothing, if the chat takes a message now."""
        now, calls = time.monotonic(), self._calls.setdefault(chat, [])
        if now < self._held_until.get(chat, 0):
            self.faults.append("it did not wait as it was told to")
        ends = [calls[-count] + seconds for count, seconds in limits if len(calls) >= count]
        wait, self.hold_off = max([self.hold_off, *(end - now for end in ends)]), 0
        if wait > 0:
            self.throttled += 1
            self._held_until[chat] = now + wait
        else:
            calls.append(now)
        return wait

    def check(self, rules):
        broken = [name for name, holds in rules.items() if not holds]
        self.faults += broken
        return not broken


def length(text):
    return len(text.encode("utf-16-le")) // 2
