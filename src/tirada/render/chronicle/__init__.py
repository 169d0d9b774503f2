"""A part of a table's log as one document, in HTML, Markdown or EPUB."""
