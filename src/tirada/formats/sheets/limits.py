"""How much of a file is read."""

MOST_LINES = 3_000
MOST_CHARACTERS = 100_000
LONGEST_LINE = 3_000
MOST_FINDINGS = 1_000

# For documents that are not text.
MOST_SECONDS = 20
MOST_UNPACKED_MEGABYTES = 50
MOST_PAGES = 20
MOST_WORDS = 20_000
MOST_IN_CELLS = 5_000_000  # characters, counting one for each cell
