"""Rate limits that every server on the database shares.

A limit is kept as one time: when its whole burst will be available again. Each use moves that
time one interval on, and a use that would move it more than a burst ahead is turned down.
"""

from dataclasses import dataclass
from hashlib import sha256

from sqlalchemy import Connection, case, delete, update

from tirada.store.db.engines import upsert
from tirada.store.db.schema import rate_limits


@dataclass(frozen=True, slots=True)
class Rate:
    burst: int
    interval: int  # milliseconds to earn one more use

    def allows(self, full_at: int, now: int) -> bool:
        return full_at <= now + (self.burst - 1) * self.interval

    def after_use(self, full_at: int, now: int) -> int:
        return max(full_at, now) + self.interval


def _stored(key: str) -> str:
    # Keys hold addresses, and names that may be mistyped passwords.
    return sha256(key.encode(errors="replace")).hexdigest()


def use(connection: Connection, key: str, rate: Rate, now: int) -> bool:
    """Take one use, if there is one left."""
    full_at = rate_limits.c.full_at
    return bool(
        connection.execute(
            upsert(connection, rate_limits)
            .values(key=_stored(key), full_at=now + rate.interval)
            .on_conflict_do_update(
                index_elements=["key"],
                set_={"full_at": case((full_at > now, full_at), else_=now) + rate.interval},
                where=full_at <= now + (rate.burst - 1) * rate.interval,
            )
            .returning(full_at)
        ).all()
    )


def give_back(connection: Connection, uses: dict[str, Rate]) -> None:
    for key, rate in uses.items():
        earlier = rate_limits.c.full_at - rate.interval
        connection.execute(
            update(rate_limits).where(rate_limits.c.key == _stored(key)).values(full_at=earlier)
        )


def forget_rested(connection: Connection, now: int) -> None:
    connection.execute(delete(rate_limits).where(rate_limits.c.full_at <= now))
