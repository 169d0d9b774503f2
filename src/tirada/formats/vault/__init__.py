"""The notebook as a folder of Markdown files, the way Obsidian keeps one."""
