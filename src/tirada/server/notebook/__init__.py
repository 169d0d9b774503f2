"""The notebook's pages at an open table: reading, saving, erasing, and folders of files."""
