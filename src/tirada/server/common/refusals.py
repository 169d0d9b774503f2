"""The refusals that HTTP tells apart."""

import logging

from tirada.language import Refusal
from tirada.store import StorageFailed
from tirada.store.people.past_seats import PastSeat


class NotLoggedIn(Refusal):
    pass


class Forbidden(Refusal):
    pass


class NotFound(Refusal):
    """It does not exist, or the asker may not know that it does."""


class Unseated(NotFound):
    """A table where the asker once sat, and so may be told what happened."""

    def __init__(self, seat: PastSeat) -> None:
        super().__init__(f"server.unseated.{seat.departure}")
        self.seat = seat


class TooLarge(Refusal):
    pass


class TooFast(Refusal):
    pass


class Stopping(Refusal):
    pass


class Fault(Refusal):
    """A bug of ours, which has been logged."""


_STATUSES: dict[type[Refusal], int] = {
    NotLoggedIn: 401,
    Forbidden: 403,
    NotFound: 404,
    Unseated: 404,
    TooLarge: 413,
    TooFast: 429,
    Fault: 500,
    Stopping: 503,
    StorageFailed: 503,
}


def fault_at(table_id: str, error: Exception) -> Fault:
    logging.getLogger("tirada.server").error("A line failed at table %s", table_id, exc_info=error)
    return Fault("server.fault")


def status_of(refusal: Refusal) -> int:
    return _STATUSES.get(type(refusal), 400)
