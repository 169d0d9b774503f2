"""Telegram Desktop's `result.json`, of one chat or of a whole account."""

import re
from collections.abc import Iterator
from datetime import datetime
from typing import Any

import ijson
from msgspec import Struct, field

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

_CHATS = "chats.list.item", "left_chats.list.item"
_MESSAGES = "messages.item"
_PRIVATE = "personal_chat", "saved_messages", "bot_chat", "replies", "verification_codes"
_MARKS = {"bold": "**", "italic": "*", "strikethrough": "~~", "code": "`"}
_SPECIAL = re.compile(r"[\\`*_~\[\]]")


class _Piece(Struct):
    text: str
    type: str = ""
    href: str = ""


class _Answer(Struct):
    text: str
    voters: int = 0


class _Poll(Struct):
    question: str
    answers: list[_Answer] = []


class _Message(Struct):
    date: datetime
    id: int | str = ""
    type: str = ""
    date_unixtime: int | None = None  # since 2022
    author: str | None = field(name="from", default=None)  # null for a deleted account
    from_id: int | str = ""
    text: str | list[str | _Piece] = ""
    photo: str = ""
    file: str = ""
    file_name: str = ""
    media_type: str = ""
    sticker_emoji: str = ""
    poll: _Poll | None = None


def read(source: Source) -> Found:
    chats = [Chat()]
    latest = None
    for each in ijson.items(_events(source, chats), _MESSAGES):
        # The parser may have run ahead, so each message says which chat it is in.
        chat = chats[each.pop("", 0)] if isinstance(each, dict) else chats[-1]
        if chat is not latest:
            yield (latest := chat)
        found = shaped(each, _Message)
        yield found if isinstance(found, Unreadable) else _message(found)


def _events(source: Source, chats: list[Chat]) -> Iterator[tuple[str, str, Any]]:
    """Those of every chat's messages, as if of a single chat."""
    start = 0
    for path, event, value in ijson.parse(source.rewound(), use_float=True):
        if path in _CHATS:
            start = 0 if event == "end_map" else len(path) + 1
            if event == "start_map":
                chats.append(Chat())
            continue
        path = path[start:]
        if path.startswith(_MESSAGES):
            yield path, event, value
            if event == "start_map" and path == _MESSAGES:
                yield path, "map_key", ""
                yield f"{path}.", "number", len(chats) - 1
        elif path == "name":
            chats[-1].title = str(value or "")
        elif path == "id":
            chats[-1].key = str(value)
        elif path == "type":
            chats[-1].private = value in _PRIVATE


def _message(it: _Message) -> Message | Skipped | Unreadable:
    if it.type == "service":
        return Skipped()
    at = it.date_unixtime * 1000 if it.date_unixtime else clocks.of(it.date)
    pieces = [it.text] if isinstance(it.text, str) else it.text
    text = "".join(each if isinstance(each, str) else each.text for each in pieces)
    extra = _media(it)
    if not (text or extra):  # a place or a contact, or a die, whose face no export has
        return Unreadable(f"{it.date:%Y-%m-%d %H:%M} {it.author or '?'}: …")
    message = Message(at, it.author or "", lines(text, extra), str(it.id), str(it.from_id))
    if not isinstance(it.text, str):
        message.markdown = lines("".join(map(_styled, pieces)), extra)
    return message


def _media(it: _Message) -> str:
    if it.poll:
        return lines(it.poll.question, *(f"- {a.text} ({a.voters})" for a in it.poll.answers))
    if it.sticker_emoji or not (path := it.photo or it.file):
        return it.sticker_emoji
    is_left_out = path.startswith("(")  # a sentence stands in for its path
    name = (it.media_type or "…") if is_left_out else path.rpartition("/")[2]
    return attachment(it.file_name or name)


def _styled(piece: str | _Piece) -> str:
    if isinstance(piece, str):
        return piece
    if piece.href:
        return f"[{_SPECIAL.sub(_escaped, piece.text)}](<{piece.href}>)"
    mark = _MARKS.get(piece.type, "")
    return "\n".join(_marked(line, mark) for line in piece.text.split("\n"))


def _marked(line: str, mark: str) -> str:
    """Markdown's marks must touch the words."""
    words = line.strip()
    return line.replace(words, f"{mark}{words}{mark}", 1) if words else line


def _escaped(found: re.Match[str]) -> str:
    return f"\\{found[0]}"
