"""The server's clock, stopped, since kept data holds deadlines and sessions that run out."""

from contextlib import contextmanager
from dataclasses import dataclass
from unittest.mock import patch


@dataclass
class Clock:
    now: int  # in milliseconds

    def time_ns(self):
        return self.now * 1_000_000


@contextmanager
def stopped_at(now):
    with patch("tirada.server.common.sources.time", Clock(now)) as clock:
        yield clock
