"""Turn order and combat."""
