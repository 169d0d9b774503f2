"""What an account wants to be told, where, and at what hours."""

from datetime import datetime, time, timedelta
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

import msgspec
from sqlalchemy import Connection

from tirada.store.people import contacts, outbox
from tirada.store.people.outbox import DIGEST

KINDS = ("turn", "asked", "mention", "whisper", "reminder", DIGEST)
_USUAL = KINDS[:-1]


@cache
def time_zones() -> list[str]:
    return sorted(available_timezones())


class Choices(msgspec.Struct, frozen=True):
    kinds: dict[str, tuple[str, ...]] = {}  # by channel, where they are not the usual ones
    zone: str = ""  # UTC until one is chosen
    quiet: tuple[time, time] | None = None
    digest_at: time = time(9)

    def wants(self, channel: str, kind: str) -> bool:
        return ("turn" if kind == "cast" else kind) in self.kinds.get(channel, _USUAL)

    def quiet_until(self, moment: int) -> int | None:
        if self.quiet is None:
            return None
        start, end = (self._next(each, moment) for each in self.quiet)
        return end if end < start else None

    def next_digest(self, moment: int) -> int | None:
        is_wanted = any(DIGEST in each for each in self.kinds.values())
        return self._next(self.digest_at, moment) if is_wanted else None

    def _next(self, hour: time, moment: int) -> int:
        """When the account's clock next shows that hour."""
        zone = ZoneInfo(self.zone or "UTC")
        today = datetime.fromtimestamp(moment / 1000, zone).date()
        days = (datetime.combine(today + timedelta(days), hour, zone) for days in range(3))
        return next(at for day in days if (at := int(day.timestamp() * 1000)) > moment)


def load(connection: Connection, account_id: str) -> Choices:
    return msgspec.json.decode(contacts.choices_of(connection, account_id) or "{}", type=Choices)


def save(connection: Connection, account_id: str, choices: Choices, moment: int) -> None:
    contacts.put_choices(connection, account_id, msgspec.json.encode(choices).decode())
    outbox.cancel_digest(connection, account_id)
    if due := choices.next_digest(moment):
        outbox.add(connection, [outbox.digest_for(account_id, due)])
