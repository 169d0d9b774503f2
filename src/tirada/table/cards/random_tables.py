"""Tables that a roll picks a row of."""

from collections.abc import Iterator
from typing import Self

from tirada.dice.result import Roll
from tirada.table.model.layout import Blocks, Text, Throw, Tone
from tirada.table.model.posts import Card
from tirada.table.model.values import Scope, Setting, Value
from tirada.table.secrecy.reader import Reader


class Row(Value, frozen=True):
    low: int
    high: int
    text: str

    @property
    def span(self) -> str:
        return str(self.low) if self.low == self.high else f"{self.low}-{self.high}"


class RandomTable(Setting, frozen=True, tag="random_table"):
    scope = Scope.TABLE
    versioned = False
    name: str
    dice: str
    rows: tuple[Row, ...]  # rising, with no gap
    open: bool = False  # players read it and roll on it

    def shown_to(self, reader: Reader) -> Self | None:
        return self if self.open else None

    def row_for(self, total: int) -> Row:
        """Beyond either end, the row at that end."""
        return next((row for row in self.rows if total <= row.high), self.rows[-1])


class TableRoll(Card, frozen=True, tag="table_roll"):
    name: str
    roll: Roll
    result: str

    def rolls(self) -> Iterator[Roll]:
        yield self.roll

    def layout(self) -> Blocks:
        return Throw(self.roll, self.name, minor=True), Text(self.result, Tone.STRONG)
