"""From a typed line to an entry, and taking one back."""
