import shutil
import subprocess

import httpx
import pytest

from tests.support import cloudflared, servers
from tests.support.groups import gather, services_on


@pytest.fixture
async def services(database_url, tmp_path):
    async with services_on(database_url, tmp_path / "data") as services:
        yield services


@pytest.fixture
async def group(services):
    return await gather(services)


@pytest.fixture
def certificate(tmp_path):
    """A self-signed certificate for localhost, and its key."""
    if shutil.which("openssl") is None:
        pytest.skip("openssl is not installed")
    files = tmp_path / "fullchain.pem", tmp_path / "privkey.pem"
    request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes"
    names = "-subj /CN=localhost -addext subjectAltName=DNS:localhost"
    command = [*request.split(), *names.split(), "-out", files[0], "-keyout", files[1]]
    subprocess.run(command, check=True, capture_output=True)
    return files


@pytest.fixture
def stand_in(tmp_path, monkeypatch):
    """The folder of the only `cloudflared` that this test's servers can find."""
    monkeypatch.setitem(servers._ENVIRONMENT, "PATH", cloudflared.install(tmp_path / "bin"))
    return tmp_path / "bin"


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
