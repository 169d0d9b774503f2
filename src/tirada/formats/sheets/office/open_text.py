"""OpenDocument's text documents, with their tables, frames and form fields."""

from io import BytesIO
from zipfile import ZipFile

from odfdo import Document, Element

from tirada.formats.sheets.office.contents import TICKED, UNTICKED, Contents
from tirada.formats.sheets.office.rows import in_parts, side_by_side

_LETTERS = {"text:tab": "\t", "text:line-break": "\n"}
_UNSEEN = (
    *("office:forms", "office:annotation", "text:tracked-changes", "text:note"),
    *("text:placeholder", "svg:title", "svg:desc"),
)
_MOST_REPEATS = 100


def read(data: bytes) -> Contents:
    with ZipFile(BytesIO(data)) as archive:
        if b"encryption-data" in archive.read("META-INF/manifest.xml"):
            return Contents(is_locked=True)
    body = Document(BytesIO(data)).body
    controls = {
        each.get_attribute_string("form:id"): _value(each)
        for each in body.get_elements("descendant::*[@form:id]")
    }
    blocks = ((each.tag == "table:table", _text(each, controls)) for each in body.children)
    return Contents(in_parts(blocks))


def _value(control: Element) -> str:
    if control.tag == "form:checkbox":
        is_ticked = control.get_attribute_string("form:current-state") == "checked"
        return TICKED if is_ticked else UNTICKED
    if chosen := control.get_elements("form:option[@form:current-selected='true']"):
        return chosen[0].get_attribute_string("form:label") or ""
    return control.get_attribute_string("form:current-value") or ""


def _text(element: Element, controls: dict[str | None, str]) -> str:
    tag = element.tag
    if tag in _UNSEEN:
        return ""
    match tag:
        case "text:s":
            return " " * _times(element, "text:c")
        case "draw:control":
            return controls.get(element.get_attribute_string("draw:control"), "")
        case "table:table-row":
            cells = (
                [_text(each, controls)] * _times(each, "table:number-columns-repeated")
                for each in element.children
            )
            return side_by_side(cell for same in cells for cell in same) + "\n"
    inner = (_text(each, controls) + (each.tail or "") for each in element.children)
    text = _LETTERS.get(tag) or element.text + "".join(inner)
    if tag == "draw:text-box":
        return f"\n{text}"
    return f"{text}\n" if tag in ("text:p", "text:h") else text


def _times(element: Element, attribute: str) -> int:
    return min(element.get_attribute_integer(attribute) or 1, _MOST_REPEATS)
