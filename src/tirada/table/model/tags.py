"""Finding the class of a stored record or card by its tag, whichever game declares it."""

from functools import cache
from typing import Any

import msgspec

from tirada.table.model.posts import Card
from tirada.table.model.values import AnyRecord, Record


def decode_by_tag(base: type, data: Any) -> Any:
    """The `dec_hook` for fields of type `AnyRecord` and `AnyCard`."""
    if not isinstance(data, dict) or not isinstance(data.get("type"), str):
        raise ValueError("expected an object with a type")
    return msgspec.convert(data, _class_of(base, data["type"]), dec_hook=decode_by_tag)


@cache
def _class_of(base: type, tag: str) -> type:
    pending: list[Any] = [Record if base is AnyRecord else Card]
    for kind in pending:
        if kind.__struct_config__.tag == tag:
            return kind  # type: ignore[no-any-return]
        pending.extend(kind.__subclasses__())
    raise ValueError(f"unknown type {tag!r}")
