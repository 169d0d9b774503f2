"""Rolling dice, and asking for their odds."""
