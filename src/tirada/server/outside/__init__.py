"""Calling other people's servers: push services and mail."""
