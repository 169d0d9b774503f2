"""Excel's workbooks, old and new, and OpenDocument's."""

from io import BytesIO

from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from tirada.formats.sheets.office.contents import TICKED, UNTICKED, Contents


def read(data: bytes) -> Contents:
    try:
        workbook = CalamineWorkbook.from_filelike(BytesIO(data))
    except PasswordError:
        return Contents(is_locked=True)
    tabs = []
    for sheet in workbook.sheets_metadata:
        # A template's hidden sheets hold its lists and costs.
        if sheet.visible == SheetVisibleEnum.Visible and sheet.typ == SheetTypeEnum.WorkSheet:
            rows = workbook.get_sheet_by_name(sheet.name).to_python()
            tabs.append((sheet.name, [[_text(cell) for cell in row] for row in rows]))
    return Contents(tabs=tabs)


def _text(value: object) -> str:
    if isinstance(value, bool):
        return TICKED if value else UNTICKED
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value).replace("\t", " ")
