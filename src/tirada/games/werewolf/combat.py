"""Werewolf's combat, as the table's turn order drives it."""

from msgspec.structs import replace

from tirada.dice.result import Part, Roll
from tirada.games.werewolf.panels import tracker
from tirada.games.werewolf.play import attacks, consequences, exchanges, garou, preview
from tirada.games.werewolf.play.exchanges import Strike
from tirada.games.werewolf.rules import health, pools, stance, umbra
from tirada.games.werewolf.rules.sheet import Weapon, sheet_of
from tirada.games.werewolf.rules.stance import MOST_ACTIONS, Stance, stance_of
from tirada.language import Phrase, Refusal, phrase
from tirada.table.cards.attempt import Attempt, Pool
from tirada.table.cards.effects import (
    Occasion,
    RollKind,
)
from tirada.table.cards.exchange import Exchange, Result
from tirada.table.cards.roll_card import Side
from tirada.table.drafting.draft import Draft
from tirada.table.drafting.view import View
from tirada.table.effects import modifiers
from tirada.table.effects.sums import initiative_roll
from tirada.table.model.layout import Blocks, Tone
from tirada.table.model.records import Character, Turns
from tirada.table.panels.fights.combat import habit
from tirada.table.syntax.words import Words, quoted
from tirada.table.system.combat import Combat
from tirada.table.system.game import sheets_of
from tirada.table.turns.sides import foes


