"""A form takes effect once, and each copy of it gets the same answer."""

import asyncio
import re

import httpx
import pytest

from tests.support.groups import PASSWORD

pytestmark = pytest.mark.anyio


@pytest.fixture
def server(start_server, database_url):
    return start_server("--database", database_url)


class Browser(httpx.AsyncClient):
    def __init__(self, server):
        super().__init__(base_url=server.url, trust_env=False, timeout=60)

    async def tap_thrice(self, page, action=None, **fields):
        """Twice at once and then once more, having heard no answer but the last."""
        fields["once"] = re.search(r'name="once" value="(.+?)"', (await self.get(page)).text)[1]
        *both, last = [self.build_request("POST", action or page, data=fields) for _ in range(3)]
        answers = await asyncio.gather(*map(self.send, both))
        if "cookie" not in last.headers:
            self.cookies.clear()
        answers.append(await self.send(last))
        assert len({(it.status_code, it.headers.get("location")) for it in answers}) == 1
        assert answers[0].status_code < 400
        return answers

    async def tables(self):
        return (await self.get("/api/v1/tables")).json()


async def test_from_the_owners_link_to_a_new_password(server):
    async with Browser(server) as marta, Browser(server) as ana:
        await marta.tap_thrice(server.owner_link, name="Marta", password=PASSWORD)
        [*_, created] = await marta.tap_thrice("/", name="La cripta", game="generic")
        assert len(await marta.tables()) == 1

        invitations = f"{created.headers['location']}/invitations"
        await marta.tap_thrice(invitations, role="player")
        [link] = re.findall(r"/join/[\w-]+", (await marta.get(invitations)).text)
        await ana.tap_thrice(link, name="Ana", password=PASSWORD)
        assert len(await ana.tables()) == 1

        await ana.post(f"{created.headers['location']}/leave")
        await ana.tap_thrice(link, name="Ana")
        assert len(await ana.tables()) == 1

        shown = await ana.tap_thrice("/account", "/account/tokens", label="Mi bot")
        [token] = {re.search(r"tirada_[\w-]{32}", it.text)[0] for it in shown}
        assert shown[-1].text.count("Mi bot") == 1
        as_bot = {"Authorization": f"Bearer {token}"}
        assert (await ana.get("/api/v1/tables", headers=as_bot)).status_code == 200

        new = "another password"
        [*_, changed] = await ana.tap_thrice("/account", "/account/password", old=PASSWORD, new=new)
        assert "Password changed" in (await ana.get(changed.headers["location"])).text


async def test_a_copy_does_not_revive_a_session_that_has_ended(server):
    async with Browser(server) as marta:
        [*_, first] = await marta.tap_thrice(server.owner_link, name="Marta", password=PASSWORD)
        await marta.post("/logout")
        await marta.send(first.request)
        assert (await marta.get("/api/v1/tables")).status_code == 401
