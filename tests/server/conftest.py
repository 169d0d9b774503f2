import httpx
import pytest

from tests.groups import gather, services_on


@pytest.fixture
async def services(database_url, tmp_path):
    async with services_on(database_url, tmp_path / "data") as services:
        yield services


@pytest.fixture
async def group(services):
    return await gather(services)


@pytest.fixture
async def client_for():
    """Makes HTTP clients for a real server's API."""
    clients = []

    def make(server, token=None):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        base = f"{server.url}/api/v1"
        clients.append(httpx.AsyncClient(base_url=base, headers=headers, timeout=60, verify=False))
        return clients[-1]

    yield make
    for client in clients:
        await client.aclose()
