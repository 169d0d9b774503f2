"""How often things may be done."""

from sqlalchemy import Connection

from tirada.server.common.refusals import TooFast
from tirada.server.common.sources import now
from tirada.store import Database
from tirada.store.db import rate_limits
from tirada.store.db.rate_limits import Rate

COMMANDS = Rate(burst=30, interval=200)
TYPING = Rate(burst=1, interval=2_000)
LOGINS_BY_NAME_AND_ADDRESS = Rate(burst=10, interval=60_000)
LOGINS_BY_ADDRESS = Rate(burst=50, interval=10_000)
LOGINS_BY_NAME = Rate(burst=100, interval=60_000)
SIGN_UPS = Rate(burst=60, interval=10_000)
UPLOADS = Rate(burst=30, interval=60_000)
FOLDERS = Rate(burst=10, interval=300_000)
NEW_NAMES = Rate(burst=10, interval=60_000)
OWN_DATA = Rate(burst=10, interval=60_000)
LETTERS = Rate(burst=5, interval=1_200_000)
LETTERS_BY_ADDRESS = Rate(burst=20, interval=300_000)
TEST_NOTICES = Rate(burst=10, interval=60_000)
NEW_TABLES = Rate(burst=250, interval=60_000)


class Allowances:
    """One rate for each member of a table, kept in memory."""

    def __init__(self, rate: Rate) -> None:
        self._rate = rate
        self._full_at: dict[str, int] = {}

    def use(self, member_id: str) -> bool:
        moment, full_at = now(), self._full_at.get(member_id, 0)
        if not self._rate.allows(full_at, moment):
            return False
        self._full_at[member_id] = self._rate.after_use(full_at, moment)
        return True

    def require(self, member_id: str) -> None:
        if not self.use(member_id):
            raise self.too_fast()

    def charge(self, member_id: str, uses: int) -> None:
        """For work that turned out to be worth more. It may leave them in debt."""
        if uses:
            full_at = max(self._full_at.get(member_id, 0), now())
            self._full_at[member_id] = full_at + uses * self._rate.interval

    def require_no_debt(self, member_id: str) -> None:
        if self._full_at.get(member_id, 0) > now() + self._rate.burst * self._rate.interval:
            raise self.too_fast()

    def too_fast(self) -> TooFast:
        a_second = 1000 // self._rate.interval
        return TooFast("limit.commands", burst=self._rate.burst, a_second=a_second)


async def require(database: Database, limits: dict[str, Rate]) -> None:
    """Take one use of each, or of none. Every server on the database counts them together."""

    def use_all(connection: Connection) -> None:
        for key, rate in limits.items():
            if not rate_limits.use(connection, key, rate, now()):
                raise TooFast("limit.attempts", seconds=rate.interval // 1000)

    await database.write(use_all)
