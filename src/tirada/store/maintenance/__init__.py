"""Backups, upgrades and restores."""
