"""What players ask of the GM, until it is approved or turned down."""

from typing import Self

from tirada.language import Label
from tirada.table.cards.powers import Casting, Power
from tirada.table.model.values import Record, Value
from tirada.table.secrecy.reader import Reader

MOST_REQUESTS = 40


class Harming(Value, frozen=True, tag="harming"):
    """A power's effects on another player's character."""

    target: str
    casting: Casting


class Raising(Value, frozen=True, tag="raising"):
    trait: str
    level: int  # the one that it would reach


class Learning(Value, frozen=True, tag="learning"):
    power: Power


class Presenting(Value, frozen=True, tag="presenting"):
    """The character, as its `Creation` has it."""


class Request(Value, frozen=True):
    summary: Label
    subject: Harming | Raising | Learning | Presenting
    price: int = 0  # in experience, which is set aside meanwhile


class Requests(Record, frozen=True, tag="requests"):
    """By the character who asks, oldest first."""

    pending: tuple[Request, ...] = ()

    def shown_to(self, reader: Reader) -> Self | None:
        return self if self.pending and reader.characters[self.id].owner else None
