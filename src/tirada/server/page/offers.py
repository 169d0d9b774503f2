"""The buttons under posts that one browser is showing."""

from collections.abc import Mapping
from typing import TypeAlias

import msgspec

from tirada.language import Language
from tirada.render.html import blocks_html
from tirada.table.layout import Block, Blocks
from tirada.table.panels import status
from tirada.table.roll_card import LastRoll
from tirada.table.view import View

Shown: TypeAlias = Mapping[str, Blocks]

_MOST_REMEMBERED = 2048
_LONGEST_REMEMBERED = 1000

_drawn: dict[tuple[Language, type[Block], bytes], str] = {}


class Offers(msgspec.Struct, frozen=True):
    """Both by post. An offer that is gone is changed to nothing."""

    shown: Shown
    changed: dict[str, str]


def anew(before: Shown, view: View, language: Language) -> Offers:
    shown = status.offers(view)
    changed = {post: "" for post in before if post not in shown}
    for post, blocks in shown.items():
        if blocks != before.get(post):
            changed[post] = _html(blocks, language)
    return Offers(shown, changed)


def after_rolls(
    before: Shown, view: View, language: Language, rolls: list[tuple[LastRoll, LastRoll | None]]
) -> Offers:
    """Most changes are a roll, which leaves the offers on others' rolls as they were."""
    changed, shown = {}, dict(before)
    for last, earlier in rolls:
        had = earlier and shown.pop(earlier.post.id, None)
        if earlier and had:
            changed[earlier.post.id] = ""
        if blocks := status.offer(view, last):
            post = last.post.id
            shown[post] = blocks
            if post in changed and blocks == had:
                del changed[post]
            else:
                changed[post] = _html(blocks, language)
    return Offers(shown, changed)


def _html(blocks: Blocks, language: Language) -> str:
    """The same few buttons come back roll after roll, and for one reader after another."""
    html = ""
    for block in blocks:
        key = language, type(block), msgspec.json.encode(block)
        drawn = _drawn.get(key)
        if drawn is None:
            drawn = str(blocks_html((block,), language))
            if len(_drawn) >= _MOST_REMEMBERED:
                _drawn.clear()
            if len(drawn) <= _LONGEST_REMEMBERED:
                _drawn[key] = drawn
        html += drawn
    return html
