"""The buttons under posts that one browser is showing."""

from collections.abc import Collection

import msgspec

from tirada.language import Language
from tirada.render.html import blocks_html
from tirada.table.layout import Block, Blocks
from tirada.table.panels import status
from tirada.table.roll_card import LastRoll
from tirada.table.state import tag_of
from tirada.table.view import View

_ROLLS_ALONE = {tag_of(LastRoll)}
_MOST_REMEMBERED = 2048
_LONGEST_REMEMBERED = 1000

_drawn: dict[tuple[Language, type[Block], bytes], str] = {}


class Offers:
    def __init__(self, language: Language) -> None:
        self.is_stale = True
        self._language = language
        self._shown: dict[str, Blocks] = {}  # by post
        self._by_roller: dict[str, tuple[LastRoll, Blocks]] = {}

    def forget(self, changed_tags: Collection[str]) -> None:
        """Most changes are one roll, which leaves the offers on others' rolls as they were."""
        self.is_stale = True
        if not _ROLLS_ALONE.issuperset(changed_tags):
            self._by_roller.clear()

    def changes(self, view: View) -> dict[str, str]:
        """By post. An offer that is gone is empty."""
        before, self._shown = self._shown, status.offers(view, self._offer)
        self.is_stale = False
        changed = {post: "" for post in before if post not in self._shown}
        for post, blocks in self._shown.items():
            if blocks != before.get(post):
                changed[post] = _html(blocks, self._language)
        return changed

    def _offer(self, view: View, last: LastRoll) -> Blocks:
        known = self._by_roller.get(last.id)
        if known is None or known[0] is not last:
            known = self._by_roller[last.id] = last, status.offer(view, last)
        return known[1]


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
