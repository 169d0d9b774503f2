"""The buttons under posts that one browser is showing."""

import msgspec

from tirada.language import Language
from tirada.render.html import blocks_html
from tirada.table.layout import Block, Blocks
from tirada.table.panels import status
from tirada.table.roll_card import LastRoll
from tirada.table.view import View

_MOST_REMEMBERED = 2048
_LONGEST_REMEMBERED = 1000

_drawn: dict[tuple[Language, type[Block], bytes], str] = {}


class Offers:
    """Each method gives what has changed, by post. An offer that is gone is empty."""

    def __init__(self, language: Language) -> None:
        self._language = language
        self._shown: dict[str, Blocks] = {}  # by post

    def changes(self, view: View) -> dict[str, str]:
        before, self._shown = self._shown, status.offers(view)
        changed = {post: "" for post in before if post not in self._shown}
        for post, blocks in self._shown.items():
            if blocks != before.get(post):
                changed[post] = _html(blocks, self._language)
        return changed

    def after_rolls(
        self, view: View, rolls: list[tuple[LastRoll, LastRoll | None]]
    ) -> dict[str, str]:
        """Most changes are a roll, which leaves the offers on others' rolls as they were."""
        changed, shown = {}, self._shown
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
                    changed[post] = _html(blocks, self._language)
        return changed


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
