"""Prosody, a chat server that also stores each line: group chat, archived in SQLite."""

import os
import shutil
import sqlite3
import subprocess
from contextlib import closing, contextmanager
from pathlib import Path
from xml.sax.saxutils import escape

from benchmarks.load_clients import Client
from benchmarks.seeding import scratch_folder
from tests.support.servers import eventually, is_listening, spare_port

_CONFIGURATION = """
data_path = "{folder}"
certificates = "{folder}"
log = {{ warn = "{folder}/prosody.log" }}
modules_enabled = {{ "saslauth", "ping", "websocket" }}
modules_disabled = {{ "s2s" }}
c2s_ports = {{}}
https_ports = {{}}
http_ports = {{ {port} }}
http_interfaces = {{ "127.0.0.1" }}
http_default_host = "localhost"
consider_websocket_secure = true
storage = {{ muc_log = "sql" }}
sql = {{ driver = "SQLite3", database = "archive.sqlite" }}

VirtualHost "localhost"
authentication = "anonymous"

Component "tables.localhost" "muc"
modules_enabled = {{ "muc_mam" }}
muc_room_locking = false
muc_room_cache_size = 1000 -- or it would keep only 100 rooms in memory
"""
_OPEN = b"<open xmlns='urn:ietf:params:xml:ns:xmpp-framing' to='localhost' version='1.0'/>"
_LOG_IN = b"<auth xmlns='urn:ietf:params:xml:ns:xmpp-sasl' mechanism='ANONYMOUS'/>"
_ASK = b"<iq xmlns='jabber:client' id='1' %s</iq>"


def is_installed():
    return shutil.which("prosody") is not None


class Prosody:
    def __init__(self, folder):
        self.folder, self.port = folder, spare_port()

    def lines_stored(self):
        with closing(sqlite3.connect(self.folder / "archive.sqlite")) as archive:
            return archive.execute("SELECT count(*) FROM prosodyarchive").fetchone()[0]


@contextmanager
def running_prosody():
    user = "prosody" if os.geteuid() == 0 else None  # it refuses to run as root
    with scratch_folder() as folder:
        server, configuration = Prosody(Path(folder)), Path(folder, "prosody.cfg.lua")
        configuration.write_text(_CONFIGURATION.format(folder=folder, port=server.port))
        if user:
            shutil.chown(folder, user)
        command = ["prosody", "--config", configuration, "--no-daemonize"]
        with subprocess.Popen(command, user=user, cwd=folder, stdout=subprocess.DEVNULL) as process:
            try:
                eventually(lambda: is_listening(server.port))
                server.pid = process.pid
                yield server
            finally:
                process.kill()


class Occupant(Client):
    """It sends no read marks, each of which Prosody would store and tell the whole room."""

    PING = _ASK % b"type='get'><ping xmlns='urn:xmpp:ping'/>"

    def __init__(self, crowd, seat):
        self._room = f"{seat.table_id}@tables.localhost"
        self.TYPING = self._message(
            "", "<composing xmlns='http://jabber.org/protocol/chatstates'/>"
        )
        super().__init__(crowd, seat)

    def line_frame(self, text):
        return self._message("id='%d'", f"<body>{escape(text)}</body>")

    async def join(self):
        enter = (
            f"<presence xmlns='jabber:client' to='{self._room}/{self.seat.member_id}'>"
            "<x xmlns='http://jabber.org/protocol/muc'/></presence>"
        )
        await self.connect(
            "/xmpp-websocket",
            {"Sec-WebSocket-Protocol": "xmpp"},
            (_OPEN, b"ANONYMOUS"),
            (_LOG_IN, b"<success"),
            (_OPEN, b"xmpp-bind"),
            (_ASK % b"type='set'><bind xmlns='urn:ietf:params:xml:ns:xmpp-bind'/>", b"<jid>"),
            (enter.encode(), b"<subject"),
        )

    def take(self, payload, has_lines):
        """A line's only answer is the line itself."""

    def _message(self, id, child):
        start = f"<message xmlns='jabber:client' type='groupchat' to='{self._room}' {id}>"
        return f"{start}{child}</message>".encode()
