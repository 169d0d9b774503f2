"""Data for a real server to start on, and the calls that tests make to its API."""

from dataclasses import dataclass
from uuid import uuid4

from tests.support.groups import gather, services_on
from tirada.table.model.records import Role


@dataclass
class Seeded:
    table_id: str
    invitation: str
    tokens: dict

    @property
    def path(self):
        return f"/tables/{self.table_id}"


async def seed(database_url, folder):
    """Marta runs a table for Ana and Kerr. Sol has an account, and has left."""
    async with services_on(database_url, folder) as services:
        group = await gather(services, players=("Ana", "Kerr", "Sol"))
        await group["Sol"].leave()
        invitation = await services.invitations.create(group["Marta"], Role.PLAYER)
        tokens = {name: await group.token_of(name) for name in group.sessions}
        return Seeded(group.table_id, invitation.token, tokens)


async def command(client, table, text, id=None):
    response = await client.post(f"{table}/commands", json={"id": id or uuid4().hex, "text": text})
    return response.raise_for_status().json()


async def events(client, table, cursor="", wait=0):
    response = await client.get(f"{table}/events", params={"cursor": cursor, "wait": wait})
    return response.raise_for_status().json()


async def said(client, table):
    """All the prose in the log."""
    posts = [event["post"] for event in (await events(client, table))["events"]]
    return [post["text"] for post in posts if post["kind"] not in ("notice", "card")]
