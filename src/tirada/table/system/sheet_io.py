"""What a game tells the readers and the writer of sheet files.

A reader changes no sheet. It makes claims, each of which is part of a command that one could
type, so a file obeys the same ranges and permissions as a member does.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, TypeAlias, TypeVar

import msgspec

from tirada.language import Label, Language, Phrase, Refusal, fold, phrase, say
from tirada.table.drafting.view import View
from tirada.table.model.records import Character
from tirada.table.syntax import words

T = TypeVar("T")

LONGEST_TEXT = 300
CLAIMED_WITH = ("skill", "sheet", "weapon", "armor", "system", "form", "power", "notes")
"""The commands that a file can give."""
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff]")
_WHOLE = re.compile(r"\s*([-+]?[0-9]{1,9})(?:\.00?)?\s*")


@dataclass(frozen=True, slots=True)
class Claim:
    """`/sheet NAME: SUBJECT VALUE` or, with another command, `/weapon NAME: SUBJECT, VALUE`."""

    source: Label  # how the file put it
    key: str  # two claims with one key are about the same thing
    subject: Label
    value: Label
    command: str = "sheet"
    fixed: bool = False  # to be written down even if it is what the rules would derive
    plainer: "Claim | None" = None  # what to settle for, if this one is refused
    is_given: bool = False  # its `value` says how the table has it already, and nothing is saved

    def typed(self, language: Language) -> str:
        """What follows the character's name in its command."""
        subject, value = say(self.subject, language), say(self.value, language)
        if self.command == "notes":
            return f"change: {value}"
        if self.command == "sheet":
            return f"{subject} {value}"
        return f"{subject}, {value}" if value else subject


@dataclass(frozen=True, slots=True)
class Omission:
    """Something in a file that will not reach the sheet."""

    source: Label
    reason: Phrase


Findings: TypeAlias = Iterator[Claim | Omission]


def squeezed(name: str) -> str:
    """What `Primal-Urge`, `primal_urge` and `primalurge` have in common."""
    return _squeezed(name[:LONGEST_TEXT])


@lru_cache(maxsize=4096)  # every sheet's fields have the same thousand names
def _squeezed(name: str) -> str:
    return "".join(filter(str.isalnum, fold(name)))


class Fields:
    """What one sheet can hold, in the order in which it has to be set."""

    def __init__(self, labels: Mapping[str, Label], aliases: Iterable[tuple[str, str]]) -> None:
        self.labels = dict(labels)
        self.keys: dict[str, str] = {}
        for key, label in labels.items():
            self.add(key, label)
        for alias, key in aliases:
            self.keys.setdefault(squeezed(alias), key)

    def add(self, key: str, label: Label) -> None:
        self.labels[key] = label
        for name in (*words.spellings(label), key):
            self.keys.setdefault(squeezed(name), key)

    def key_of(self, name: str) -> str | None:
        return self.keys.get(squeezed(name))

    def claim(self, source: Label, key: str, value: Label) -> Claim:
        if isinstance(value, str) and value.startswith("-"):
            value = f"= {value}"  # or it would be taken off what the sheet has
        return Claim(source, key, self.labels[key], value)

    def number(self, source: Label, name: str, value: object) -> Claim:
        return self.claim(source, self.need(name), str(whole(value)))

    def text(self, source: Label, name: str, value: object) -> Claim:
        return self.claim(source, self.need(name), quoted(value))

    def specialty(self, source: Label, name: str, value: str) -> Claim:
        key = self.need(name)
        subject = phrase("sheet_file.pair", first=self.labels["specialty"], second=self.labels[key])
        return Claim(source, f"specialty {key}", subject, value)

    def need(self, name: str) -> str:
        key = self.key_of(name)
        if key is None:
            raise Refusal("sheet_file.no_place")
        return key


def whole(value: object) -> int:
    """A whole number, which a file may hold as a string."""
    if isinstance(value, int | float | str) and (match := _WHOLE.fullmatch(str(value))):
        return int(match[1])
    raise Refusal("sheet_file.not_a_number")


def quoted(value: object) -> str:
    """A file's text as one word of a command, whatever it holds."""
    if not isinstance(value, str) or len(value) > LONGEST_TEXT:
        raise Refusal("sheet_file.odd_value")
    text = " ".join(value.split())
    if not text.isprintable():
        raise Refusal("sheet_file.odd_value")
    return text and words.quoted(text)


def gear(source: Label, command: str, name: str, terms: Iterable[Label]) -> Claim:
    value = phrase("sheet_file.terms", terms=tuple(terms))
    return Claim(source, f"{command} {fold(name)}", quoted(name), value, command)


