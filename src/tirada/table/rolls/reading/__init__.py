"""From the text of a roll to an `Attempt`."""
