"""Sheets and their parts as they are filed: in a document, or in the table's library."""
