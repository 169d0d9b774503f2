"""Web Push, against a push service of our own on loopback."""

import base64
import json
import queue
import socket
import ssl
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

from tests.support.groups import gather, say, services_on
from tests.support.samples import Browser
from tirada.language import Language, Refusal

pytest.importorskip("pywebpush", reason="the push extra is not installed")
pytestmark = pytest.mark.anyio


@pytest.fixture
def push_service(certificate, monkeypatch):
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            service.received.put((self.path, self.headers, body))
            status, wait = service.answers.pop(0) if service.answers else (201, None)
            self.send_response(410 if self.path == "/gone" else status)
            if wait:
                self.send_header("Retry-After", wait)
            self.end_headers()

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as service:
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(*certificate)
        service.socket = tls.wrap_socket(service.socket, server_side=True)
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate[0]))
        service.received, service.url = queue.Queue(), f"https://localhost:{service.server_port}"
        service.answers = []
        Thread(target=service.serve_forever, args=[0.01]).start()
        yield service
        service.shutdown()


@pytest.fixture
async def group(database_url, tmp_path):
    async with services_on(database_url, tmp_path / "data", push_to_loopback=True) as services:
        yield await gather(services, players=("Ana", "Kerr", "Sol"))


async def test_only_an_absent_recipient_is_told_and_only_their_browser_can_read_it(
    group, push_service
):
    from py_vapid import Vapid

    push, browsers = group.services.push, {name: Browser() for name in group.sessions}
    for name, browser in browsers.items():
        await push.subscribe(group[name].login, f"{push_service.url}/{name}?a=b", *browser.keys)
    await group.services.accounts.set_language(group["Ana"].login, Language.SPANISH)

    async with group["Sol"].listen():
        await say(group["Marta"], "/susurro Ana, Sol: la clave es @Kerr")
    await group.services.sender.drain()

    [(path, headers, body)] = push_service.received.queue
    notice = browsers["Ana"].read(body)
    assert path == "/Ana?a=b"
    assert notice["title"] == "La cripta"
    assert notice["url"] == f"/t/{group.table_id}?scene={group.scene}"
    assert "susurr" in notice["body"]
    assert "clave" not in notice["body"]
    assert Vapid.verify(headers["Authorization"])
    assert push.public_key in headers["Authorization"]


async def test_no_notice_goes_to_an_impostor_an_ended_session_or_twice_to_a_gone_one(
    group, push_service
):
    push = group.services.push
    await push.subscribe(group["Ana"].login, f"{push_service.url}/gone", *Browser().keys)
    await push.subscribe(group["Kerr"].login, f"{push_service.url}/kerr", *Browser().keys)
    not_on_its_certificate = push_service.url.replace("localhost", "127.0.0.1")
    await push.subscribe(group["Sol"].login, not_on_its_certificate, *Browser().keys)
    await group.services.accounts.log_out(group["Kerr"].login)

    await say(group["Marta"], "@Ana, @Sol y @Kerr, os toca")
    await group.services.sender.drain()

    assert [path for path, _, _ in push_service.received.queue] == ["/gone"]
    assert await push.browsers_of(group["Ana"].login.account.id) == {}


async def test_only_public_https_endpoints_are_accepted(tmp_path, push_service, monkeypatch):
    # No name is really looked up, and subscribing calls nobody.
    known = {
        "public.test": "8.8.8.8",
        "inner.test": "10.0.0.7",
        "wrapped.test": "64:ff9b::a00:7",
        "localhost": "127.0.0.1",
    }
    keys = Browser().keys
    async with services_on(None, tmp_path) as services:
        login = (await gather(services, players=()))["Marta"].login
        monkeypatch.setattr(
            socket, "getaddrinfo", lambda host, *_, **__: [[0] * 4 + [[known[host]]]]
        )

        await services.push.subscribe(login, "https://public.test/a", *keys)
        for endpoint in (
            push_service.url,
            "http://public.test/a",
            "https://inner.test/a",
            "https://wrapped.test/a",
            "https://user@public.test/a",
            "https://public.test:port/a",
            "https://public.test/a\r\nHeader: b",
            "",
        ):
            with pytest.raises(Refusal, match="public HTTPS"):
                await services.push.subscribe(login, endpoint, *keys)
        with pytest.raises(Refusal, match="keys"):
            await services.push.subscribe(login, "https://public.test/a", "ñ", keys[1])


async def test_a_busy_service_is_tried_again_when_it_says_and_with_the_same_token(
    group, push_service, clock
):
    push, origin = group.services.push, "https://mesa.example.org"
    await push.subscribe(group["Ana"].login, push_service.url, *Browser().keys, origin)
    push_service.answers += [(429, "900"), (503, None)]
    await say(group["Marta"], "@Ana, te toca")
    counts = []
    for seconds in (0, 800, 101, 100, 21, 100_000):
        await clock.pass_time(group.services, seconds)
        counts.append(push_service.received.qsize())
    assert counts == [1, 1, 2, 2, 3, 3]
    [token] = {headers["Authorization"] for _, headers, _ in push_service.received.queue}
    assert json.loads(base64.urlsafe_b64decode(token.split(".")[1] + "=="))["sub"] == origin


async def test_the_next_address_is_tried_when_the_first_is_closed(group, push_service, monkeypatch):
    real = socket.getaddrinfo

    def closed_first(host, *rest, **options):
        hosts = ("127.0.0.2", "127.0.0.1") if host == "localhost" else (host,)
        return [found for each in hosts for found in real(each, *rest, **options)]

    await group.services.push.subscribe(group["Ana"].login, push_service.url, *Browser().keys)
    monkeypatch.setattr(socket, "getaddrinfo", closed_first)
    await say(group["Marta"], "@Ana, te toca")
    await group.services.sender.drain()
    assert push_service.received.qsize() == 1
