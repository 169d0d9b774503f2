"""Firefox and WebKit as the system has them, which Playwright cannot drive.

Both take WebDriver's commands: WebKit over HTTP, and Firefox on its own socket, Marionette.
"""

import json
import os
import shutil
import signal
import socket
import subprocess
from contextlib import contextmanager, suppress

import httpx
import pytest

from tests.support.servers import PATIENCE, eventually, is_listening, spare_port


class Window:
    """Each browser gives it `command`."""

    def go(self, url):
        self.command("Navigate", url=url)

    def run(self, script, *arguments):
        return self.command("ExecuteScript", script=script, args=arguments)

    def shown(self, selector, text=""):
        """Waits for an element that is drawn and holds that text."""
        script = """return [...document.querySelectorAll(arguments[0])].find(
          (each) => each.getClientRects().length && each.textContent.includes(arguments[1]))"""
        [id] = eventually(lambda: self.run(script, selector, text)).values()
        return id

    def click(self, selector, text=""):
        self.command("ElementClick", id=self.shown(selector, text))

    def type(self, selector, keys):
        self.command("ElementSendKeys", id=self.shown(selector), text=keys)


class Firefox(Window):
    def __init__(self, stream):
        self._stream = stream
        self._read()
        self.command("NewSession")

    def command(self, name, **arguments):
        message = json.dumps([0, 1, f"WebDriver:{name}", arguments]).encode()
        self._stream.write(b"%d:%s" % (len(message), message))
        self._stream.flush()
        _, _, error, result = self._read()
        assert not error, error
        return result.get("value")

    def _read(self):
        length = b"".join(iter(lambda: self._stream.read(1).strip(b":"), b""))
        return json.loads(self._stream.read(int(length)))


class WebKit(Window):
    def __init__(self, client):
        self._client = client
        self._session = self._post("/session", {"capabilities": {}})["sessionId"]

    def command(self, name, id=None, **arguments):
        path = {
            "Navigate": "url",
            "ExecuteScript": "execute/sync",
            "ElementClick": f"element/{id}/click",
            "ElementSendKeys": f"element/{id}/value",
        }[name]
        return self._post(f"/session/{self._session}/{path}", arguments)

    def _post(self, path, body):
        answer = self._client.post(path, json=body)
        assert answer.is_success, answer.text
        return answer.json()["value"]


@contextmanager
def _started(command, port, home):
    environment = {**os.environ, "HOME": str(home), "TMPDIR": str(home)}
    with subprocess.Popen(command, env=environment, start_new_session=True) as process:
        try:
            eventually(lambda: process.poll() is not None or is_listening(port))
            yield
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGTERM)


@contextmanager
def firefox(home):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if program is None:
        pytest.skip("Firefox is not installed (on Debian: apt install firefox-esr)")
    port, closed = spare_port(), spare_port()
    # Whatever it would ask of Mozilla goes to a closed port. Loopback is never proxied.
    preferences = {"marionette.port": port, "network.proxy.type": 1}
    preferences |= {"network.proxy.failover_direct": False, "network.proxy.allow_bypass": False}
    for kind in ("http", "ssl"):
        preferences |= {f"network.proxy.{kind}": "127.0.0.1", f"network.proxy.{kind}_port": closed}
    lines = (f"user_pref({json.dumps(pair)[1:-1]});\n" for pair in preferences.items())
    (home / "user.js").write_text("".join(lines))
    with (
        _started([program, "--headless", "--marionette", "--profile", home], port, home),
        socket.create_connection(("127.0.0.1", port), PATIENCE) as connection,
        connection.makefile("rwb") as stream,
    ):
        yield Firefox(stream)


@contextmanager
def webkit(home):
    if not (shutil.which("WebKitWebDriver") and shutil.which("xvfb-run")):
        pytest.skip("WebKit is not installed (on Debian: apt install webkit2gtk-driver xvfb xauth)")
    port = spare_port()
    address = f"http://127.0.0.1:{port}"
    with (
        _started(["xvfb-run", "-a", "WebKitWebDriver", f"--port={port}"], port, home),
        httpx.Client(base_url=address, timeout=PATIENCE, trust_env=False) as client,
    ):
        yield WebKit(client)
