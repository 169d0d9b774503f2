"""A sheet in words: lines of text, rows of cells, or what is printed on a page."""
