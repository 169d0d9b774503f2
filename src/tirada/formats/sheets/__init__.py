"""Sheets in and out: text, spreadsheets, documents, Foundry VTT actors and Tirada's own JSON."""

from tirada.formats.sheets.importing import Import, rehearse, rehearse_alone
from tirada.table.filing.sheet_document import export

__all__ = ["Import", "export", "rehearse", "rehearse_alone"]
