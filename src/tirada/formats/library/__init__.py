"""A table's library in and out: Tirada's own file, and spreadsheets."""

from tirada.formats.library.document import export
from tirada.formats.library.importing import Import, opened, rehearse, rehearse_at, save

__all__ = ["Import", "export", "opened", "rehearse", "rehearse_at", "save"]
