"""Open tables: from a member's line to its commit, and from there to its readers."""
