"""Sheets in and out: text, spreadsheets, documents, Foundry VTT actors and Tirada's own JSON."""

from tirada.sheet_files.documents import export
from tirada.sheet_files.importing import Import, rehearse, rehearse_alone

__all__ = ["Import", "export", "rehearse", "rehearse_alone"]
