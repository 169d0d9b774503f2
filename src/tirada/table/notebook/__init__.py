"""Writing the notebook's pages: their passages, merging two edits, and who reads them."""
