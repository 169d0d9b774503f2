"""The players' characters, and the word that names them all."""

from tirada.language import Refusal
from tirada.table.drafting.view import View
from tirada.table.model.records import Character
from tirada.table.secrecy import gate
from tirada.table.syntax.words import Words


def played_characters(view: View) -> list[Character]:
    return [each for each in view.characters() if each.owner and not each.vehicle]


def players_here(view: View) -> list[Character]:
    cast = view.scene.cast
    if cast is None:  # one made in a hidden scene has not come on stage yet
        cast = tuple(gate.state_for(view.state, gate.ANYONE).all(Character))
    return [each for each in played_characters(view) if each.id in cast]


def take_everyone(view: View, words: Words) -> bool:
    """Consume `todos`, unless it starts a character's name."""
    return not words.sees(view.names()) and words.take("todos|todas|all|everyone")


def players_or_named(view: View, words: Words) -> list[Character]:
    """Consume `A, B:` or `todos:`, which is every player's character."""
    found = played_characters(view) if take_everyone(view, words) else view.several(words)
    words.take(":")
    return found


def addressees(view: View, words: Words) -> list[Character]:
    """Consume `A, B:` or `todos:`, which is the players' characters in this scene."""
    found = players_here(view) if take_everyone(view, words) else view.several(words)
    if not found:
        raise Refusal("ask.nobody")
    words.expect(":")
    return found
