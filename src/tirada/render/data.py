"""The public JSON of rolls, odds, posts, sheets and tasks. A field here is a promise."""

from fractions import Fraction
from typing import Any

from tirada.dice.result import Roll
from tirada.language import Language, say
from tirada.library import OddsResult
from tirada.render.text import blocks_text
from tirada.table.cards import tasks
from tirada.table.drafting.view import View
from tirada.table.effects.casting import powers_of
from tirada.table.effects.conditions import conditions_of
from tirada.table.model.posts import Notice, Picture, Post, Prose
from tirada.table.model.records import Character
from tirada.table.system.game import sheets_of


def roll_json(roll: Roll) -> dict[str, Any]:
    return {
        "kind": roll.kind.value,
        "dice": list(roll.faces),
        "total": roll.total,
        "difficulty": roll.difficulty,
        "outcome": roll.outcome and roll.outcome.value,
        "label": roll.label,
        "reading": roll.reading,
        **({"band": roll.band.key if roll.band else None} if roll.rules or roll.band else {}),
    }


def odds_json(odds: OddsResult) -> dict[str, Any]:
    def exact(chances: dict[Any, Fraction]) -> dict[str, str]:
        return {str(key): str(chance) for key, chance in chances.items()}

    return {
        "kind": odds.kind.value,
        "difficulty": odds.difficulty,
        "outcomes": exact(odds.outcomes),
        "totals": exact(odds.totals),
        "omitted": str(odds.omitted),
        "contest": odds.contest and exact(odds.contest),
        "done_within": odds.done_within and [str(chance) for chance in odds.done_within],
        **({"bands": exact(odds.bands)} if odds.bands else {}),
    }


def post_json(post: Post, language: Language) -> dict[str, Any]:
    """A post that came out of the gate."""
    card = post.card
    if isinstance(card, Prose):
        kind, text = card.voice.value, card.text
    elif isinstance(card, Picture):
        kind, text = "picture", card.caption
    else:
        kind = "notice" if isinstance(card, Notice) else "card"
        text = blocks_text(card.layout(), language)
    return {
        "id": post.id,
        "scene": post.scene,
        "at": post.at,
        "kind": kind,
        "author": post.author_name or None,
        "character": say(post.speaker.label, language) if post.speaker else None,
        "text": text,
        "picture": card.picture if isinstance(card, Picture) else None,
        "rolls": [roll_json(roll) for roll in card.rolls()],
        "secret": post.audience is not None,
        "recipients": list(post.recipients),
        "struck": post.struck,
        "removed": post.removed,
        "reply_to": post.reply_to,
    }


def _readable(view: View, character: Character) -> dict[str, Any]:
    return {
        **sheets_of(view).data(view, character),
        "powers": [each.name for each in powers_of(view, character.id)],
        "conditions": [say(it.name, Language.ENGLISH) for it in conditions_of(view, character.id)],
    }


def table_json(view: View) -> dict[str, Any]:
    """The sheets and tasks that a member may see. Of other sheets they get the level of damage."""
    sheets = {}
    for character in view.characters():
        sheets[character.name] = {
            **(_readable(view, character) if view.knows(character) else {}),
            "level": sheets_of(view).condition(view, character).key.rpartition(".")[2],
            "dead": sheets_of(view).is_dead(view, character),
        }
    progress = (tasks.progress(view, task) for task in tasks.tasks(view))
    return {
        "sheets": sheets,
        "tasks": {
            each.name: {"progress": each.value, "needed": each.needed, "state": each.state.value}
            for each in progress
        },
    }
