"""Telling members who are away."""
