"""Word's documents, with their tables, text boxes and form fields."""

from io import BytesIO
from typing import Any

import docx
from docx.oxml.ns import qn

from tirada.formats.sheets.office.contents import TICKED, UNTICKED, Contents
from tirada.formats.sheets.office.rows import in_parts, side_by_side

_LETTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# Formatting, deleted text, and a second copy of each drawing for older programs.
_UNSEEN = ("pPr", "rPr", "sdtPr", "del", "moveFrom", "Fallback")
_CELLS = qn("w:tc"), qn("w:sdt")
_WINGDINGS = {"F06C": TICKED, "F06D": UNTICKED, "F0A1": UNTICKED, "F06E": "■", "F06F": "□"}


def read(data: bytes) -> Contents:
    body = docx.Document(BytesIO(data)).element.body
    return Contents(in_parts((each.tag == qn("w:tbl"), _text(each)) for each in body))


# `Paragraph.text` leaves out what is in a form's field, a text box or a tracked change.
def _text(element: Any) -> str:
    tag = str(element.tag).rpartition("}")[2]
    if tag in _UNSEEN or (tag == "sdt" and _find(element, "sdtPr", "showingPlcHdr") is not None):
        return ""
    match tag:
        case "t":
            return element.text or ""
        case "sym":
            return _WINGDINGS.get(element.get(qn("w:char"), "").upper(), "?")
        case "checkBox":
            state = _setting(element, "checked", "1") or _setting(element, "default", "1")
            return TICKED if state in ("1", "true", "on") else UNTICKED
        case "ddList":
            choices = [each.get(qn("w:val"), "") for each in element.iter(qn("w:listEntry"))]
            return choices[int(_setting(element, "result", "0") or 0)] if choices else ""
        case "tr":
            return side_by_side(_text(each) for each in element if each.tag in _CELLS) + "\n"
    inner = _LETTERS.get(tag) or "".join(map(_text, element))
    return f"{inner}\n" if tag == "p" else f"\n{inner}" if tag == "txbxContent" else inner


def _find(element: Any, *path: str) -> Any:
    return element.find("/".join(qn(f"w:{step}") for step in path))


def _setting(element: Any, name: str, when_bare: str) -> str | None:
    found = _find(element, name)
    return None if found is None else str(found.get(qn("w:val"), when_bare))
