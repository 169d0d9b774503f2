"""`--share`, against a stand-in for cloudflared."""

import json
import os
import re
import signal
from unittest.mock import Mock

import httpx
import psutil
import pytest
from msgspec.structs import replace

from tests.support.groups import PASSWORD
from tests.support.servers import eventually, run_tirada
from tirada.language import Language
from tirada.server.notices.push import Push
from tirada.server.outside import web_push
from tirada.server.outside.delivery import Message


def addresses_of(server):
    return list(dict.fromkeys(re.findall(r"https://[\w-]+\.trycloudflare\.com", server.log)))


def visitor(server, address):
    """As a browser's requests come out of the tunnel, with no cookie of an earlier address."""
    headers = {"Host": address.removeprefix("https://"), "Origin": address}
    headers["X-Forwarded-Proto"] = "https"
    return httpx.Client(base_url=server.url, headers=headers, trust_env=False)


def end_tunnel(server, stand_in, how):
    known = len(addresses_of(server))
    os.kill(int((stand_in / "pid").read_text()), how)
    return eventually(lambda: addresses_of(server)[known:])[0]


def sign(browser, path, name, password=PASSWORD):
    answer = browser.post(path, data={"name": name, "password": password})
    browser.headers["Cookie"] = answer.headers.get("set-cookie", "").partition(";")[0]
    return answer


def test_the_group_follows_a_tunnel_that_dies_or_is_dropped(stand_in, start_server):
    server = start_server("--share")
    [first] = addresses_of(server)
    assert (stand_in / "target").read_text() == server.url
    assert "Cloudflare can read" in server.log
    with visitor(server, first) as marta, visitor(server, first) as ana:
        sign(marta, server.owner_link.removeprefix(first), "Marta")
        table = marta.post("/", data={"name": "La cripta", "game": "generic"}).headers["location"]
        marta.post(f"{table}/invitations", data={"role": "player"})
        [invitation] = set(re.findall(r"/join/[\w-]+", marta.get(f"{table}/invitations").text))
        sign(ana, invitation, "Ana")
        seat = re.search(r'"member": ?"\w+"', ana.get(table).text)[0]

        second = end_tunnel(server, stand_in, signal.SIGKILL)
        links = marta.get(f"{table}/invitations").text
    assert f'value="{second}{table}"' in links
    assert f'value="{second}{invitation}"' in links
    assert first not in links

    third = end_tunnel(server, stand_in, signal.SIGUSR1)
    with visitor(server, third) as ana, visitor(server, third) as stranger:
        assert ana.get(table).headers["location"].startswith("/login")
        assert (
            ana.get(sign(ana, invitation, "ana").headers["location"]).headers["location"] == table
        )
        assert seat in ana.get(table).text
        refused = sign(stranger, invitation, "Ana", "somebody else's guess")
        assert "already at this table" in refused.text
        assert "set-cookie" not in refused.headers

    assert server.stop() == 0
    assert not psutil.pid_exists(int((stand_in / "pid").read_text()))
    assert "the-secret" not in server.log
    assert not list(server.data.glob("tunnel-*"))


def test_what_keeps_it_from_opening_is_said(stand_in, tmp_path):
    def refusal(*flags):
        done = run_tirada("serve", "--data", tmp_path / "data", "--port", "0", *flags)
        assert done.returncode == 2, done.stderr
        return done.stderr

    assert "its own address" in refusal("--share", "--public-url", "https://mesa.example")
    assert "only with --domain" in refusal("--http-port", "8080")
    (stand_in / "offline").touch()
    assert re.search("could not open the tunnel.*failed to request", refusal("--share"))
    (stand_in / "cloudflared").unlink()
    assert re.search(r"needs the program cloudflared.*\n.*cloudflared", refusal("--share"))


@pytest.mark.anyio
async def test_a_pushed_notice_leads_to_the_address_of_the_moment(services, tmp_path, monkeypatch):
    pushed, address = [], tmp_path / "address"
    monkeypatch.setattr(web_push, "deliver", lambda _, notice, *__: pushed.append(notice))
    push = Push(services.database, replace(services.options, tunnel_file=str(address)))
    await push.start()

    for site in ("https://one.example", "https://two.example"):
        address.write_text(site)
        await push.send(Mock(origin=site), Message(Language.ENGLISH, "Your turn", "", "/t/1"))
        assert json.loads(pushed.pop())["url"] == f"{site}/t/1"
    push.stop()
