"""Modifiers, conditions, and what a power does when it is used."""
