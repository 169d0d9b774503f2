"""A form that is sent twice, by a second tap or a reload, takes effect once."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from hashlib import sha256

from sqlalchemy import Connection

from tirada.language import Refusal
from tirada.server.common.sources import new_secret, now
from tirada.store import Database
from tirada.store.people import sent_forms


@dataclass(frozen=True, slots=True)
class SentForm:
    """Every copy has the same secret, so each can be given the session or token that one made."""

    secret: str = field(default_factory=new_secret)

    @property
    def _key(self) -> str:
        return sha256(f"form {self.secret}".encode()).hexdigest()

    def take_effect(self, connection: Connection, outcome: str = "") -> None:
        """In the transaction that does its work, which is undone if another copy came first."""
        if not sent_forms.claim(connection, self._key, outcome, now()):
            raise Refusal("server.sent_twice")

    async def once(self, database: Database, work: Callable[[], Awaitable[object]]) -> str:
        """The outcome of the copy that took effect."""
        if (outcome := await database.read(sent_forms.outcome_of, self._key)) is not None:
            return outcome
        try:
            await work()
        except Refusal:
            # Another copy may have got ahead, and taken the name or changed the password.
            if (outcome := await database.read(sent_forms.outcome_of, self._key)) is None:
                raise
            return outcome
        return await database.read(sent_forms.outcome_of, self._key) or ""
