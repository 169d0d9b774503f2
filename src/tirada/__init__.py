"""Tirada: a table for playing role-playing games in writing."""
