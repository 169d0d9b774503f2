"""Tirada: a table for playing role-playing games in writing. Only these names are public."""

from tirada.dice.result import Kind, Outcome
from tirada.language import Refusal
from tirada.library import OddsResult, RollResult, odds, roll, rolls

__all__ = ["Kind", "OddsResult", "Outcome", "Refusal", "RollResult", "odds", "roll", "rolls"]
