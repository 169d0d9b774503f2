"""A game's file as TOML: taking checked values from it, and naming the line of a mistake."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from difflib import get_close_matches
from typing import Any, TypeVar

from tirada.dice import formulas
from tirada.dice.formulas import Formula
from tirada.language import Label, Refusal, phrase
from tirada.table.syntax.words import valid_name

T = TypeVar("T")

LARGEST_FILE = 256 * 1024
LARGEST_NUMBER = 9_999
_LONGEST_LINE = 2_000
_KEY = re.compile(r"[a-z][a-z0-9_]{0,39}")
_KINDS = {str: "text", int: "number", bool: "switch", list: "list", dict: "table"}


def text_of(data: bytes) -> str:
    if len(data) > LARGEST_FILE:
        raise Refusal("defined.too_large", kilobytes=LARGEST_FILE // 1024)
    try:
        return re.sub(r"\r\n?", "\n", data.decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        raise _on_line(data.count(b"\n", 0, error.start) + 1, Refusal("defined.not_utf8")) from None


def _on_line(line: int, refusal: Refusal) -> Refusal:
    return refusal.at("defined.on_line", line=line)


def load(text: str) -> "Section":
    if len(text.encode(errors="replace")) > LARGEST_FILE:
        raise Refusal("defined.too_large", kilobytes=LARGEST_FILE // 1024)
    lines = text.split("\n")
    for number, line in enumerate(lines, 1):
        if len(line) > _LONGEST_LINE:
            raise _on_line(number, Refusal("defined.long_line", limit=_LONGEST_LINE))
    try:
        return Section(tomllib.loads(text), (), lines)
    except tomllib.TOMLDecodeError as error:
        cause, _, where = str(error).rpartition(" (at ")
        number = int(found[1]) if (found := re.search(r"line (\d+)", where)) else len(lines)
        raise _on_line(number, Refusal("defined.not_toml", cause=cause[:100])) from None
    except RecursionError:
        raise Refusal("defined.too_deep") from None


class Section:
    """One table of the file. A key that nothing takes from it is a mistake."""

    def __init__(self, data: dict[str, Any], path: tuple[str, ...], lines: Sequence[str]) -> None:
        self.key = path[-1] if path else ""
        self._data = data
        self._path = path
        self._lines = lines
        self._known: set[str] = set()

    def __contains__(self, key: str) -> bool:
        return key in self._data

    def line_of(self, key: str = "") -> int:
        """Each key of its path is looked for from where the one before was."""
        at, column = 0, 0
        for name in filter(None, (*self._path, key)):
            written = re.compile(
                rf"""(?:^\s*\[*|[.{{,])\s*["']?{re.escape(name)}["']?\s*(?=[]=.])"""
            )
            for number in range(at, len(self._lines)):
                if found := written.search(self._lines[number], column if number == at else 0):
                    at, column = number, found.end()
                    break
        return at + 1

    def mistake(self, key: str, refusal: Refusal) -> Refusal:
        where = ".".join(filter(None, (*self._path, key)))[:120]
        return refusal.at("defined.at", line=self.line_of(key), where=where)

    @contextmanager
    def about(self, key: str = "") -> Iterator[None]:
        try:
            yield
        except Refusal as refusal:
            raise self.mistake(key, refusal) from None

    def get(self, key: str, kind: type[T], default: T | None = None) -> T:
        """With no default, it has to be there."""
        self._known.add(key)
        value = self._data.get(key, default)
        if value is None:
            raise self.mistake("", Refusal("defined.missing", key=key))
        if type(value) is not kind:
            expected = phrase(f"defined.kind.{_KINDS[kind]}")
            raise self.mistake(key, Refusal("defined.wrong_kind", kind=expected))
        if isinstance(value, int) and abs(value) > LARGEST_NUMBER:
            raise self.mistake(key, Refusal("defined.large_number", limit=LARGEST_NUMBER))
        return value

    def several(self, key: str, kind: type[T], most: int = 100) -> list[T]:
        values: list[T] = self.get(key, list, [])
        if len(values) > most:
            raise self.mistake(key, Refusal("defined.too_many", limit=most))
        for each in values:
            Section({key: each}, self._path, self._lines).get(key, kind)
        return values

    def choice(self, key: str, among: Sequence[str], default: str | None = None) -> str:
        value = self.get(key, str, default)
        if value != default and value not in among:
            raise self.mistake(key, Refusal("defined.not_among", known=tuple(among)))
        return value

    def span(self, key: str, default: tuple[int, int]) -> tuple[int, int]:
        ends = self.several(key, int) if key in self else list(default)
        self._known.add(key)
        if len(ends) != 2 or ends[0] > ends[1]:
            raise self.mistake(key, Refusal("defined.bad_range"))
        return ends[0], ends[1]

    def formula(self, key: str, default: str | None = None) -> Formula:
        is_number = type(self._data.get(key)) is int
        text = str(self.get(key, int)) if is_number else self.get(key, str, default)
        with self.about(key):
            return formulas.parse(text)

    def name(self) -> Label:
        """From `es` and `en`. Either one alone serves for both."""
        names = []
        for language in ("es", "en"):
            if text := self.get(language, str, ""):
                with self.about(language):
                    names.append(valid_name(text, forbidden='|"'))
        if not names:
            raise self.mistake("", Refusal("defined.needs_name"))
        if names[0] == names[-1]:
            return names[0]
        return phrase("attempt.word.either", spanish=names[0], english=names[1])

    def section(self, key: str) -> "Section":
        return Section(self.get(key, dict, {}), (*self._path, key), self._lines)

    def keys(self, most: int) -> list[str]:
        """Those of a table whose keys are the file's own names."""
        if len(self._data) > most:
            raise self.mistake("", Refusal("defined.too_many", limit=most))
        for key in self._data:
            if not _KEY.fullmatch(key) or key in formulas.RESERVED:
                raise self.mistake(key, Refusal("defined.bad_key"))
        return list(self._data)

    def sections(self, key: str, most: int) -> Iterator["Section"]:
        """Each is checked for unknown keys once the caller has read it."""
        parent = self.section(key)
        for name in parent.keys(most):
            yield (child := parent.section(name))
            child.finish()

    def is_table(self, key: str) -> bool:
        return isinstance(self._data.get(key), dict)

    def inheriting(self, other: "Section") -> None:
        """What it leaves out is as in that other one, but for its name."""
        shared = {key: it for key, it in other._data.items() if key not in ("es", "en", "like")}
        self._data = shared | self._data

    def finish(self) -> None:
        for key in self._data:
            if key not in self._known:
                known = get_close_matches(key[:40], self._known) or sorted(self._known)
                raise self.mistake(key, Refusal("defined.unknown_key", known=tuple(known)))
