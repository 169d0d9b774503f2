"""Roll20's chat archive. The page holds its messages as JSON in Base64, or already drawn."""

import re
from base64 import b64decode
from collections.abc import Iterator
from datetime import datetime
from functools import lru_cache
from html import unescape
from typing import Any

import ijson
import msgspec
from lxml import etree
from msgspec import Struct, field

from tirada.formats.logs import clocks, markup
from tirada.formats.logs.clocks import DateOrder, WallClock
from tirada.formats.logs.markup import Element, classes_of, text_of
from tirada.formats.logs.messages import Chat, Found, Message, Skipped, Unreadable, lines, roll
from tirada.formats.logs.source import CHUNK, Source, shaped
from tirada.language import Refusal
from tirada.table.model.posts import Voice

_DATA = re.compile(r"""msgdata\s{0,9}=\s{0,9}["'](?=W[13]|e[y3])""")
_TITLE = re.compile(r"<title>\s*Chat\sLog\sfor\s([^<]{1,200})</title>")
_ID_DIGITS = "-0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ_abcdefghijklmnopqrstuvwxyz"
_PLAUSIBLE = range(1_325_376_000_000, 4_102_444_800_000)  # from 2012 to 2100
_WIDEST_OFFSET = 15 * 3_600_000
_VOICES = {"emote": Voice.ACTION, "desc": Voice.NARRATION}
_OPEN = {"general", "emote", "desc", "rollresult", "direct", "newroll"}
_OWN_AVATAR = "/users/avatar/"
_FRAME = frozenset(("tstamp", "by", "avatar", "spacer", "backing", "flyout"))
_MESSAGE_START = re.compile(r"<div\b[^<>]*data-messageid")
_MESSAGES = etree.XPath("//div[@data-messageid]")
_INLINE_ROLLS = etree.XPath(".//span[contains(@class, 'inlinerollresult')]")
_WORKING = re.compile(r"Rolling (.+?) = (.*)", re.DOTALL)
_MOST_NAMES = 5_000
_MOST_WORDS_IN_A_NAME = 6
_LONGEST_DRAWN = 4_000_000
_WHISPER = re.compile(r"\((To|From|Para|De) (.+)\)")
_FIELD = re.compile(r"\{\{([^{}=]*)=?([^{}]*)\}\}")


class _Face(Struct):
    v: int


class _Group(Struct):
    type: str = ""
    results: list[Any] = []


class _Result(Struct):
    total: int | float | str
    rolls: list[_Group] = []


class _Inline(Struct):
    results: _Result
    expression: str = ""


class _Message(Struct):
    type: str
    content: str = ""
    who: str = ""
    playerid: str = ""
    avatar: str | bool | None = None
    priority: float | None = field(name=".priority", default=None)
    formula: str = field(name="origRoll", default="")
    inlinerolls: list[_Inline] = []
    rolltemplate: str | None = None
    target: str | None = None


def read(source: Source) -> Found:
    title = _TITLE.search(source.head)
    yield Chat(title=unescape(title[1]) if title else "")
    if (start := _start_of_data(source)) is None:
        yield from _drawn(source)
        return
    prefix = "item" if start.startswith("W") else ""  # a list of pages, or one page
    for id, value in ijson.kvitems(_Decoded(source, start), prefix, use_float=True):
        found = shaped(value, _Message)
        try:
            yield found if isinstance(found, Unreadable) else _stored(id, found)
        except (msgspec.DecodeError, ValueError):
            yield Unreadable.of(value)


def _start_of_data(source: Source) -> str | None:
    source.rewound()
    text = ""
    while more := source.text(CHUNK):
        text = text[-40:] + more
        if found := _DATA.search(text):
            return text[found.end() :]
    return None


class _Decoded:
    """The bytes of a Base64 string, up to its closing quote."""

    def __init__(self, source: Source, start: str) -> None:
        self._source, self._waiting, self._has_ended = source, start, False

    def read(self, size: int) -> bytes:
        if self._has_ended or not size:
            return b""
        more = self._source.text(CHUNK)
        text, *after = re.split("[\"']", self._waiting + more, maxsplit=1)
        if not (after or more):
            raise Refusal("log_file.cut")
        text = "".join(text.replace("\\/", "/").split())
        whole = len(text) if after else len(text) // 4 * 4
        self._waiting, self._has_ended = text[whole:], bool(after)
        return b64decode(text[:whole])


def _time_in(id: str) -> int | None:
    """A Firebase id starts with the millisecond in which it was made."""
    at = 0
    for digit in id[:8]:
        at = at * 64 + _ID_DIGITS.find(digit)
    return at if len(id) == 20 and at in _PLAUSIBLE else None


def _stored(id: str, it: _Message) -> Message | Skipped:
    if it.type == "api":  # an order to a script, which nobody saw
        return Skipped()
    if (at := round(it.priority or 0) or _time_in(id)) is None:
        raise ValueError("it has no time")
    if it.type.endswith("rollresult"):
        text = _roll(it.formula, msgspec.json.decode(it.content, type=_Result))
    else:
        text = _with_rolls(it)
    return Message(
        at,
        it.who.removesuffix("(GM)"),
        text,
        id,
        it.playerid,
        in_character=_OWN_AVATAR not in str(it.avatar) and not it.who.endswith("(GM)"),
        voice=_VOICES.get(it.type, Voice.SPEECH),
        secret=it.type not in _OPEN or bool(it.target),
        to=tuple(each for each in (it.target or "").split(",") if each not in ("", "gm")),
        blind=it.type not in (*_OPEN, "whisper", "gmrollresult"),
    )


