"""What a game gives so that its weapons and armour can be kept in a table's library."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

from tirada.language import Label
from tirada.table.drafting.view import View
from tirada.table.model.layout import Form
from tirada.table.syntax.words import Vocabulary, Words

Item = TypeVar("Item")


@dataclass(frozen=True)
class GearKind(Generic[Item]):
    key: str  # the English name of the command that puts one on a sheet
    terms: Vocabulary[str]
    read: Callable[[View, str, Words], Item]  # all that follows its name
    summary: Callable[[View, Item], Label]
    form: Callable[[View, str, Item], Form]  # whose line starts with that text
    blank: Item
