"""Trying a player's message on the table as they know it, so that no secret shapes the answer.

It is played twice with the same dice. The true state gives the entry, and the known one gives
the refusal or the reply.
"""

from collections import defaultdict, deque
from itertools import count

from tirada.dice.result import FUDGE
from tirada.dice.source import Dice
from tirada.language import Refusal, phrase
from tirada.language.catalog import spelt_out
from tirada.table.drafting.draft import Draft
from tirada.table.model.events import Key
from tirada.table.model.layout import Button, Buttons, Text, Tone
from tirada.table.model.posts import GM_ONLY, Audience, Notice
from tirada.table.model.records import Character
from tirada.table.model.values import AnyRecord


class RecordedDice:
    def __init__(self, dice: Dice) -> None:
        self._dice = dice
        self._faces: list[tuple[int, int]] = []
        self.refusal: Refusal | None = None  # given dice that ran out, which is no secret

    def draw(self, count: int, sides: int) -> list[int]:
        try:
            faces = self._dice.draw(count, sides)
        except Refusal as refusal:
            self.refusal = refusal
            raise
        self._faces += [(sides, face) for face in faces]
        return faces

    def again(self) -> Dice:
        return _ReplayedDice(self._faces)


class _ReplayedDice:
    """Once they run out, each face comes up in turn, so that no reroll goes on for ever."""

    def __init__(self, faces: list[tuple[int, int]]) -> None:
        self._left: dict[int, deque[int]] = defaultdict(deque)
        self._spare = count()
        for sides, face in faces:
            self._left[sides].append(face)

    def draw(self, count: int, sides: int) -> list[int]:
        left = self._left[sides]
        while len(left) < count:
            left.append(0 if sides == FUDGE else next(self._spare) % sides + 1)
        return [left.popleft() for _ in range(count)]


class Trial(Draft):
    """A sheet that the player cannot read is a stand-in, whose death would mean nothing."""

    def write(self, key: Key, record: AnyRecord | None) -> None:
        character = self.all(Character).get(key[1])
        if not (record and record.versioned and character and not self.knows(character)):
            super().write(key, record)


def refer_to_gm(draft: Draft, text: str, refusal: Refusal) -> None:
    """Only something that its player cannot know stops the rest of a message. The GM gets why."""
    draft.audience, draft.recipients = None, ()
    player = Audience((draft.member.id,))
    draft.post(Notice(phrase("message.referred", name=draft.member.name)), audience=player)
    reason = spelt_out(refusal.phrase)
    draft.post(Notice(phrase("message.referred_why", reason=reason)), audience=GM_ONLY)
    if character := draft.character:
        draft.show(character, player)
    again = Button(phrase("message.write_again"), text, draft=True)
    draft.reply = [Text(phrase("message.stopped"), Tone.BAD), Buttons((again,))]
