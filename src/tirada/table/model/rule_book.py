"""House rules and tables of numbers: their defaults, from a TOML file, and what may replace them.

`[choices]` lists each house rule's values, the default first. Each `[numbers.NAME]` has `values`
by row, the `range` they must keep to, the prefix of the phrases that name its `rows`, and
`rising = true` when each row must exceed the one before.
"""

import tomllib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from tirada.language import Phrase
from tirada.table.model.values import Record, Scope


class Rule(Record, frozen=True, tag="rule"):
    """By key (`botch`, `difficulty.easy`): this table's value in place of the default."""

    scope = Scope.TABLE
    value: int | str


@dataclass(frozen=True, slots=True)
class HouseRule:
    key: str
    prefix: str
    values: tuple[str, ...]

    def text(self, part: str) -> Phrase:
        """Its `name`, what it is `about`, or the name of one of its values."""
        return Phrase(f"{self.prefix}.rule.{self.key}.{part}")


@dataclass(frozen=True, slots=True)
class NumberTable:
    key: str
    prefix: str
    rows: str
    values: dict[str, int]
    range: tuple[int, int]
    rising: bool

    @property
    def name(self) -> Phrase:
        return Phrase(f"{self.prefix}.numbers.{self.key}")

    def row(self, row: str) -> Phrase:
        return Phrase(f"{self.rows}.{row}")


class RuleBook:
    def __init__(self, prefix: str, path: Path) -> None:
        self._prefix = prefix
        self._path = path

    @cached_property
    def data(self) -> dict[str, Any]:
        return tomllib.loads(self._path.read_text("utf-8"))

    @cached_property
    def choices(self) -> dict[str, HouseRule]:
        listed = self.data.get("choices", {})
        own = {key: HouseRule(key, self._prefix, tuple(values)) for key, values in listed.items()}
        shared = [HouseRule("gm_characters", "table", ("guarded", "open"))]
        if "prices" in self.numbers:
            shared.append(HouseRule("approval", "table", ("asked", "through")))
        return own | {each.key: each for each in shared}

    @cached_property
    def numbers(self) -> dict[str, NumberTable]:
        return {
            key: NumberTable(
                key,
                self._prefix,
                table["rows"],
                table["values"],
                tuple(table["range"]),
                table.get("rising", False),
            )
            for key, table in self.data.get("numbers", {}).items()
        }
