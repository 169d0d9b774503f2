"""What Werewolf's own rules change, and what its powers cost and do."""

from collections.abc import Iterator

from msgspec.structs import replace

from tirada.dice.result import Roll
from tirada.games.werewolf.play import attacks, editing
from tirada.games.werewolf.rules import health, pools, stance
from tirada.games.werewolf.rules.own_modifiers import own_modifiers
from tirada.games.werewolf.rules.rest import rest
from tirada.games.werewolf.rules.sheet import (
    Harm,
    Sheet,
    Weapon,
    sheet_of,
    spend,
)
from tirada.games.werewolf.rules.traits import NAMES, POOLS, ROLLED
from tirada.language import Label, Phrase, Refusal
from tirada.table.cards.attempt import Attempt, Pool
from tirada.table.cards.effects import (
    Modifier,
    Occasion,
    RollKind,
)
from tirada.table.cards.exchange import report
from tirada.table.cards.powers import Power
from tirada.table.drafting.draft import Draft
from tirada.table.drafting.view import View
from tirada.table.effects.casting import power_names
from tirada.table.model.lookup import Lookup
from tirada.table.model.records import Character
from tirada.table.syntax.words import Vocabulary
from tirada.table.system.effects import EffectRules


class StorytellerEffects(EffectRules):
    kinds = ("gift", "rite", "fetish", "totem", "merit", "flaw")
    pools = {each: Phrase(f"ww.trait.{each}") for each in ("gnosis", "rage", "willpower")}  # noqa: RUF012
    harms = {each.value: each.label for each in Harm}  # noqa: RUF012

    def own_modifiers(self, view: Lookup, id: str, occasion: Occasion) -> Iterator[Modifier]:
        return own_modifiers(view, view.need(Sheet, id), occasion)

    def changeable(self, view: View) -> Vocabulary[str]:
        return NAMES.vocabulary(view, ROLLED)

    def weapons(self, view: View, character: Character | None) -> list[Label]:
        carried = sheet_of(view, character).weapons if character else ()
        return [each.name for each in (*carried, *attacks.natural_weapons(view))]

    def pool_names(self, view: View) -> Vocabulary[str]:
        return NAMES.vocabulary(view, POOLS, added=False)

    def harm_names(self) -> Vocabulary[str]:
        return Vocabulary((name, harm.value) for name, harm in editing.harm_names().names)

    def points(self, view: View, character: Character, pool: str) -> int:
        return sheet_of(view, character).current.get(pool, 0)

    def spend(self, draft: Draft, character: Character, pool: str, points: int, on: str) -> None:
        power = power_names(draft, character.id).get(on)
        if not (power and {"rage", "gnosis"} <= power.costs.keys()):  # that one takes both
            stance.require_free(draft, character, pool)
        stance.mark_used(draft, character, pool)
        spend(draft, character, pool, points)

    def require_usable(self, view: View, character: Character, power: Power) -> None:
        if power.kind == "gift" and sheet_of(view, character).frenzy:
            raise Refusal("ww.frenzy.no_gifts", name=character.name)
        for pool in power.costs:
            stance.require_free(view, character, pool)

    def rest(self, draft: Draft, character: Character, hours: int) -> None:
        rest(draft, character, hours)

    def gain(self, draft: Draft, character: Character, pool: str, points: int) -> None:
        sheet, left = sheet_of(draft, character), self.points(draft, character, pool)
        now = max(left, min(left + points, editing.most_of(sheet, pool)))
        draft.put(replace(sheet, current={**sheet.current, pool: now}))

    def harm(
        self, draft: Draft, character: Character, amount: int, kind: str, soakable: bool
    ) -> int:
        before = sheet_of(draft, character)
        if before.dead:
            raise Refusal("character.dead", name=character.name)
        hazard = Weapon("", "", 0, 0, Harm(kind or Harm.BASHING))
        steps, results = health.take(draft, character, amount, hazard, soakable)
        for side in steps:
            pools.post(draft, character, side)
        report(draft, character, results)
        return max(0, sheet_of(draft, character).damage - before.damage)

    def mend(self, draft: Draft, character: Character, amount: int, kind: str) -> int:
        before = sheet_of(draft, character).damage
        kinds = (Harm(kind),) if kind else health.REGENERATED
        report(draft, character, health.heal(draft, character, amount, kinds))
        return before - sheet_of(draft, character).damage

    def roll_damage(self, draft: Draft, dice: str) -> Roll:
        """Nobody adds up d10s of damage here: they are a pool."""
        count, _, sides = dice.partition("d")
        if sides != "10":
            return super().roll_damage(draft, dice)
        attempt = Attempt(Pool(dice=int(count or 1)))
        return pools.throw(draft, pools.set_up(draft, None, attempt, RollKind.DAMAGE))

    def successes(self, roll: Roll, rival: Roll | None) -> int:
        return max(0, roll.total - (rival.total if rival else 0))
