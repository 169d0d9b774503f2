import pytest

from tirada.server.common.sources import now
from tirada.server.notices import sender


class Clock:
    """The sender's, which runs ahead of the real one."""

    ahead = 0

    def __call__(self):
        return now() + self.ahead

    async def pass_time(self, services, seconds):
        self.ahead += int(seconds * 1000)
        await services.sender.drain()


@pytest.fixture
def clock(monkeypatch):
    monkeypatch.setattr(sender, "now", Clock())
    return sender.now
