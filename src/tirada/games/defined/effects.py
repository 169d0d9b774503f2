"""What powers cost and do in a game that a file defines: they move its tracks."""

from tirada.dice.result import Roll
from tirada.games.defined.file.definition import Definition, Number
from tirada.games.defined.hands import SUCCESSES, standing
from tirada.games.defined.sheet import base_values, most_of, sheet_of, with_number
from tirada.language import Refusal, phrase
from tirada.table.cards.effects import Aspect
from tirada.table.drafting.draft import Draft
from tirada.table.drafting.view import View
from tirada.table.model.records import Character
from tirada.table.syntax.words import Vocabulary
from tirada.table.system.effects import EffectRules
from tirada.table.system.game import sheets_of


class DefinedEffects(EffectRules):
    kinds = ("spell", "rite", "merit", "flaw")

    def __init__(self, game: Definition) -> None:
        self._game = game
        self.pools = {key: each.name for key, each in game.tracks.items()}
        self.harms = {key: each.name for key, each in game.tracks.items() if each.takes_damage}
        rolls = game.rolls.values()
        takes_dice = any(it.number is Number.DICE or "extra_dice" in it.names for it in rolls)
        self.aspects = (
            *(Aspect.TRAIT, Aspect.TEXT),
            *((Aspect.TOTAL, Aspect.DIFFICULTY) if rolls else ()),
            *((Aspect.DICE,) if takes_dice else ()),
            *((Aspect.DAMAGE, Aspect.HEALING) if self.harms else ()),
        )

    def changeable(self, view: View) -> Vocabulary[str]:
        names = sheets_of(view).traits(view).names
        return Vocabulary(each for each in names if each[1] not in self.pools)

    def points(self, view: View, character: Character, pool: str) -> int:
        return base_values(self._game, sheet_of(view, character.id))[pool]

    def spend(self, draft: Draft, character: Character, pool: str, points: int, on: str) -> None:
        if points > (left := self.points(draft, character, pool)):
            raise Refusal("defined.too_few", name=character.name, track=self.pools[pool], left=left)
        self._move(draft, character, pool, -points)

    def gain(self, draft: Draft, character: Character, pool: str, points: int) -> None:
        self._move(draft, character, pool, points)

    def pay(self, draft: Draft, character: Character | None, changes: dict[str, int]) -> None:
        """What an option or a reroll costs, all of which must fit."""
        for key, change in changes.items():
            if character is None:
                raise Refusal("attempt.needs_sheet")
            before = self.points(draft, character, key)
            if self._move(draft, character, key, change) != change:
                name, track = character.name, self.pools[key]
                raise Refusal("defined.cannot_pay", name=name, track=track, left=before)
            self._tell(draft, character, key, before)

    def harm(
        self, draft: Draft, character: Character, amount: int, kind: str, soakable: bool
    ) -> int:
        if soakable:
            raise Refusal("defined.no_soak")
        return self._hurt(draft, character, amount, kind)

    def mend(self, draft: Draft, character: Character, amount: int, kind: str) -> int:
        return self._hurt(draft, character, -amount, kind)

    def successes(self, roll: Roll, rival: Roll | None) -> int:
        if rival:
            mine, theirs = (standing(self._game, (it.total, it.outcome)) for it in (roll, rival))
            return int(mine > theirs)
        return max(1, roll.given.get(SUCCESSES, 1)) if roll.succeeded else 0

    def _hurt(self, draft: Draft, character: Character, amount: int, kind: str) -> int:
        key = kind or next(iter(self.harms), "")
        if key not in self.harms:  # the file has changed since this was asked for
            raise Refusal("defined.no_harm")
        before = self.points(draft, character, key)
        moved = self._move(
            draft, character, key, amount if self._game.tracks[key].fills else -amount
        )
        self._tell(draft, character, key, before)
        return abs(moved)

    def _move(self, draft: Draft, character: Character, key: str, change: int) -> int:
        """As far as it fits. Gives how far that was."""
        sheet = sheet_of(draft, character.id)
        base = base_values(self._game, sheet)
        after = max(0, min(base[key] + change, most_of(self._game, key, base)))
        draft.put(with_number(sheet, key, after))
        return after - base[key]

    def _tell(self, draft: Draft, character: Character, key: str, before: int) -> None:
        after = self.points(draft, character, key)
        moved = phrase("points.moved", pool=self.pools[key], before=before, after=after)
        draft.disclose(character, "defined.track_moved", moved=moved)
