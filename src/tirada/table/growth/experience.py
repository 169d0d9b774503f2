"""Experience: every award and purchase goes in its character's ledger."""

from tirada.language import Label
from tirada.table.cards.growth import Booking, ExperienceLedger
from tirada.table.characters import requests
from tirada.table.drafting.draft import Draft
from tirada.table.drafting.view import View
from tirada.table.model.records import TABLE, Character, Episode
from tirada.table.system.game import sheets_of

MOST_BOOKINGS = 1_000
"""Older ones are summed into the opening balance."""


def bookings(view: View, character: Character) -> tuple[Booking, ...]:
    return (view.get(ExperienceLedger, character.id) or ExperienceLedger(character.id)).bookings


def book(draft: Draft, character: Character, points: int, what: Label) -> None:
    """Note a change that the sheet already has."""
    episode = draft.all(Episode).get(TABLE) or Episode(TABLE)
    noted = (*bookings(draft, character), Booking(episode.number, points, what))
    draft.put(ExperienceLedger(character.id, noted[-MOST_BOOKINGS:]))


def change(draft: Draft, character: Character, points: int, what: Label) -> None:
    sheets_of(draft).award(draft, character, points)
    book(draft, character, points, what)


def available(view: View, character: Character) -> int:
    """What is not set aside for a purchase that waits."""
    aside = sum(each.price for each in requests.pending(view, character))
    return sheets_of(view).experience(view, character) - aside
