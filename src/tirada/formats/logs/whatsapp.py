"""WhatsApp's exported chat: `DATE, TIME - NAME: TEXT` on Android, and `[DATE, TIME]` on iPhone."""

import re

from tirada.formats.logs import clocks
from tirada.formats.logs.headed import sections
from tirada.formats.logs.messages import Found, Message, Skipped, Unreadable
from tirada.formats.logs.source import Source

_OWN_WORDS = "\u200e"  # an iPhone puts it before whatever WhatsApp itself says
_UNSEEN = re.compile("[\u200e\u200f\u202a-\u202e\u2066-\u2069]")
_START = r"^[\u200e\u200f\ufeff ]*"
STYLES = (
    re.compile(rf"{_START}{clocks.WRITTEN}\s[-–]\s(?P<rest>.*)", re.MULTILINE),
    re.compile(rf"{_START}\[{clocks.WRITTEN}\]\s(?P<rest>.*)", re.MULTILINE),
)
_SAID = re.compile(r'([^"“«]{1,100}?|[^"“«:]{0,40}["“«][^:"”»]{1,40}["”»][^:"“«]{0,40}):(?:\s|$)')
_SENT = re.compile(
    r"omit|attached|adjunt|location|ubicaci|poll|encuesta|deleted|elimin", re.IGNORECASE
)
_EDITED = re.compile(r" ?<(?:This message was edited|Se editó este mensaje)\.?>$")


def read(source: Source) -> Found:
    """A line in the other phone's style is something that was pasted into a message."""
    firsts = {found.start(): style for style in STYLES if (found := style.search(source.head))}
    for section in sections(source.lines(), firsts[min(firsts)]):
        yield section if isinstance(section, Unreadable) else _message(*section)


def _message(header: re.Match[str], more: list[str]) -> Message | Skipped:
    said = _SAID.match(header["rest"])
    if said is None:
        return Skipped()
    text = header["rest"][said.end() :].rstrip()
    if text.startswith(_OWN_WORDS) and not _SENT.search(text):
        return Skipped()
    text = _EDITED.sub("", _UNSEEN.sub("", "\n".join([text, *more])).rstrip())
    author = _UNSEEN.sub("", said[1]).strip().removeprefix("~")  # marks one who is no contact
    return Message(clocks.written(header.groupdict()), author, text)
