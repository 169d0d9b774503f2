"""What travels over the table's socket, at `/t/{table}/socket?scene=&cursor=&by=&as=`.

Each frame is one JSON object with a `type`, and leaves out the fields that are empty. A socket
stays in one scene (by default, where the story is). Its first frame is an `update` with whatever
was missed since the cursor, every region, every offer and the `unread` counts; then `presence`.
`by` is the member for whom the page was drawn, and anyone else is shut out.

A `send` is answered by `done` or by `refused`, with `working` before if it is a heavy query.
Its posts come in an `update`, to the sender as to everyone else, before or after `done`.

These frames are between our own page and server, and may change. Bots have the HTTP API.
"""

from enum import IntEnum
from typing import TypeAlias

import msgspec


class Frame(msgspec.Struct, omit_defaults=True, tag=str.lower, gc=False):
    """Its `type` is its class's name, in lower case."""


class Send(Frame):
    """A line. Sending the same `id` again never posts it twice."""

    id: str
    text: str
    character: str | None = None
    scene: str | None = None  # another than the socket's, for a line that waited in an outbox


class Cancel(Frame):
    """Stop the heavy query that is running."""


class Preview(Frame):
    """A query that is still being typed, answered by `previewed`. It replaces any before it."""

    id: str
    text: str
    character: str | None = None
    brief: bool = False  # the headline, with the rest folded


class Watch(Frame):
    """Keep the region `panel` up to date: one that `panels.panel_named` knows, or none."""

    panel: str | None = None


class Complete(Frame):
    """Keep the region `completions` up to date."""


class Type(Frame):
    """The member is typing."""


class Read(Frame):
    """The member has read up to that post."""

    post: str


class Ping(Frame):
    """Answered by `pong`."""


FromBrowser: TypeAlias = Send | Cancel | Preview | Watch | Complete | Type | Read | Ping


class Shown(msgspec.Struct, gc=False):
    id: str
    html: str
    fresh: bool  # it goes to the end of the log, rather than changing in place


class Alert(msgspec.Struct, gc=False):
    scene: str
    text: str


class Update(Frame):
    """Never empty: what changes nothing for this reader sends nothing."""

    cursor: str | None = None  # to reconnect with
    posts: tuple[Shown, ...] = ()
    elsewhere: tuple[str, ...] = ()  # the scene of each new post by others outside this one
    regions: dict[str, str] = msgspec.field(default_factory=dict)  # by name
    offers: dict[str, str] = msgspec.field(default_factory=dict)  # by post; empty when it is gone
    alerts: tuple[Alert, ...] = ()
    unread: dict[str, int] = msgspec.field(default_factory=dict)  # by scene; in the first alone


class Done(Frame):
    id: str
    reply: str = ""  # HTML, for the sender alone
    go_to: str | None = None
    card: bool = False  # it posted or changed a card, such as a roll


class Refused(Frame):
    message: str
    id: str | None = None  # none for a frame that could not be read
    retry: bool = False  # it came too fast, or storing it failed: send it again with the same id
    suggestions: tuple[tuple[str, str], ...] = ()  # a spelling, and the whole line that has it


class Working(Frame):
    id: str
    done: int = 0
    total: int = 0


class Previewed(Frame):
    id: str
    html: str


class Presence(Frame):
    members: list[str]


class Typing(Frame):
    member: str


class Pong(Frame):
    pass


class Closing(IntEnum):
    """After the first two the page reloads, and after any other it reconnects."""

    RELOAD = 4000  # it is too far behind, or the member's place at the table has changed
    SHUT_OUT = 4001  # logged out, removed, or never a member
    TOO_SLOW = 4002  # reconnect and catch up
    TOO_MANY = 4003  # the member has too many connections to this table; try again
    FAULT = 4004  # the server could not draw some news; reconnect and catch up


# HTML comes as `Markup`, a subclass of `str` that msgspec does not take by itself.
encode = msgspec.json.Encoder(enc_hook=str).encode
decode = msgspec.json.Decoder(FromBrowser).decode
