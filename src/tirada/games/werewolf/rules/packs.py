"""A pack: its members, and what its totem gives each of them."""

from typing import Self

from msgspec.structs import replace

from tirada.table.cards.effects import Effect
from tirada.table.cards.powers import traits_in
from tirada.table.model.lookup import Lookup
from tirada.table.model.values import Record, Scope
from tirada.table.secrecy.reader import Reader


class Pack(Record, frozen=True, tag="ww.pack"):
    scope = Scope.TABLE
    name: str
    members: tuple[str, ...] = ()
    totem: str = ""
    effects: tuple[Effect, ...] = ()
    notes: str = ""

    def shown_to(self, reader: Reader) -> Self | None:
        """It is part of each member's sheet."""
        if not any(map(reader.reads, self.members)):
            return None
        return replace(self, members=reader.among(self.members))

    def traits_used(self) -> tuple[str, ...]:
        return traits_in(self.effects)


def pack_of(view: Lookup, id: str) -> Pack | None:
    found = next((each for each in view.all(Pack).values() if id in each.members), None)
    return found and view.get(Pack, found.id)  # so that undo knows what was read
