"""Its sheets, its tracker and its part of the GM's desk, as blocks."""
