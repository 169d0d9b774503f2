"""Which program wrote a file."""

import re
from collections.abc import Callable

from tirada.formats.logs import discord, foundry, roll20, telegram, whatsapp
from tirada.formats.logs.messages import Found
from tirada.formats.logs.source import Source
from tirada.language import Refusal

_OF_A_WHOLE_ACCOUNT = re.compile(r'"(?:chats|left_chats|personal_information|about)"\s*:')


def reader_for(source: Source) -> tuple[str, Callable[[Source], Found]]:
    """The format's name, and its reader."""
    head = source.head
    if not head:
        raise Refusal("log_file.empty")
    if re.match(r"(?:\[\s*)?\{", head):
        return _of_json(head)
    if head.startswith("<"):
        if re.search(r'class="(?:chatlog|page_wrap)', head) or ".chatlog" in head:
            raise Refusal("log_file.needs_json")
        return "roll20", roll20.read
    first = foundry.HEADER.search(head)
    is_separated = re.search(rf"^{foundry.SEPARATOR}\s*\n\[", head, re.MULTILINE)
    if (
        first
        and ":" not in first["rest"]
        and (is_separated or len(foundry.HEADER.findall(head)) == 1)
    ):
        return "foundry", foundry.read_text
    if any(style.search(head) for style in whatsapp.STYLES):
        return "whatsapp", whatsapp.read
    raise Refusal("log_file.unknown")


def _of_json(head: str) -> tuple[str, Callable[[Source], Found]]:
    keys = set(re.findall(r'"([\w$]+)"\s*:', head))
    if head.startswith("{") and keys & {"messages", "chats", "about"} and not keys & {"speaker"}:
        if keys & {"guild", "channel"} or {"author", "timestamp"} <= keys:
            return "discord", discord.read
        if keys & {"date", "type"} or _OF_A_WHOLE_ACCOUNT.search(head):
            return "telegram", telegram.read
    if "timestamp" in keys and keys & {"speaker", "whisper", "_id"}:
        return "foundry", foundry.read_list if head.startswith("[") else foundry.read_lines
    raise Refusal("log_file.unknown")
