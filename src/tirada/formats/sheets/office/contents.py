"""What is taken out of a document, before any game has a say in it."""

from enum import StrEnum

import msgspec

TICKED, UNTICKED = "●", "○"


class Kind(StrEnum):
    SPREADSHEET = "spreadsheet"
    CELLS = "cells"  # a spreadsheet, cell by cell
    WORD = "word"
    OPEN_TEXT = "open_text"
    PDF = "pdf"


class Mark(msgspec.Struct, frozen=True, array_like=True):
    """A word or a form's field, where it stands on a page. Heights grow downwards."""

    text: str
    left: float
    top: float
    right: float
    bottom: float
    names: tuple[str, ...] | None = None  # what a form calls it; None for a printed word
    is_box: bool = False

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2


class Contents(msgspec.Struct, frozen=True):
    parts: list[str] = []  # tables and passages: a line for each row, and tabs between its cells
    pages: list[list[Mark]] = []
    tabs: list[tuple[str, list[list[str]]]] = []  # each with its name and its rows
    is_locked: bool = False
    is_too_long: bool = False
