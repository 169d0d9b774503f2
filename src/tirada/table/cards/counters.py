"""Clocks, which fill up, and counters, which only count."""

from typing import Self

from tirada.language import phrase
from tirada.table.drafting.view import View
from tirada.table.model.layout import Blocks, Meter, Text, Tone
from tirada.table.model.posts import Card
from tirada.table.model.values import Record, Scope
from tirada.table.secrecy.reader import Reader


class Counter(Record, frozen=True, tag="counter"):
    scope = Scope.TABLE
    versioned = False
    name: str
    value: int = 0
    size: int = 0  # a clock's segments. A counter has none
    hidden: bool = False
    home: str | None = None  # made in a hidden scene, and known only to those who see it

    def shown_to(self, reader: Reader) -> Self | None:
        return None if self.hidden or (self.home and self.home not in reader.scenes) else self


def counters_here(view: View) -> list[Counter]:
    """By name: their order would tell when a hidden one was made."""
    known = view.known.all(Counter).values()
    here = (each for each in known if each.home in (None, view.scene.id))
    return sorted(here, key=lambda each: each.name)


class CounterCard(Card, frozen=True, tag="counter"):
    name: str
    value: int
    size: int = 0
    change: int = 0

    def layout(self) -> Blocks:
        name = self.name
        label = phrase("counter.moved", name=name, change=self.change) if self.change else name
        if not self.size:
            return (Text(phrase("counter.at", name=label, value=self.value), Tone.STRONG),)
        if self.value < self.size:
            return (Meter(label, self.value, self.size),)
        return Meter(label, self.value, self.size, tone=Tone.BAD), Text(phrase("counter.full"))
