"""A PDF's printed words and filled fields, each with its place on the page."""

import ctypes
from collections.abc import Callable, Iterator
from typing import Any

import pypdfium2
from msgspec.structs import replace
from pypdfium2 import raw

from tirada.formats.sheets.limits import MOST_PAGES, MOST_WORDS
from tirada.formats.sheets.office.contents import TICKED, UNTICKED, Contents, Mark

_BOXES = raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON
_WRITTEN = raw.FPDF_FORMFIELD_TEXTFIELD, raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX


def read(data: bytes) -> Contents:
    try:
        document = pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        if error.err_code == raw.FPDF_ERR_PASSWORD:
            return Contents(is_locked=True)
        raise
    document.init_forms()
    if len(document) > MOST_PAGES:
        return Contents(is_too_long=True)
    pages = []
    for page in document:
        fields = list(_annotations(document.formenv, page))
        pages.append([*fields, *_words(_letters(page), fields)])
        if sum(map(len, pages)) > MOST_WORDS:
            return Contents(is_too_long=True)
    return Contents(pages=pages)


def _letters(page: Any) -> Iterator[Mark]:
    text = page.get_textpage()
    for index in range(text.count_chars()):
        code = raw.FPDFText_GetUnicode(text, index)
        left, bottom, right, top = text.get_charbox(index, loose=True)
        yield Mark(" " if 0xD800 <= code < 0xE000 else chr(code), left, -top, right, -bottom)


def _words(letters: Iterator[Mark], fields: list[Mark]) -> list[Mark]:
    words: list[Mark] = []
    is_open = False
    for letter in letters:
        # Under a field there is only the line to write on, or the circle to fill.
        if not letter.text.strip() or (
            letter.text in "_.oO0○◯□☐" and any(_covers(each, letter) for each in fields)
        ):
            is_open = False
        elif is_open and _touch(words[-1], letter):
            words[-1] = replace(words[-1], text=words[-1].text + letter.text, right=letter.right)
        else:
            words.append(letter)
            is_open = True
    return words


def _covers(field: Mark, letter: Mark) -> bool:
    centre = (letter.left + letter.right) / 2
    return field.left < centre < field.right and field.top < letter.middle < field.bottom


def _touch(word: Mark, letter: Mark) -> bool:
    reach = word.height / 2
    return abs(letter.middle - word.middle) < reach and abs(letter.left - word.right) < reach * 2


def _annotations(form: Any, page: Any) -> Iterator[Mark]:
    """A form's fields, and the text that someone has typed over the page."""
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        box = raw.FS_RECTF()
        is_shown = not raw.FPDFAnnot_GetFlags(annotation) & raw.FPDF_ANNOT_FLAG_HIDDEN
        if is_shown and raw.FPDFAnnot_GetRect(annotation, box):
            left, right = sorted((box.left, box.right))
            top, bottom = sorted((-box.top, -box.bottom))
            if mark := _filled(form, annotation, Mark("", left, top, right, bottom, ())):
                yield mark
        raw.FPDFPage_CloseAnnot(annotation)


def _filled(form: Any, annotation: Any, blank: Mark) -> Mark | None:
    if raw.FPDFAnnot_GetSubtype(annotation) == raw.FPDF_ANNOT_FREETEXT:
        return replace(blank, text=_string(raw.FPDFAnnot_GetStringValue, annotation, b"Contents"))
    kind = raw.FPDFAnnot_GetFormFieldType(form, annotation) if form else None
    if kind in _BOXES:
        text = TICKED if raw.FPDFAnnot_IsChecked(form, annotation) else UNTICKED
    elif kind in _WRITTEN:
        text = _string(raw.FPDFAnnot_GetFormFieldValue, form, annotation)
    else:
        return None
    naming = raw.FPDFAnnot_GetFormFieldAlternateName, raw.FPDFAnnot_GetFormFieldName
    names = tuple(_string(each, form, annotation) for each in naming)
    return replace(blank, text=text, names=names, is_box=kind in _BOXES)


def _string(get: Callable[..., int], *subject: object) -> str:
    """PDFium says how long it is, and then fills a buffer."""
    size = get(*subject, None, 0)
    buffer = ctypes.create_string_buffer(size)
    get(*subject, ctypes.cast(buffer, ctypes.POINTER(raw.FPDF_WCHAR)), size)
    return buffer.raw.decode("utf-16-le", "replace").rstrip("\0").strip()
