import pytest

from tests.support.chats.discord import Discord
from tests.support.chats.pointing import point_at
from tests.support.chats.tables import Bridged
from tests.support.chats.telegram import Telegram
from tests.support.groups import gather, services_on
from tirada.bridges import running
from tirada.bridges.outbound import mirror

SECOND = 0.02  # of the services' rates, which here run that much faster


@pytest.fixture(params=[Discord, Telegram], ids=lambda kind: kind.name)
def kind(request):
    return request.param


@pytest.fixture
async def chat(kind, monkeypatch, caplog):
    from tirada.bridges.telegram import bot as telegram  # aiogram takes seconds to load

    for name in ("IN_A_CHAT", "IN_A_GROUP", "IN_ALL"):
        count, seconds = getattr(telegram, name)
        monkeypatch.setattr(telegram, name, (count, seconds * SECOND * 3))
    for module in (running, mirror):
        monkeypatch.setattr(module, "SECONDS_BETWEEN_LOOKS", 0.03)
        monkeypatch.setattr(module, "PAUSES", (0.05,) * 5)
    async with kind(SECOND).running() as service:
        point_at(service.name, service.url, monkeypatch.setattr)
        yield service
    assert service.faults == []
    logged = caplog.get_records("call")
    assert [it.getMessage() for it in logged if it.exc_info or "tOkEn" in it.getMessage()] == []


@pytest.fixture
def database_url(request, tmp_path):
    if getattr(request, "param", None) == "postgres":
        return request.getfixturevalue("postgres_url")
    return f"sqlite:///{tmp_path}/data/tirada.db"


@pytest.fixture
async def unlinked(chat, database_url, tmp_path):
    async with (
        services_on(database_url, tmp_path / "data") as services,
        running.running_bridges(services),
    ):
        yield Bridged(await gather(services, "cthulhutech"), chat)


@pytest.fixture
async def table(unlinked):
    return await unlinked.link_all()