class StorytellerCombat(Combat):
    tactic_described = Phrase("ww.fight.tactic")
    habits = {  # noqa: RUF012
        "defence": ("ask", "none", "dodge", "block", "parry"),
        "regenerate": ("by_hand", "always"),
    }

    def fighter(self, view: View, character: Character) -> Character:
        return character

    def can_act(self, view: View, character: Character) -> bool:
        return not sheet_of(view, character).is_down

    def is_standing(self, view: View, character: Character) -> bool:
        return self.can_act(view, character)

    def condition(self, view: View, character: Character) -> Phrase:
        level, side = sheets_of(view).condition(view, character), sheet_of(view, character).side
        if side == "earth":
            return level
        return phrase("list.terms", terms=(level, phrase(f"ww.side.{side}")))

    def has_turn(self, view: View, character: Character) -> bool:
        """A player keeps the turn for as long as Rage could buy another action."""
        if not self.can_act(view, character):
            return False
        may_buy = character.owner is not None and stance.could_buy(view, character)
        return stance_of(view, character).left > 0 or may_buy

    def may_interject(self, view: View, character: Character) -> bool:
        """One who passed, or who buys an action with Rage after their turn is over."""
        held = stance_of(view, character)
        if not held.left or not self.can_act(view, character):
            return False
        over = character.id in view.need(Turns, view.scene.id).done
        return held.passed or (over and held.rage > 0)

    def can_reach(self, view: View, attacker: Character, target: Character) -> bool:
        return umbra.can_reach(view, attacker, target)

    def encore(self, view: View) -> Character | None:
        for character in view.characters_of(view.need(Turns, view.scene.id).order):
            held = view.get(Stance, character.id)
            if held and held.recalled and self.may_interject(view, character):
                return character
        return None

    def end_turn(self, draft: Draft, character: Character) -> None:
        draft.put(replace(stance_of(draft, character), passed=False, recalled=False))

    def initiative(self, draft: Draft, character: Character) -> tuple[Roll, int]:
        sheet = sheet_of(draft, character)
        occasion = Occasion(RollKind.INITIATIVE, sheet.rolls("dexterity", "wits"))
        found, traits = modifiers.modifiers_for(draft, character.id, occasion), list[Part]()
        for key in occasion.traits:
            traits += modifiers.trait_parts(
                found, key, Part(phrase(f"ww.trait.{key}"), sheet.base(key))
            )
        return initiative_roll(draft, character, occasion, tuple(traits)), pools.size(tuple(traits))

    def rerolls_initiative(self, view: View) -> bool:
        return True

    def end_round(self, draft: Draft, character: Character) -> None:
        held = stance_of(draft, character)
        if habit(draft, character, "regenerate") == "always" and "regenerate" not in held.once:
            _regenerate(draft, character)
        left = max(0, held.crossing - 1)
        draft.put(Stance(character.id, prone=held.prone, unready=held.unready, crossing=left))
        if held.crossing and not left:
            umbra.cross(draft, character)

    def leave(self, draft: Draft, character: Character) -> None:
        if stance_of(draft, character).crossing:
            umbra.cross(draft, character)
        draft.drop(Stance, character.id)
        strike = draft.here(Strike)
        if strike and character.id in (strike.attacker, strike.defender):
            exchanges.close(draft, strike, [], [Result(phrase("fight.void"), Tone.QUIET)])

    def declare(self, draft: Draft, character: Character, words: Words) -> int:
        count = words.count(phrase("fight.actions"), 1, MOST_ACTIONS)
        held = stance_of(draft, character)
        if held.used:
            raise Refusal("fight.actions_fixed", name=character.name)
        if count > 1 and sheet_of(draft, character).frenzy:
            raise Refusal("ww.frenzy.no_split", name=character.name)
        draft.put(replace(held, declared=count))
        return count

    def spend_action(self, draft: Draft, character: Character) -> None:
        stance.spend_action(draft, character)

    def attack(self, draft: Draft, attacker: Character, defender: Character, words: Words) -> None:
        exchanges.attack(draft, attacker, defender, words)

    def exchange(self, view: View) -> Exchange | None:
        return view.here(Strike)

    def defend(self, draft: Draft, defender: Character, words: Words) -> None:
        exchanges.defend(draft, draft.need(Strike, draft.scene.id), defender, words)

    def overrule(self, draft: Draft, damage: int | None) -> None:
        strike = draft.need(Strike, draft.scene.id)
        steps, results = list[Side](), [Result(phrase("fight.miss"))]
        if damage is not None:
            defender = draft.need(Character, strike.defender)
            harm, _ = health.effect_on(sheet_of(draft, defender), strike.weapon)
            steps, results = health.wound(draft, defender, damage, harm)
            results += exchanges.follow_through(draft, strike, defender)
        exchanges.close(
            draft, strike, steps, [Result(phrase("fight.overruled"), Tone.QUIET), *results]
        )

    def settle(self, draft: Draft) -> None:
        exchanges.defend_unasked(draft, draft.need(Strike, draft.scene.id))

    def status(self, view: View, character: Character) -> Blocks:
        return tracker.status(view, character)

    def prompt(self, view: View) -> Blocks:
        return tracker.prompt(view)

    def actions(self, view: View, character: Character) -> Blocks:
        return tracker.actions(view, character)

    def attack_form(self, view: View, character: Character) -> Blocks:
        return tracker.attack(view, character)

    def declaration(self, view: View, character: Character) -> Blocks:
        return tuple(tracker.more_actions(view, character))

    def preview(self, view: View, character: Character, words: Words) -> Blocks:
        return preview.preview(view, character, words)

    def is_lost(self, view: View, character: Character) -> bool:
        sheet = sheet_of(view, character)
        return sheet.dead or sheet.dying

    def tactic(self, view: View, character: Character) -> list[str]:
        targets = [it for it in foes(view, character) if umbra.can_reach(view, character, it)]
        if not targets or not stance_of(view, character).left:
            return []
        target = max(targets, key=lambda each: sheet_of(view, each).level)

        def promise(weapon: Weapon) -> int:
            skill = sheet_of(view, character).base(weapon.ability) - weapon.difficulty
            soaked = health.effect_on(sheet_of(view, target), weapon)[1]
            harming = attacks.Attack(weapon, Attempt(Pool())).damage(view, character, 1)
            return pools.size(harming.parts) + skill - 2 * soaked

        ranked = sorted(attacks.arsenal(view, character), key=promise, reverse=True)
        return [f"/attack {quoted(target.name)} with {tracker.typed(each)}" for each in ranked]


def _regenerate(draft: Draft, character: Character) -> None:
    """The standing choice, at the end of a turn. One who is down is at rest."""
    sheet = sheet_of(draft, character)
    if health.why_not_regenerate(sheet):
        return
    if not sheet.is_down:
        attempt = garou.regeneration(draft)
        roll = pools.throw(draft, pools.set_up(draft, character, attempt))
        title = phrase("ww.health.regenerate")
        pools.post(draft, character, Side(draft.who(character), roll, title))
        if not roll.succeeded:
            return
    consequences.regenerate(draft, character)
