"""Phrases: a key and its arguments, worded only when a reader's language is known.

Wordings live beside the code that uses them, in any `texts/*.toml` of the package:

    [drama]
    left.es = "Te {points:queda|quedan} {points} de Drama."
    left.en = "You have {points} Drama left."

`{n:one|many}` picks a plural form, and a tuple argument becomes a list ("Ana, Kerr y Sol"),
a choice with `{names:or}`, or a bare enumeration with `{names:,}` or `{names:+}`.
"""

from __future__ import annotations

import tomllib
from collections.abc import Iterator
from enum import StrEnum
from functools import cache
from pathlib import Path
from string import Formatter
from typing import Any, TypeAlias

import msgspec


class Language(StrEnum):
    SPANISH = "es"
    ENGLISH = "en"


class Phrase(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    key: str
    args: dict[str, Argument] = msgspec.field(default_factory=dict)


# A plain string is a user's own text, and is never translated or read as markup.
Label: TypeAlias = str | Phrase
Argument: TypeAlias = str | int | Phrase | tuple[Label, ...]


def phrase(key: str, /, **args: Argument) -> Phrase:
    return Phrase(key, args)


def say(label: Label, language: Language) -> str:
    """The label as plain text in that language."""
    if isinstance(label, str):
        return label
    text, slots = _compiled(label.key, language)
    for name, style, after in slots:
        text = f"{text}{_word(label.args[name], style, language)}{after}"
    return text


def spelt_out(label: Label) -> Phrase:
    """In both languages as it reads today, to be stored without tying down its wording."""
    spanish, english = say(label, Language.SPANISH), say(label, Language.ENGLISH)
    return phrase("attempt.word.either", spanish=spanish, english=english)


@cache
def wordings() -> dict[str, dict[str, str]]:
    """Every key of the package, with its wording in each language."""
    found: dict[str, dict[str, str]] = {}
    for path in sorted(Path(__file__).parent.parent.rglob("texts/*.toml")):
        for key, wording in wordings_in(path):
            if found.setdefault(key, wording) is not wording:
                raise ValueError(f"{key} is worded twice, the second time in {path}")
    return found


def wordings_in(path: Path) -> Iterator[tuple[str, dict[str, str]]]:
    return _flatten(tomllib.loads(path.read_text("utf-8")), ())


def _flatten(node: dict[str, Any], path: tuple[str, ...]) -> Iterator[tuple[str, dict[str, str]]]:
    if wording := {key: text for key, text in node.items() if isinstance(text, str)}:
        yield ".".join(path), wording
    for key, child in node.items():
        if isinstance(child, dict):
            yield from _flatten(child, (*path, key))


@cache
def _compiled(key: str, language: Language) -> tuple[str, tuple[tuple[str, str, str], ...]]:
    """The text before the first argument, and each argument's name, style and following text."""
    literals, names, styles = [""], [], []
    for literal, name, style, _ in Formatter().parse(wordings()[key][language]):
        literals[-1] += literal
        if name is not None:
            names.append(name)
            styles.append(style or "")
            literals.append("")
    return literals[0], tuple(zip(names, styles, literals[1:], strict=True))


def _word(value: Argument, style: str, language: Language) -> str:
    if "|" in style:
        one, many = style.split("|")
        return one if (len(value) if isinstance(value, tuple) else value) == 1 else many
    if isinstance(value, tuple):
        return _listed(value, style, language)
    if isinstance(value, int):
        return format(value, style).replace("-", "−")
    return say(value, language)


def _listed(items: tuple[Label, ...], style: str, language: Language) -> str:
    words = [item if isinstance(item, str) else say(item, language) for item in items]
    if style in ("+", ","):
        return (" + " if style == "+" else ", ").join(words)
    if len(words) < 2:
        return "".join(words)
    joint = "list.or" if style == "or" else "list.and"
    return say(phrase(joint, head=", ".join(words[:-1]), last=words[-1]), language)
