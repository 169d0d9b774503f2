"""Reading posts, always through the gate."""
