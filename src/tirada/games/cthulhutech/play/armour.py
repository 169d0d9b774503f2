"""A suit of armour, which is a name for the two armour ratings of a sheet."""

from typing import NamedTuple

from tirada.language import Label, Refusal, phrase
from tirada.table.commands.characters.sheets import edit_sheet, editable
from tirada.table.drafting.command import Access, command
from tirada.table.drafting.draft import Draft
from tirada.table.drafting.view import View
from tirada.table.syntax.naming import read_name
from tirada.table.syntax.words import Words, keywords

TERMS = keywords(
    "trauma|armadura trauma|trauma armour|trauma armor",
    "projectile|proyectil|armadura proyectil|projectile armour|projectile armor",
)
_HIGHEST = 30


class Suit(NamedTuple):
    name: str
    trauma: int = 0
    projectile: int = 0


@command("ct.armour", "armadura", "armor armour", Access.FREE)
def armour(draft: Draft, words: Words) -> None:
    owner = editable(draft, words)
    suit = read(draft, read_name(words, ",", numbered=TERMS), words)
    ratings = f"trauma armour {suit.trauma}, projectile armour {suit.projectile}"
    edit_sheet(draft, owner, Words(ratings))


def read(view: View, name: str, words: Words) -> Suit:
    ratings = {
        term: words.count(phrase(f"ct.trait.{term}_armour"), 0, _HIGHEST)
        for term in words.listing(TERMS, "option")
    }
    if not ratings:
        raise Refusal("ct.armour.needs_ratings")
    return Suit(name, **ratings)


def summary(view: View, suit: Suit) -> Label:
    return phrase("ct.armour.summary", trauma=suit.trauma, projectile=suit.projectile)
