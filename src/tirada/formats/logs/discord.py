"""DiscordChatExporter's JSON: one channel, as its `JsonMessageWriter` writes it."""

from collections.abc import Iterator
from datetime import datetime

from msgspec import Struct

from tirada.formats.logs import clocks
from tirada.formats.logs.messages import (
    Chat,
    Found,
    Message,
    Skipped,
    Unreadable,
    attachment,
    lines,
)
from tirada.formats.logs.source import Source, shaped

# A kind that the exporter has no name for comes as its number, as a slash command's answer does.
_NOTICES = {
    *("RecipientAdd", "RecipientRemove", "Call", "ChannelNameChange", "ChannelIconChange"),
    *("ChannelPinnedMessage", "GuildMemberJoin", "ThreadCreated"),
}
_SAID = {"Default", "Reply"}


class _Channel(Struct):
    id: str | int = ""
    name: str = ""
    type: str = ""


class _User(Struct, rename="camel"):
    name: str
    id: str | int = ""
    nickname: str | None = None
    is_bot: bool = False


class _File(Struct, rename="camel"):
    file_name: str = ""


class _Named(Struct):
    name: str | None = None
    value: str | None = None


class _Footer(Struct):
    text: str | None = None


class _Embed(Struct):
    title: str | None = None
    url: str | None = None
    description: str | None = None
    author: _Named | None = None
    fields: list[_Named] = []
    footer: _Footer | None = None


class _Contents(Struct, kw_only=True):
    content: str | None = None
    attachments: list[_File] = []
    embeds: list[_Embed] = []
    stickers: list[_Named] = []


class _Interaction(Struct):
    name: str
    user: _User


class _Message(_Contents, rename="camel"):
    timestamp: datetime
    author: _User
    id: str | int = ""
    type: str | int = ""
    forwarded_message: _Contents | None = None
    interaction: _Interaction | None = None


def read(source: Source) -> Found:
    channel = shaped(next(source.items("channel"), {}), _Channel)
    if isinstance(channel, _Channel):
        is_private = "Direct" in channel.type or "Private" in channel.type
        yield Chat(str(channel.id), channel.name, is_private)
    for each in source.items("messages.item"):
        found = shaped(each, _Message)
        yield found if isinstance(found, Unreadable) else _message(found)


def _message(it: _Message) -> Message | Skipped | Unreadable:
    if it.type in _NOTICES:
        return Skipped()
    asked = f"{_name(it.interaction.user)}: /{it.interaction.name}" if it.interaction else ""
    text = lines(asked, *_parts(it), *_parts(it.forwarded_message or _Contents()))
    if not text and it.type in _SAID:  # a poll, say, or a bot's buttons
        return Unreadable(f"{it.timestamp:%Y-%m-%d %H:%M} {_name(it.author)}: …")
    # One webhook speaks for many people's characters.
    person = "" if it.author.is_bot else str(it.author.id)
    return Message(clocks.of(it.timestamp), _name(it.author), text, str(it.id), person)


def _name(user: _User) -> str:
    return user.nickname or user.name


def _parts(it: _Contents) -> Iterator[str | None]:
    yield it.content
    for embed in it.embeds:  # where dice bots answer
        if not (embed.url and embed.url in (it.content or "")):  # a link's preview
            yield from (embed.author.name if embed.author else None, embed.title, embed.description)
            yield from (": ".join(filter(None, (f.name, f.value))) for f in embed.fields)
            yield embed.footer.text if embed.footer else None
    yield from (attachment(each.file_name) for each in it.attachments)
    yield from (attachment(each.name or "") for each in it.stickers)