def _roll(formula: str, result: _Result) -> str:
    dice = (each for group in result.rolls if group.type == "R" for each in group.results)
    return roll(formula, [msgspec.convert(each, _Face).v for each in dice], result.total)


def _with_rolls(it: _Message) -> str:
    text = it.content
    if it.rolltemplate:
        fields = ((name, value.strip()) for name, value in _FIELD.findall(text))
        text = lines(
            *(value if name == "name" else f"{name}: {value}" for name, value in fields if value)
        )
    if it.type == "direct" or "</" in text:
        text = text_of(markup.parsed(text))
    rolls = {str(n): _roll(each.expression, each.results) for n, each in enumerate(it.inlinerolls)}
    return re.sub(r"\$\[\[(\d+)\]\]", lambda found: f"[{rolls.get(found[1], '?')}]", text)


def _drawn(source: Source) -> Found:
    """Of several messages in a row, only the first shows its author and time."""
    last: Message | None = None
    names: set[str] = set()
    for element in _message_elements(source):
        classes = classes_of(element)
        if "system" in classes or "error" in classes:
            yield Skipped()
        elif message := _from_element(element, classes, last):
            if message.voice is Voice.ACTION and not message.author:
                message.author, message.text = _actor_in(message.text, names)
            elif len(names) < _MOST_NAMES:
                names.add(message.author)
            yield (last := message)
        else:
            yield Unreadable(text_of(element))


def _actor_in(emote: str, names: set[str]) -> tuple[str, str]:
    """Nothing marks where its name ends: it is the longest that has spoken, or else one word."""
    words = emote.split(" ", _MOST_WORDS_IN_A_NAME)
    length = max((n for n in range(1, len(words)) if " ".join(words[:n]) in names), default=1)
    return (" ".join(words[:length]), " ".join(words[length:])) if words[1:] else ("", emote)


def _message_elements(source: Source) -> Iterator[Element]:
    """The page is cut between messages, since a parser would keep all that it was fed."""
    source.rewound()
    waiting = ""
    while more := source.text(CHUNK):
        waiting += more
        starts = [found.start() for found in _MESSAGE_START.finditer(waiting)]
        if not starts:
            waiting = waiting[-CHUNK:]
            continue
        yield from _MESSAGES(markup.parsed(waiting[starts[0] : starts[-1]]))
        if len(waiting := waiting[starts[-1] :]) > _LONGEST_DRAWN:
            raise Refusal("log_file.long_line", limit=_LONGEST_DRAWN)
    if ("</html>" if "<html" in source.head.lower() else "</div>") not in waiting.lower():
        raise Refusal("log_file.cut")
    yield from _MESSAGES(markup.parsed(waiting))


def _from_element(element: Element, classes: list[str], last: Message | None) -> Message | None:
    id = element.get("data-messageid")
    parts = {name: child for child in element for name in classes_of(child)}
    if (at := _time_of(id, parts.get("tstamp"), last)) is None:
        return None
    voice = next((_VOICES[it] for it in classes if it in _VOICES), Voice.SPEECH)
    message = Message(at, "", _drawn_text(element, parts), id, voice=voice)
    message.secret = any(
        word in name for name in classes for word in ("private", "whisper", "gmroll", "secret")
    )
    if "by" in parts:
        message.author = text_of(parts["by"]).removesuffix(":")
        if whisper := _WHISPER.fullmatch(message.author):
            name, is_sent = whisper[2].removesuffix("(GM)").strip(), whisper[1] in ("To", "Para")
            message.secret = True
            message.author, message.to = ("", (name,)) if is_sent else (name, ())
        message.author = message.author.removesuffix("(GM)")
    elif last and voice is Voice.SPEECH:
        message.author = last.author
        message.to = last.to if message.secret else ()
    return message


def _time_of(id: str, stamp: Element | None, last: Message | None) -> int | WallClock | None:
    """The id's is exact and needs no zone, so it wins unless the page says otherwise."""
    shown = last.at if last else None
    if stamp is not None:
        if (dated := _stamped(text_of(stamp))) is None:  # today's have only the hour
            return _time_in(id) or shown
        shown = dated
    exact = _time_in(id)
    if exact and isinstance(shown, WallClock):
        return exact if abs(exact - (shown.read(DateOrder.MDY) or 0)) < _WIDEST_OFFSET else shown
    return exact or shown


@lru_cache(maxsize=16)
def _stamped(text: str) -> int | WallClock | None:
    try:
        return clocks.of(datetime.strptime(text, "%B %d, %Y %I:%M%p"))
    except ValueError:
        return None


def _drawn_text(element: Element, parts: dict[str, Element]) -> str:
    if "rolled" not in parts:
        for inline in _INLINE_ROLLS(element):
            _spell_out(inline)
        return text_of(element, _FRAME)
    formulas = (it for it in element if classes_of(it) == ["formula"])
    formula = next(map(text_of, formulas), "").removeprefix("rolling")
    faces = element.xpath(".//*[@class='didroll']/text()")
    return roll(formula, _numbers(faces), text_of(parts["rolled"]))


def _spell_out(inline: Element) -> None:
    """It shows its total, and has the rest as HTML in its tooltip."""
    tooltip = markup.parsed(inline.get("title") or inline.get("original-title") or "")
    if (working := _WORKING.match(text_of(tooltip))) and inline.text:
        faces = tooltip.xpath("//*[contains(@class, 'basicdiceroll')]/text()")
        inline.text = f"[{roll(working[1], _numbers(faces), inline.text.strip())}]"


def _numbers(faces: list[str]) -> list[int]:
    return [int(face) for face in faces if re.fullmatch(r"-?[0-9]{1,9}", face.strip())]
