"""How much one message may roll and ask for, whichever commands do it, and what that costs."""

from collections.abc import Iterable, Sequence

import msgspec

from tirada.dice.limits import MAX_DICE, MAX_ROLLS
from tirada.dice.source import Dice
from tirada.language import Refusal
from tirada.table.model.events import Entry, Event, Posted, Revised
from tirada.table.model.layout import Block
from tirada.table.model.pages import PageText
from tirada.table.model.posts import Prose

# Each is about as much work to store, draw and send as one usual line.
_POSTS_A_LINE = 4
_DICE_A_LINE = 100
_LETTERS_A_LINE = 2000
_PAGE_DISCOUNT = 5  # a page is stored, but neither drawn nor sent
_LARGEST_REPLY = 700_000  # bytes: some ten sheets


class LimitedDice:
    """The dice of one message. It is refused before any die over the limit is drawn."""

    __slots__ = ("_dice", "_left")

    def __init__(self, dice: Dice, most: int) -> None:
        self._dice = dice
        self._left = most

    def draw(self, count: int, sides: int) -> list[int]:
        self._left -= count
        if self._left < 0:
            raise Refusal("message.too_many_dice", limit=MAX_DICE)
        return self._dice.draw(count, sides)


def limit_rolls(events: Iterable[Event]) -> None:
    """A card counts once, so that the initiative of a large fight is one roll."""
    cards = [event.post.card for event in events if isinstance(event, Posted)]
    if len(cards) > MAX_ROLLS and sum(any(card.rolls()) for card in cards) > MAX_ROLLS:
        raise Refusal("message.too_many_rolls", limit=MAX_ROLLS)


def limit_reply(reply: Sequence[Block]) -> None:
    """Before a message's next part, so that any one thing can be asked for."""
    if reply and len(msgspec.json.encode(reply)) > _LARGEST_REPLY:
        raise Refusal("message.asks_too_much")


def extra_lines(entry: Entry) -> int:
    """How many usual lines an entry is worth, besides the one that it is."""
    posts = dice = letters = 0
    for event in entry.events:
        if isinstance(event, (Posted, Revised)):
            card = event.post.card if isinstance(event, Posted) else event.card
            posts += 1
            if isinstance(card, Prose):
                letters += len(card.text) + sum(map(len, card.earlier))
            elif isinstance(card, PageText):
                letters += len(card.all_text) // _PAGE_DISCOUNT
            else:
                dice += sum([len(roll.hand) for roll in card.rolls()])
    return posts // _POSTS_A_LINE + dice // _DICE_A_LINE + letters // _LETTERS_A_LINE
