"""Foundry VTT's chat: the text that it exports, and its messages as JSON, one a line."""

import re
from collections.abc import Iterator
from typing import Any

import msgspec
from lxml import etree
from msgspec import Struct, field

from tirada.formats.logs import clocks, markup
from tirada.formats.logs.headed import sections
from tirada.formats.logs.messages import (
    Chat,
    Found,
    Message,
    Unreadable,
    Withdrawn,
    lines,
    roll,
)
from tirada.formats.logs.source import Source, shaped
from tirada.language import Refusal
from tirada.table.model.posts import Voice

SEPARATOR = "-" * 27
HEADER = re.compile(rf"^\[{clocks.WRITTEN}\] ?(?P<rest>.*)", re.MULTILINE)
_VOICES: dict[object, Voice] = {1: Voice.OFF_TOPIC, 3: Voice.ACTION}
_OLD_WHISPER = 4
_DOCUMENT_LINK = re.compile(r"@[A-Z]\w{1,20}\[[^][\n]{1,300}]\{([^{}\n]{1,200})}")
_FOR_THE_GM = etree.XPath(
    "//*[contains(concat(' ', @class, ' '), ' secret ') and not(contains(@class, 'revealed'))"
    " or contains(@class, 'gm-only') or @data-visibility='gm' or @data-visibility='owner']"
)


class _Speaker(Struct):
    alias: str | None = None
    actor: str | None = None
    token: str | None = None


class _Face(Struct):
    result: int


class _Term(Struct):
    results: list[Any] = []


class _Roll(Struct):
    formula: str
    total: int | float | None = None
    terms: list[Any] = []


class _Message(Struct):
    """Version 10 made `roll` a list, and 12 renamed `user` and `type` to `author` and `style`."""

    timestamp: int
    id: str | None = field(name="_id", default=None)
    user: str | None = None
    author: str | None = None
    speaker: _Speaker = field(default_factory=_Speaker)
    content: str | int | None = None
    flavor: str | None = None
    type: int | str | None = None
    style: int | None = None
    whisper: list[str] = []
    blind: bool = False
    roll: Any = None
    rolls: list[Any] = []


def read_text(source: Source) -> Found:
    """It has the whispers too, with nothing to tell them by."""
    yield Chat(private=True)
    for section in sections(source.lines(), HEADER, after=SEPARATOR):
        if isinstance(section, Unreadable):
            yield section
            continue
        header, below = section
        at = clocks.written(header.groupdict())
        if header["half"]:  # Foundry asks for the United States' dates, whatever the language
            at = msgspec.structs.replace(at, order=at.order or clocks.DateOrder.MDY)
        yield Message(at, header["rest"], "\n".join(below))


def read_lines(source: Source) -> Found:
    """In `messages.db`, a later line replaces or deletes the message with the same id."""
    is_cut = False
    for line in filter(str.strip, source.lines()):
        try:
            value, is_cut = msgspec.json.decode(line), False
        except msgspec.DecodeError:
            is_cut = True
            yield Unreadable(line)
        else:
            yield from _record(value)
    if is_cut:
        raise Refusal("log_file.cut")


def read_list(source: Source) -> Found:
    for value in source.items("item"):
        yield from _record(value)


def _record(value: Any) -> Found:
    if isinstance(value, dict) and value.keys() & {"$$deleted", "$$indexCreated"}:
        yield Withdrawn(str(value.get("_id")))
    elif isinstance(found := shaped(value, _Message), Unreadable):
        yield found
    else:
        try:
            yield _message(found)
        except msgspec.DecodeError:  # one of its rolls
            yield Unreadable.of(value)


def _message(it: _Message) -> Message:
    rolls = [_roll(each) for each in it.rolls or [it.roll] if each]
    (flavor, hides), (content, hides_too) = _words(it.flavor), _words(it.content)
    if rolls and rolls[0].endswith(f" = {content}"):  # a plain roll's content is its total
        content = ""
    person = it.author or it.user or ""
    is_whisper = bool(it.whisper) or it.blind or it.type == _OLD_WHISPER
    return Message(
        it.timestamp,
        it.speaker.alias or "",
        lines(flavor, content, *rolls),
        it.id or "",
        person,
        in_character=bool(it.speaker.actor or it.speaker.token),
        voice=_VOICES.get(it.style or it.type, Voice.SPEECH),
        secret=is_whisper or hides or hides_too,
        to=() if hides or hides_too else tuple(it.whisper),
        blind=it.blind or hides or hides_too,
    )


def _words(html: str | int | None) -> tuple[str, bool]:
    """Its text, and whether Foundry showed some of it to the GM alone."""
    text = "" if html is None else _DOCUMENT_LINK.sub(r"\1", str(html))
    if "<" not in text and "&" not in text:
        return text, False
    tree = markup.parsed(text)
    return markup.text_of(tree), bool(_FOR_THE_GM(tree))


def _roll(value: Any) -> str:
    it = msgspec.convert(msgspec.json.decode(value) if isinstance(value, str) else value, _Roll)
    return roll(it.formula, list(_faces(it.terms)), "?" if it.total is None else it.total)


def _faces(terms: list[Any]) -> Iterator[int]:
    for term in terms:
        if isinstance(term, dict) and "faces" in term:
            yield from (
                msgspec.convert(it, _Face).result for it in msgspec.convert(term, _Term).results
            )
