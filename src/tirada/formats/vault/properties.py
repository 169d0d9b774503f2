"""The YAML at the top of a note."""

import re
from dataclasses import dataclass
from functools import lru_cache

import yaml

from tirada.language import Language, Refusal, fold, phrase, say
from tirada.table.model.pages import PageKind

_FRONT = re.compile(r"\A\s*---[ \t]*\n(.*?)^(?:---|\.\.\.)[ \t]*$", re.DOTALL | re.MULTILINE)
_LONGEST = 10_000
_OURS = "tirada-"
_KINDS = {
    fold(say(phrase(f"notebook.{number}.{kind}"), language)): kind
    for kind in PageKind
    for number in ("kind", "kinds")
    for language in Language
} | dict.fromkeys(("pnj", "pnjs", "npc", "npcs", "personajes", "characters"), PageKind.PERSON)


@dataclass(frozen=True, slots=True)
class Properties:
    title: str = ""  # when a file's name cannot hold it
    kind: PageKind | None = None
    aliases: tuple[str, ...] = ()
    audience: str = ""
    members: tuple[str, ...] = ()
    locked: bool = False


def kind_called(name: str) -> PageKind | None:
    return _KINDS.get(fold(name))


@lru_cache(maxsize=256)  # most pages have the same
def written(properties: Properties) -> str:
    ours = {
        "title": properties.title,
        "kind": properties.kind and properties.kind.value,
        "audience": properties.audience,
        "members": list(properties.members),
        "locked": properties.locked,
    }
    every = {"aliases": list(properties.aliases)} | {_OURS + key: it for key, it in ours.items()}
    given = {key: value for key, value in every.items() if value}
    return f"---\n{yaml.safe_dump(given, allow_unicode=True, sort_keys=False)}---\n"


def read(note: str) -> tuple[Properties, list[str], str]:
    """What Tirada knows of them, the others as lines, and the rest of the note."""
    front = _FRONT.match(note[:_LONGEST])
    try:
        found = yaml.load(front[1], yaml.BaseLoader) if front else None  # it makes only strings
    except (yaml.YAMLError, RecursionError):
        raise Refusal("vault.bad_properties") from None
    if not (front and isinstance(found, dict)):
        return Properties(), [], note
    lists = {key.lower(): _listed(value) for key, value in found.items()}
    aliases = (*lists.pop("aliases", ()), *lists.pop("alias", ()))
    title, kind, audience, locked = (
        "".join(lists.pop(_OURS + key, ())[:1]) for key in ("title", "kind", "audience", "locked")
    )
    members = lists.pop(f"{_OURS}members", ())
    properties = Properties(title, kind_called(kind), aliases, audience, members, locked == "true")
    others = [f"- {key}: {', '.join(values)}" for key, values in lists.items() if values]
    return properties, others, note[front.end() :]


def _listed(value: object, depth: int = 2) -> tuple[str, ...]:
    """Only so deep and so many, since YAML's references can multiply a few lines without end."""
    if isinstance(value, str):
        return (value,) if value else ()
    if isinstance(value, dict):
        value = [f"{key}: {each}" for key, each in value.items() if isinstance(each, str)]
    items = value[:50] if isinstance(value, list) and depth else []
    return tuple(each for item in items for each in _listed(item, depth - 1))[:50]
