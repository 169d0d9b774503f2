"""Rolls inside a post. Each is an ordinary roll with its own card, which the post points to."""

from msgspec.structs import replace

from tirada.dice.limits import MAX_ROLLS
from tirada.language import Refusal
from tirada.table.cards.roll_card import RollCard
from tirada.table.drafting.draft import Draft
from tirada.table.engine import work
from tirada.table.model.events import Posted
from tirada.table.model.posts import Post, Prose
from tirada.table.syntax import inline
from tirada.table.syntax.words import Words
from tirada.table.system.game import game_of
from tirada.table.turns import floor


def roll_within(draft: Draft, post: Post, card: Prose) -> None:
    typed = inline.rolls_in(card.text)
    if not typed:
        return
    if len(typed) > MAX_ROLLS:
        raise Refusal("message.too_many_rolls", limit=MAX_ROLLS)
    made = [_roll(draft, post, each) for each in typed]

    def shown(place: int, words: str) -> str:
        rollers = (who for each in made[place] for who in each.card.characters())
        is_secret = draft.member.is_gm and any(who and who.guarded for who in rollers)
        return f"[[{inline.HIDDEN if is_secret else words}]]"

    ids = tuple(tuple(each.id for each in posts) for posts in made)
    draft.revise(post, replace(card, text=inline.with_rolls(card.text, shown), inline=ids))
    draft.undoable = True


def _roll(draft: Draft, post: Post, words: str) -> list[Post]:
    command, before = (
        next(it for it in game_of(draft).commands if it.key == "roll"),
        len(draft.events),
    )
    floor.require(draft, command.access)
    try:
        command.run(draft, Words(words))
    except Refusal as refusal:
        raise (
            refusal.within(words).within(f"[[{words}]]").at("inline.in", roll=words[:60])
        ) from None
    work.limit_rolls(draft.events)
    posts = [each.post for each in draft.events[before:] if isinstance(each, Posted)]
    cards = [each for each in posts if isinstance(each.card, RollCard)]
    if any(each.audience != post.audience for each in cards):
        raise Refusal("inline.secret", roll=words[:60])
    return cards


def require_same_rolls(card: Prose, text: str) -> None:
    """An edit rolls nothing, so it can neither add one that seems to have been, nor lose one."""
    now = inline.rolls_in(text)
    if now != inline.rolls_in(card.text) and (now or card.inline):
        raise Refusal("inline.edited")
