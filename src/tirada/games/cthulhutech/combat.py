"""CthulhuTech's combat, as the table's turn order drives it."""

from msgspec.structs import replace

from tirada.dice.result import Roll
from tirada.games.cthulhutech.panels import tracker
from tirada.games.cthulhutech.play import exchanges, preview
from tirada.games.cthulhutech.play.exchanges import Blow
from tirada.games.cthulhutech.rules import blows, checks, harm, stance
from tirada.games.cthulhutech.rules.bodies import (
    Level,
    Mech,
    Person,
    Weapon,
    body_of,
    capacity,
    level_of,
    mech_of,
    trait,
)
from tirada.games.cthulhutech.rules.stance import Stance
from tirada.language import Phrase, Refusal, phrase
from tirada.table.cards.effects import (
    Occasion,
    RollKind,
)
from tirada.table.cards.exchange import Exchange, Result, report
from tirada.table.drafting.draft import Draft
from tirada.table.drafting.view import View
from tirada.table.effects.sums import initiative_roll
from tirada.table.model.layout import Blocks, Tone
from tirada.table.model.records import Character
from tirada.table.syntax.words import Words, quoted
from tirada.table.system.combat import Combat
from tirada.table.system.game import sheets_of
from tirada.table.turns import turn_order
from tirada.table.turns.sides import foes

_TACTIC_ACTIONS = 2


class FramewerkCombat(Combat):
    tactic_described = Phrase("ct.fight.tactic")
    habits = {"defence": ("ask", "best", "dodge", "none"), "drama": ("wait", "accept")}  # noqa: RUF012

    def fighter(self, view: View, character: Character) -> Character:
        pilot = view.need(Mech, character.id).pilot if character.vehicle else None
        return view.need(Character, pilot) if pilot else character

    def can_act(self, view: View, character: Character) -> bool:
        return stance.can_act(view, character)

    def has_turn(self, view: View, character: Character) -> bool:
        return stance.can_act(view, character) and stance.actions_left(view, character) > 0

    def is_standing(self, view: View, character: Character) -> bool:
        if character.vehicle:
            return level_of(view, view.need(Mech, character.id)) is not Level.DEAD
        return stance.can_act(view, character)

    def is_lost(self, view: View, character: Character) -> bool:
        return sheets_of(view).is_dead(view, character)

    def condition(self, view: View, character: Character) -> Phrase:
        body = body_of(view, character)
        level = harm.condition(view, body)
        if body.id == character.id:
            return level
        return phrase("ct.fight.condition", mech=view.need(Character, body.id).name, level=level)

    def initiative(self, draft: Draft, character: Character) -> tuple[Roll, int]:
        reflex = checks.trait_parts(draft, draft.need(Person, character.id), "reflex")
        roll = initiative_roll(draft, character, Occasion(RollKind.INITIATIVE, ("reflex",)), reflex)
        return roll, sum(part.value for part in reflex)

    def rerolls_initiative(self, view: View) -> bool:
        return view.rule("initiative") == "each_turn"

    def end_round(self, draft: Draft, character: Character) -> None:
        if mech := mech_of(draft, character):
            report(draft, character, harm.end_of_turn(draft, mech))
        if not character.vehicle:
            report(draft, character, harm.regenerate(draft, draft.need(Person, character.id)))
        if old := draft.get(Stance, character.id):
            draft.put(Stance(character.id, old.declared))

    def leave(self, draft: Draft, character: Character) -> None:
        draft.drop(Stance, character.id)
        blow = draft.here(Blow)
        if blow and character.id in (blow.attacker, blow.defender):
            exchanges.close(draft, blow, [Result(phrase("fight.void"), Tone.QUIET)])

    def declare(self, draft: Draft, character: Character, words: Words) -> int:
        count = words.count(phrase("fight.actions"), 1, stance.most_actions(draft, character))
        old = stance.stance_of(draft, character)
        if old.fixed:
            raise Refusal("fight.actions_fixed", name=character.name)
        draft.put(replace(old, declared=count))
        return count

    def spend_action(self, draft: Draft, character: Character) -> None:
        stance.spend_action(draft, character)

    def attack(self, draft: Draft, attacker: Character, defender: Character, words: Words) -> None:
        exchanges.attack(draft, attacker, defender, words)

    def exchange(self, view: View) -> Exchange | None:
        return view.here(Blow)

    def defend(self, draft: Draft, defender: Character, words: Words) -> None:
        exchanges.defend(draft, draft.need(Blow, draft.scene.id), defender, words)

    def overrule(self, draft: Draft, damage: int | None) -> None:
        blow = draft.need(Blow, draft.scene.id)
        body = body_of(draft, draft.need(Character, blow.defender))
        results = (
            [Result(phrase("fight.miss"))]
            if damage is None
            else exchanges.strike(draft, body, damage)
        )
        exchanges.close(draft, blow, [Result(phrase("fight.overruled"), Tone.QUIET), *results])

    def settle(self, draft: Draft) -> None:
        blow = draft.need(Blow, draft.scene.id)
        (exchanges.defend_unasked if blow.reason == "defence" else exchanges.land)(draft, blow)

    def before_action(self, draft: Draft) -> None:
        """A losing player's next action accepts the exchange, and so does the GM moving on."""
        blow, character = draft.here(Blow), draft.character
        if blow is None or character is None or blow.reason != "drama":
            return
        if draft.member.is_gm or character.id == blow.awaited:
            turn_order.settle(draft)

    def status(self, view: View, character: Character) -> Blocks:
        return tracker.status(view, character)

    def prompt(self, view: View) -> Blocks:
        return tracker.prompt(view)

    def actions(self, view: View, character: Character) -> Blocks:
        return tracker.actions(view, character)

    def attack_form(self, view: View, character: Character) -> Blocks:
        return tracker.attack(view, character)

    def declaration(self, view: View, character: Character) -> Blocks:
        return tracker.declaration(view, character)

    def preview(self, view: View, character: Character, words: Words) -> Blocks:
        return preview.preview(view, character, words)

    def tactic(self, view: View, character: Character) -> list[str]:
        targets = foes(view, character)
        if not targets or not stance.can_act(view, character):
            return []
        wanted = min(_TACTIC_ACTIONS, stance.most_actions(view, character))
        if (
            not stance.stance_of(view, character).fixed
            and stance.declared(view, character) != wanted
        ):
            return [f"/actions {wanted}"]
        bodies = {each.name: body_of(view, each) for each in targets}
        name = max(bodies, key=lambda each: bodies[each].damage / capacity(view, bodies[each]))

        def promise(weapon: Weapon) -> tuple[float, int, int]:
            impact = blows.impact(view, weapon, bodies[name])
            reach = 1_000.0 if impact.kills else impact.times / impact.divisor
            skill = trait(view, view.need(Person, character.id), weapon.skill)
            return reach, weapon.dice + skill, -impact.armour

        best = max(blows.working(body_of(view, character)), key=promise).name
        return [
            f"/attack {quoted(name)} with {quoted(best) if isinstance(best, str) else 'unarmed'}"
        ]
