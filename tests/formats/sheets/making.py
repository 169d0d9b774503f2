"""Documents, made as their own programs would make them."""

from io import BytesIO

import docx
import odfdo
import openpyxl
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from reportlab.pdfgen.canvas import Canvas


def _saved(document):
    file = BytesIO()
    document.save(file)
    return file.getvalue()


def workbook(sheets, hidden=()):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name in hidden else "visible"
        for row in rows:
            sheet.append(row)
    return _saved(book)


def word(*blocks):
    """A block is a table's rows, a paragraph, or the XML inside one."""
    document = docx.Document()
    for block in blocks:
        if isinstance(block, list):
            table = document.add_table(len(block), max(map(len, block)))
            for row, texts in zip(table.rows, block, strict=True):
                for cell, text in zip(row.cells, texts, strict=False):
                    cell.text = str(text)
        elif block.startswith("<"):
            document.element.body.insert(-1, parse_xml(f"<w:p {nsdecls('w')}>{block}</w:p>"))
        else:
            document.add_paragraph(block)
    return _saved(document)


def open_document(kind, *blocks):
    """A block is a table's rows, a paragraph, or an element's XML."""
    document = odfdo.Document(kind)
    document.body.clear()
    for block in blocks:
        if isinstance(block, list):
            table = odfdo.Table("Ficha")
            table.set_values(block)
            document.body.append(table)
        else:
            make = odfdo.Element.from_tag if block.startswith("<") else odfdo.Paragraph
            document.body.append(make(block))
    return _saved(document)


class Pdf:
    """Places are in points from the top left."""

    def __init__(self, **options):
        self._file = BytesIO()
        self.canvas = Canvas(self._file, pagesize=(600, 800), **options)
        self._boxes = 0

    def print(self, x, y, text):
        self.canvas.drawString(x, 800 - y, text)
        return self

    def field(self, x, y, name, value):
        place = {"x": x, "y": 797 - y, "width": 70, "height": 14}
        self.canvas.acroForm.textfield(name=name, value=value, fontSize=9, **place)
        return self

    def dots(self, x, y, ticked, of=5, name="dot"):
        for place in range(of):
            self._boxes += 1
            box = {"x": x + 12 * place, "y": 799 - y, "size": 9, "checked": place < ticked}
            self.canvas.acroForm.checkbox(name=f"{name}{self._boxes}", **box)
        return self

    def saved(self):
        self.canvas.showPage()
        self.canvas.save()
        return self._file.getvalue()
