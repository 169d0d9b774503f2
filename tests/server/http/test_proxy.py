"""The manual's nginx and Caddy configurations, in front of a real server."""

import json
import os
import re
import shutil
import ssl
import subprocess
from pathlib import Path

import httpx
import pytest
from websockets.sync.client import connect

from tests.support.groups import PASSWORD, PATIENCE
from tests.support.servers import eventually, is_listening, spare_port

AROUND_THE_SITE = """
daemon off;
master_process off;
pid nginx.pid;
error_log stderr error;
events {}
http {
    client_body_temp_path temp;
    proxy_temp_path temp;
    fastcgi_temp_path temp;
    uwsgi_temp_path temp;
    scgi_temp_path temp;
    include site.conf;
}
"""


MANUAL = (Path(__file__).parents[3] / "docs/hosting.md").read_text()


def nginx(folder, port, certificate, target):
    [site] = re.findall(r"```nginx\n(.*?)```", MANUAL, re.DOTALL)
    site = site.replace("listen 443", f"listen 127.0.0.1:{port}")
    site = site.replace("/etc/letsencrypt/live/table.example.org", str(certificate[0].parent))
    (folder / "site.conf").write_text(site.replace("127.0.0.1:8000", target))
    (folder / "nginx.conf").write_text(AROUND_THE_SITE)
    return ["-p", folder, "-c", "nginx.conf", "-e", "stderr"]


def caddy(folder, port, certificate, target):
    """With a certificate that it is given, so that it asks nobody for one."""
    [site] = re.findall(r"```caddyfile\n(.*?)```", MANUAL, re.DOTALL)
    own = f"https://localhost:{port} {{\nbind 127.0.0.1\ntls {certificate[0]} {certificate[1]}"
    site = site.replace("{", "{\nadmin off\nauto_https off", 1).replace("table.example.org {", own)
    assert "example.org" not in site
    (folder / "Caddyfile").write_text(site.replace("127.0.0.1:8000", target))
    return ["run", "--config", folder / "Caddyfile"]


@pytest.fixture(params=[nginx, caddy])
def proxied(request, start_server, certificate, tmp_path):
    """The server, and its public address."""
    name = request.param.__name__
    program = shutil.which(name, path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
    if program is None:
        pytest.skip(f"{name} is not installed (on Debian: apt install {name})")
    port = spare_port()
    public_url = f"https://localhost:{port}"
    server = start_server("--public-url", public_url)
    command = [program, *request.param(tmp_path, port, certificate, f"127.0.0.1:{server.port}")]
    with (
        (tmp_path / "proxy.log").open("w") as log,
        subprocess.Popen(command, stderr=log, env={"HOME": str(tmp_path)}) as process,
    ):
        try:
            eventually(lambda: process.poll() is not None or is_listening(port))
            yield server, public_url
        finally:
            process.terminate()


def test_the_spanish_manual_gives_the_same_configurations():
    def settings_in(manual):
        blocks = re.findall(r"```(?:nginx|caddyfile|ini)\n(.*?)```", manual, re.DOTALL)
        return [re.sub(r"\s*#.*", "", each).replace("mesa.", "table.") for each in blocks]

    spanish = (Path(__file__).parents[3] / "docs/alojar.md").read_text()
    assert settings_in(spanish) == settings_in(MANUAL) != []


def test_one_can_sign_up_and_play_over_https(proxied, certificate):
    server, public_url = proxied
    tls = ssl.create_default_context(cafile=certificate[0])
    headers = {"Origin": public_url, "X-Forwarded-For": "127.9.9.9"}
    with httpx.Client(base_url=public_url, verify=tls, headers=headers, trust_env=False) as browser:
        assert server.owner_link.startswith(public_url)
        welcome = browser.post(server.owner_link, data={"name": "Marta", "password": PASSWORD})
        cookie = welcome.headers["set-cookie"]
        created = browser.post("/", data={"name": "La cripta", "game": "generic"})
        table_id = re.search(r"/t/(\w+)", created.headers["location"])[1]
        upload = browser.post(f"/api/v1/tables/{table_id}/pictures", content=bytes(2 << 20))

    assert {"httponly", "secure", "samesite=lax"} <= set(cookie.lower().split("; "))
    assert upload.json()["error"]["code"] == "upload.not_a_picture"
    assert "127.9.9.9" not in server.log
    with connect(
        f"{public_url.replace('https', 'wss')}/t/{table_id}/socket",
        ssl=tls,
        origin=public_url,
        additional_headers={"Cookie": cookie.partition(";")[0]},
        proxy=None,
    ) as page:
        assert "Sec-WebSocket-Extensions" not in page.response.headers
        page.send(json.dumps({"type": "send", "id": "a", "text": "por HTTPS"}))
        while "por HTTPS" not in page.recv(PATIENCE):
            pass


@pytest.fixture
def browser(proxied, certificate):
    tls = ssl.create_default_context(cafile=certificate[0])
    with httpx.Client(base_url=proxied[1], verify=tls, trust_env=False) as client:
        yield client


def test_an_oversized_upload_is_always_refused_in_our_words(proxied, browser):
    browser.post(proxied[0].owner_link, data={"name": "Marta", "password": PASSWORD})
    table = browser.post("/", data={"name": "La cripta", "game": "generic"}).headers["location"]
    address = table.replace("/t/", "/api/v1/tables/") + "/pictures"

    answers = [browser.post(address, content=bytes(40 << 20)) for _ in range(12)]

    assert [answer.status_code for answer in answers] == [413] * 12


def test_a_link_that_is_opened_while_the_server_is_down_is_not_logged(proxied, browser, tmp_path):
    proxied[0].stop()

    assert browser.get("/join/the-secret").status_code == 502
    assert "the-secret" not in (tmp_path / "proxy.log").read_text()


def test_plain_http_leads_to_the_public_address_and_a_proxy_never_loops(start_server):
    public = "https://mesa.example"
    server = start_server("--public-url", public)
    with httpx.Client(base_url=server.url, trust_env=False) as client:
        at_home = {"Host": "192.168.1.20:8000"}
        sent_on = client.get("/login?next=%2Faccount", headers=at_home)
        assert sent_on.headers["location"] == f"{public}/login?next=%2Faccount"
        assert client.get("/api/v1/tables", headers=at_home).status_code == 401
        for proxied in (
            {"Host": "mesa.example"},
            {"X-Forwarded-For": "127.0.0.2"},
            {"Sec-Fetch-Site": "none"},
        ):
            assert client.get("/login", headers=proxied).status_code == 200

        form = {"name": "Marta", "password": PASSWORD}
        behind_a_proxy = client.post(
            server.owner_link.removeprefix(public), data=form, headers={"Origin": public}
        )
        on_this_machine = client.post(
            "/login", data=form, headers={"Origin": server.url, "Sec-Fetch-Site": "same-origin"}
        )
    assert "; Secure" in behind_a_proxy.headers["set-cookie"]
    assert "; Secure" not in on_this_machine.headers["set-cookie"]
