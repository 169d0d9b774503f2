"""Calling Discord, and hearing its gateway's events in order."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from io import BytesIO

import aiohttp
import discord

from tirada.bridges.common.pieces import Piece
from tirada.bridges.common.service import (
    PRIVATE,
    Attachment,
    Identity,
    Listener,
    Origin,
    Unusable,
    Written,
    private,
    read_at_most,
)
from tirada.bridges.discord import interactions, markup
from tirada.bridges.discord.calls import calling
from tirada.language import phrase
from tirada.server.common.sources import new_id
from tirada.server.outside.delivery import TryLater, Undelivered
from tirada.server.tables import pictures

PICTURE_HOSTS = ("https://cdn.discordapp.com/", "https://media.discordapp.net/")
_LOOKED_BACK_AT = 100  # messages, for edits made while the bot was away
_FETCH_SECONDS = 30
_PEOPLES = discord.MessageType.default, discord.MessageType.reply

# It logs the addresses that it calls, and an interaction's holds a token.
logging.getLogger("discord").setLevel(logging.CRITICAL)


class _Client(discord.Client):
    """The library gives each event a task of its own, so they are put in line here."""

    listener: Listener

    def __init__(self) -> None:
        intents = discord.Intents(guilds=True, messages=True, message_content=True)
        nobody = discord.AllowedMentions.none()
        super().__init__(intents=intents, allowed_mentions=nobody, max_messages=None)
        self.jobs: asyncio.Queue[Callable[[], Awaitable[None]]] = asyncio.Queue()

    async def on_connect(self) -> None:
        """At each new session, and before any of its messages can move a cursor."""
        self.jobs.put_nowait(self._catch_up)

    async def on_message(self, message: discord.Message) -> None:
        self.jobs.put_nowait(partial(self._written, message))

    async def on_raw_message_edit(self, event: discord.RawMessageUpdateEvent) -> None:
        self.jobs.put_nowait(partial(self._edited, event.message, is_news=True))

    async def on_raw_message_delete(self, event: discord.RawMessageDeleteEvent) -> None:
        self.jobs.put_nowait(
            partial(self.listener.deleted, str(event.channel_id), event.message_id)
        )

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        await interactions.press(interaction, self.listener)

    async def chat(self, chat: str) -> discord.PartialMessageable:
        if chat.startswith(PRIVATE):
            chat = str((await self.create_dm(discord.Object(chat.removeprefix(PRIVATE)))).id)
        return self.get_partial_messageable(int(chat))

    async def _catch_up(self) -> None:
        assert self.user
        await self.listener.ready(Identity(self.user.name, str(self.application_id)))
        for chat, heard in (await self.listener.cursors()).items():
            try:
                with calling():
                    await self._read_since(chat, heard)
            except TryLater:
                raise
            except Undelivered:  # it may not read that one
                continue

    async def _read_since(self, chat: str, heard: int) -> None:
        channel = await self.chat(chat)
        if not chat.startswith(PRIVATE):
            before = discord.Object(heard + 1)
            async for message in channel.history(limit=_LOOKED_BACK_AT, before=before):
                await self._edited(message, is_news=False, chat=chat)
        async for message in channel.history(limit=None, after=discord.Object(heard)):
            await self._written(message, chat)

    async def _written(self, message: discord.Message, chat: str = "") -> None:
        if written := _as_written(message, chat):
            await self.listener.written(written)

    async def _edited(self, message: discord.Message, is_news: bool, chat: str = "") -> None:
        """A link's preview also changes a message, and leaves no time of editing."""
        if message.edited_at and (written := _as_written(message, chat)):
            await self.listener.edited(written, int(message.edited_at.timestamp() * 1000), is_news)


def _as_written(message: discord.Message, chat: str) -> Written | None:
    images = [it for it in message.attachments if (it.content_type or "").startswith("image/")]
    if message.author.bot or message.type not in _PEOPLES or not (message.content or images):
        return None
    user, channel = str(message.author.id), message.channel
    is_private = isinstance(channel, discord.DMChannel)
    chat = chat or (private(user) if is_private else str(channel.id))
    origin = Origin(chat, user, message.id, title=getattr(channel, "name", None) or "")
    files = tuple(Attachment(it.filename, it.size, partial(_fetch, it.url)) for it in images)
    # The library writes mentions as names, and breaks `@everyone` with a space of no width.
    text = message.clean_content.replace("@\u200b", "@")
    return Written(origin, text, files, message.reference.message_id if message.reference else None)


async def _fetch(address: str) -> bytes:
    if not address.startswith(PICTURE_HOSTS):
        raise Undelivered(phrase("bridge.foreign_picture"))
    with calling():
        async with (
            aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(_FETCH_SECONDS)) as session,
            session.get(address, allow_redirects=False) as response,
        ):
            if response.status != 200:
                raise Undelivered(phrase("notices.cause.status", status=response.status))
            return await read_at_most(response.content.iter_any(), pictures.MOST_BYTES)


class ServiceBot:
    size = markup.SIZE
    ids_span_chats = True

    def __init__(self, token: str) -> None:
        self._token = token
        self._client = _Client()

    async def open(self) -> None:
        with calling():
            try:
                await self._client.login(self._token)
            except discord.LoginFailure:
                raise Unusable("bad_token") from None

    async def close(self) -> None:
        await self._client.close()

    async def listen(self, listener: Listener) -> None:
        self._client.listener = listener
        with suppress(Undelivered), calling():  # commands can be typed all the same
            await interactions.command_tree(self._client, listener).sync()
        tasks = [asyncio.create_task(each) for each in (self._connect(), self._work())]
        try:
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            done.pop().result()
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

    async def rest(self, chat: str) -> None:
        """Discord announces its rates, and the library waits for them as it sends."""

    async def send(self, chat: str, piece: Piece, once: str = "") -> int:
        content, view = markup.content_of(piece), markup.view_of(piece)
        files = [discord.File(BytesIO(piece.picture), "picture.webp")] if piece.picture else []
        with calling():
            channel = await self._client.chat(chat)
            sent = await channel.send(content, view=view, files=files, nonce=once or new_id())
            if sent.content != content:  # it was sent before a crash, with fewer posts joined
                await sent.edit(content=content, view=view)
        return sent.id

    async def edit(self, chat: str, message: int, piece: Piece) -> None:
        with calling(), suppress(discord.NotFound):
            copy = (await self._client.chat(chat)).get_partial_message(message)
            await copy.edit(content=markup.content_of(piece), view=markup.view_of(piece))

    async def delete(self, chat: str, message: int) -> bool:
        try:
            with calling(), suppress(discord.NotFound):
                await (await self._client.chat(chat)).get_partial_message(message).delete()
        except TryLater:
            raise
        except Undelivered:
            return False
        return True

    async def _connect(self) -> None:
        try:
            await self._client.connect()
        except discord.PrivilegedIntentsRequired:
            raise Unusable("no_intent") from None

    async def _work(self) -> None:
        while True:
            job = await self._client.jobs.get()
            await job()
