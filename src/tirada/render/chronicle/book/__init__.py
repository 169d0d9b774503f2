"""A chronicle as an EPUB 3."""
