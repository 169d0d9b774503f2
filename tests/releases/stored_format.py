"""The manifest of all that a table can store. It names no class, since the data does not."""

import fnmatch
import re
from itertools import chain
from pathlib import Path
from string import Formatter

import msgspec
from msgspec import inspect

import tirada.games  # noqa: F401 (it declares records and cards)
from tests.releases.manifests import NEEDS, gathered
from tirada.dice.result import Roll
from tirada.language import Phrase, catalog
from tirada.server.live.submission import StoredAnswer
from tirada.table.cards.attempt import Attempt
from tirada.table.model.codec import _Snapshot
from tirada.table.model.events import Entry
from tirada.table.model.posts import AnyCard, Card, Post, Who
from tirada.table.model.values import AnyRecord, Record

# Each is described once, and any other struct wherever it is used. Releases keep these names.
_NAMED = {
    Entry: "entry",
    Post: "post",
    Phrase: "phrase",
    Roll: "roll",
    Who: "who",
    Attempt: "attempt",
    _Snapshot: "snapshot",
    StoredAnswer: "answer",
}
_BY_TAG = {AnyRecord: "record", AnyCard: "card"}
_PLAIN = {
    inspect.NoneType: "null",
    inspect.BoolType: "bool",
    inspect.IntType: "int",
    inspect.FloatType: "float",
    inspect.StrType: "str",
    inspect.BytesType: "bytes",
}
_STORED_WORDINGS = Path(__file__).with_name("stored_wordings.txt")


def stored_format():
    roots = {name: kind for kind, name in _NAMED.items()}
    for base, name in ((Record, "record"), (Card, "card")):
        roots |= {f"{name} {kind.__struct_config__.tag}": kind for kind in _tagged(base)}
    facts = [it for name, kind in roots.items() for it in _struct(name, inspect.type_info(kind))]
    return gathered([*facts, *_wordings()])


def _tagged(base):
    for kind in base.__subclasses__():
        if kind.__struct_config__.tag and kind.__module__.startswith("tirada."):
            yield kind
        yield from _tagged(kind)


def _struct(subject, struct):
    if struct.tag:
        yield subject, f"{struct.tag_field} is {struct.tag}"
    if struct.forbid_unknown_fields:
        yield subject, "refuses unknown fields"
    for index, field in enumerate(struct.fields):
        name = f"{index} {field.encode_name}" if struct.array_like else field.encode_name
        if field.required:
            yield subject, NEEDS + name
        else:
            # A default is left out when stored, so a new one would change old data.
            made = field.default_factory is not msgspec.NODEFAULT
            default = field.default_factory() if made else field.default
            yield subject, f"{name} = {msgspec.json.encode(default).decode()}"
        yield from _values(subject, name, field.type)


def _values(subject, place, kind):
    """One fact for each thing that the place can hold, so that it may come to hold more."""
    match kind:
        case inspect.UnionType():
            for each in kind.types:
                yield from _values(subject, place, each)
        case inspect.StructType() if kind.cls in _NAMED:
            yield subject, f"{place}: {_NAMED[kind.cls]}"
        case inspect.StructType() if issubclass(kind.cls, Record):
            yield subject, f"{place}: record {kind.tag}"
        case inspect.StructType():
            yield from _struct(f"{subject}.{place}" + (f" {kind.tag}" if kind.tag else ""), kind)
        case inspect.CustomType():
            yield subject, f"{place}: {_BY_TAG[kind.cls]}"
        case inspect.EnumType():
            yield from ((subject, f"{place}: {each.value!r}") for each in kind.cls)
        case inspect.LiteralType():
            yield from ((subject, f"{place}: {each!r}") for each in kind.values)
        case inspect.CollectionType():
            yield from _values(subject, f"{place}[]", kind.item_type)
        case inspect.TupleType():
            for index, each in enumerate(kind.item_types):
                yield from _values(subject, f"{place}[{index}]", each)
        case inspect.DictType():
            yield from _values(subject, f"{place}{{key}}", kind.key_type)
            yield from _values(subject, f"{place}{{}}", kind.value_type)
        case _:
            yield subject, f"{place}: {_PLAIN[type(kind)]}"


def stored_wordings():
    patterns = re.sub("#.*", "", _STORED_WORDINGS.read_text("utf-8")).split()
    return {pattern: fnmatch.filter(catalog.wordings(), pattern) for pattern in patterns}


def _wordings():
    for key in chain.from_iterable(stored_wordings().values()):
        yield f"text {key}", None
        for text in catalog.wordings()[key].values():
            names = (name for _, name, _, _ in Formatter().parse(text) if name)
            yield from ((f"text {key}", NEEDS + name) for name in names)