def note(source: Label, text: Label) -> Claim:
    """A paragraph for the sheet's notes."""
    return Claim(source, "notes", "", text, "notes")


def given(source: Label, text: Label) -> Claim:
    return Claim(source, f"given {say(source, Language.ENGLISH)}", "", text, "", is_given=True)


def as_text(value: object) -> str:
    """With its line breaks, and nothing that cannot be stored."""
    if not isinstance(value, str):
        raise Refusal("sheet_file.odd_value")
    return "\n".join(_UNPRINTABLE.sub(" ", line) for line in value.splitlines()).strip()


def shaped(value: object, shape: type[T]) -> T:
    try:
        return msgspec.convert(value, shape, strict=False)
    except (msgspec.ValidationError, UnicodeError):
        raise Refusal("sheet_file.odd_value") from None


def cite(path: Label, value: object) -> Label:
    """A JSON field, as an omission names it."""
    if isinstance(value, dict):
        value = value.get("name")
    if not isinstance(value, str | int | float):
        return path
    return phrase("sheet_file.cited", name=path, value=str(value))


def tried(
    path: Label, value: object, read: Callable[..., Claim], *before: object
) -> Claim | Omission:
    """`read(source, *before, value)`, so that one odd field leaves the others alone."""
    source = cite(path, value)
    try:
        return read(source, *before, value)
    except Refusal as refusal:
        return Omission(source, refusal.phrase)


def each_of(path: str, value: object, read: Callable[..., Claim]) -> Findings:
    """`read(source, name, value)` for an object's fields."""
    if not isinstance(value, dict):
        yield Omission(cite(path, value), phrase("sheet_file.odd_value"))
        return
    for name, inner in value.items():
        yield tried(f"{path}.{name}", inner, read, name)


def each_in(path: str, value: object, read: Callable[..., Claim]) -> Findings:
    """`read(source, item)` for a list's items."""
    if not isinstance(value, list):
        yield Omission(cite(path, value), phrase("sheet_file.odd_value"))
        return
    for item in value:
        yield tried(path, item, read)


@dataclass(frozen=True, slots=True)
class Jargon:
    """What else a game's players write on their sheets, besides the names of its fields."""

    titles: tuple[str, ...]  # the game's names, which are no character's
    unkept: tuple[str, ...]  # labels of what the sheet has no place for
    of_gear: str  # the field that a piece of gear has too
    gear: tuple[str, ...] = ()  # squeezed words that announce such gear
    costs: tuple[str, ...] = ()  # the fields that may follow a power's name as its cost
    lists: Mapping[str, str] = field(default_factory=dict)  # kinds of power, by their headings
    noted: tuple[str, ...] = ()  # labels of what goes to the notes
    levels: Mapping[str, int] = field(default_factory=dict)  # by name, in lower case


class SheetIO(ABC):
    jargon: Jargon
    worded: tuple[str, ...]
    """The fields whose value is words. The others take a number."""
    derived: tuple[str, ...] = ()
    """The traits that follow from others unless they are written down."""
    has_vehicles: bool = False
    is_free_form: bool = False
    """Whether any name makes a field."""

    @abstractmethod
    def fields(self, view: View, character: Character) -> Fields: ...

    @abstractmethod
    def details(self, view: View, character: Character) -> dict[str, Any]:
        """What a file holds besides `Sheets.data`."""

    @abstractmethod
    def read_detail(self, fields: Fields, name: str, value: object, document: Any) -> Findings:
        """One field of `data` or `details`, other than the traits."""

    @abstractmethod
    def read_fraction(self, key: str, first: int, second: int) -> dict[str, int]:
        """What `Voluntad 5/3` sets. Nothing, if it can be read in two ways."""

    @abstractmethod
    def read_specialty(self, fields: Fields, source: str, key: str, text: str) -> Claim:
        """What stands in brackets beside a trait."""

    def has_levels(self, key: str) -> bool:
        """Whether that field's value may be given as one of the jargon's `levels`."""
        return False

    def is_of_another_shape(self, note: str) -> bool:
        """Whether the value after `Fuerza (NOTE)` is not the one that the sheet keeps."""
        return False

    def read_words(self, fields: Fields, source: str, key: str, text: str) -> Claim:
        """The text beside one of the `worded` fields."""
        return fields.text(source, key, text)

    def shared(self, view: View, character: Character) -> dict[str, Any]:
        """What an export holds of the parts that its sheet has in common with others."""
        return {}

    def read_shared(self, view: View, character: Character, name: str, value: object) -> Findings:
        """One field of `shared`."""
        return iter(())

    def read_foreign(self, view: View, fields: Fields, document: dict[str, Any]) -> Findings | None:
        """Another program's JSON, if this game knows it."""
        return None
