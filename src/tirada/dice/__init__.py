"""Dice notation, rolling and exact distributions. Knows no game."""
