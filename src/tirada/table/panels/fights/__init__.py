"""The tracker, and what a fight adds to other panels."""
