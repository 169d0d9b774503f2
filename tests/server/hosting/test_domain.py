"""`--domain`, against Pebble, the test authority of Let's Encrypt, on loopback."""

import json
import os
import shutil
import socket
import ssl
import subprocess
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import httpx
import pytest

from tests.support.groups import PASSWORD
from tests.support.servers import eventually, is_listening, run_tirada, spare_port
from tirada.language import Refusal
from tirada.server.hosting import authority
from tirada.server.hosting.domains import Domain, domain_name

_AT_ONCE = {"PEBBLE_VA_NOSLEEP": "1", "PEBBLE_WFE_NONCEREJECT": "0", "PEBBLE_AUTHZREUSE": "0"}


class Pebble:
    def __init__(self, folder, certificate, seconds):
        self.http_port, self._port, self._admin_port = spare_port(), spare_port(), spare_port()
        self.directory, self.file = f"https://localhost:{self._port}/dir", certificate[0]
        self.flags = ["--domain", "localhost", "--host", "127.0.0.1"]
        self.flags += ["--acme-directory", self.directory, "--acme-ca", self.file]
        self.flags += ["--http-port", self.http_port]
        settings = {
            "listenAddress": f"127.0.0.1:{self._port}",
            "managementListenAddress": f"127.0.0.1:{self._admin_port}",
            "certificate": str(certificate[0]),
            "privateKey": str(certificate[1]),
            "httpPort": self.http_port,
            "certificateValidityPeriod": seconds,
        }
        (folder / "pebble.json").write_text(json.dumps({"pebble": settings}))
        command = ["pebble", "-config", folder / "pebble.json"]
        self._process = subprocess.Popen(command, env=os.environ | _AT_ONCE)
        eventually(lambda: is_listening(self._port) and is_listening(self._admin_port))

    def trust(self):
        """As a browser that knows this authority."""
        own = ssl.create_default_context(cafile=self.file)
        root = f"https://localhost:{self._admin_port}/roots/0"
        return ssl.create_default_context(cadata=httpx.get(root, verify=own, trust_env=False).text)

    def stop(self):
        self._process.kill()
        self._process.wait()


@pytest.fixture
def pebble(tmp_path, certificate):
    if shutil.which("pebble") is None:
        pytest.skip("Pebble is not installed (on Debian: apt install pebble)")
    with ExitStack() as started:

        def start(seconds=86_400):
            started.callback((one := Pebble(tmp_path, certificate, seconds)).stop)
            return one

        yield start


def served_by(server):
    return ssl.get_server_certificate(("127.0.0.1", server.port))


def test_it_gets_a_certificate_and_keeps_it_over_a_restart(pebble, start_server):
    ca = pebble()
    server = start_server(*ca.flags, scheme="https")
    site, first = f"https://localhost:{server.port}", served_by(server)

    with httpx.Client(verify=ca.trust(), trust_env=False) as browser:
        welcome = browser.post(server.owner_link, data={"name": "Marta", "password": PASSWORD})
        plain = browser.get(f"http://127.0.0.1:{ca.http_port}/login?next=%2Faccount")
    assert server.owner_link.startswith(site)
    assert "; Secure" in welcome.headers["set-cookie"]
    assert plain.headers["location"] == f"{site}/login?next=%2Faccount"
    assert {each.stat().st_mode & 0o777 for each in server.data.glob("certificates/*/*")} == {0o600}

    assert server.stop() == 0
    ca.stop()
    assert served_by(server.start()) == first
    assert "does not lead" not in server.log


def test_it_renews_while_serving_and_outlasts_a_failure(pebble, start_server):
    ca, closed = pebble(seconds=9), f"https://localhost:{spare_port()}"
    server = start_server(*ca.flags, "--public-url", closed, scheme="https")
    first = served_by(server)

    eventually(lambda: served_by(server) != first)
    ca.stop()

    eventually(lambda: "was not renewed" in server.log)
    assert served_by(server)
    assert f"{closed} does not lead to this server" in server.log


def test_it_says_when_port_80_is_closed_or_taken(pebble, tmp_path):
    ca = pebble()
    serve = "serve", "--data", tmp_path / "data", "--port", "0", *ca.flags

    elsewhere = run_tirada(*serve, "--http-port", spare_port())
    with socket.create_server(("127.0.0.1", ca.http_port)):
        taken = run_tirada(*serve)

    assert elsewhere.returncode == taken.returncode == 2
    assert "Port 80 of localhost does not reach this computer" in elsewhere.stderr
    assert "Pick another with --http-port" in taken.stderr


def test_it_says_when_the_name_leads_to_another_server(pebble):
    ca = pebble()
    domain = Domain("localhost", ca.directory, ca.file)
    with HTTPServer(("127.0.0.1", ca.http_port), BaseHTTPRequestHandler) as other:
        Thread(target=other.serve_forever, daemon=True).start()
        with pytest.raises(Refusal, match="Another server answers on port 80"):
            authority.obtain(domain, authority.new_key(), {})
        other.shutdown()


def test_a_name_is_read_as_people_paste_it():
    for typed in ("Mesa.Example.org", "https://mesa.example.org/", " mesa.example.org. "):
        assert domain_name(typed) == "mesa.example.org"
    assert domain_name("cabaña.example") == "xn--cabaa-rta.example"
    for typed in ("", "192.168.1.20", "mesa.example:8443", "*.example.org", "../x", "a..b"):
        with pytest.raises(Refusal, match="is a name such as"):
            domain_name(typed)
