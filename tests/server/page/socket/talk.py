"""Frames to send, and what to pick out of those that come."""

import json
import re

from websockets.frames import Frame, Opcode


def line(id, text):
    return {"type": "send", "id": id, "text": text}


def send_together(socket, frames):
    """In one write, so that the server finds them all in one read."""
    texts = (Frame(Opcode.TEXT, json.dumps(frame).encode()) for frame in frames)
    socket.connection.socket.sendall(b"".join(text.serialize(mask=True) for text in texts))


def answers(frames):
    return [(it["type"], it.get("id")) for it in frames if it["type"] in ("done", "refused")]


def words(frames):
    """The first word of each post's prose."""
    posts = (post["html"] for frame in frames for post in frame.get("posts", ()))
    return re.findall(r"<p>(\w+)", "".join(posts))


def logged(table):
    events = table.gm.http.get(f"{table.api}/events").json()["events"]
    return [it["post"]["text"] for it in events if it["post"]["kind"] not in ("notice", "card")]


def feed_of(table, name):
    """That of the person's first socket."""
    login = table[name].login
    return next(it for it in table._session._room.subscribers.feeds if it.login_id == login.id)


def far_end_of(site, link):
    """The server's end of that connection."""
    transports = (each.transport for each in site.connections)
    near = link.getsockname()
    return next(it for it in transports if it.get_extra_info("peername") == near).get_extra_info(
        "socket"
    )
