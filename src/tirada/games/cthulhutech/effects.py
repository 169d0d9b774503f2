"""What CthulhuTech's own rules change, and what its powers cost and do."""

from collections.abc import Iterator
from math import ceil

from msgspec.structs import replace

from tirada.dice.result import Outcome, Roll
from tirada.games.cthulhutech.play import advice, ordeals
from tirada.games.cthulhutech.play.editing import MECH_RANGES
from tirada.games.cthulhutech.rules import blows, checks, harm, ledger, recovery
from tirada.games.cthulhutech.rules.bodies import (
    Mech,
    Person,
    base_rating,
    base_trait,
    form_trait,
    orgone_left,
    sheet_of,
    wound_penalty,
)
from tirada.games.cthulhutech.rules.horror import FEAR, INSANITY
from tirada.games.cthulhutech.rules.traits import (
    ARMOUR,
    DERIVED,
    MONSTROUS,
    NAMES,
    OF_A_FORM,
    ROLLED,
)
from tirada.language import Label, Phrase, Refusal, phrase
from tirada.table.cards.attempt import Attempt
from tirada.table.cards.effects import (
    WOUNDS,
    Aspect,
    Modifier,
    Occasion,
    RollKind,
    Use,
)
from tirada.table.cards.exchange import report
from tirada.table.cards.roll_card import RollCard, Side
from tirada.table.cards.tasks import Task
from tirada.table.drafting.draft import Draft
from tirada.table.drafting.view import View
from tirada.table.effects import modifiers
from tirada.table.model.lookup import Lookup
from tirada.table.model.posts import GM_ONLY
from tirada.table.model.records import Character
from tirada.table.syntax.words import Vocabulary
from tirada.table.system.effects import EffectRules

_MARGIN_OF_A_SUCCESS = 5
_OWN_INSANITY = "own_insanity"
_CHANGEABLE = tuple(dict.fromkeys((*ROLLED, *DERIVED, *ARMOUR, *MONSTROUS, *MECH_RANGES)))
_HELPED_BY = {"agility": "control", "perception": "sensors", "reflex": "initiative"}


class FramewerkEffects(EffectRules):
    kinds = ("spell", "psychic", "tager", "rite", "asset", "drawback")
    pools = {each: Phrase(f"ct.trait.{each}") for each in ("orgone", "drama")}  # noqa: RUF012
    harms = {each: Phrase(f"ct.weapon.{each}") for each in ("trauma", "projectile")}  # noqa: RUF012
    ordeals = {each: Phrase(f"ct.horror.{each}") for each in (FEAR, INSANITY, _OWN_INSANITY)}  # noqa: RUF012
    tolls = (_OWN_INSANITY,)

    def own_modifiers(self, view: Lookup, id: str, occasion: Occasion) -> Iterator[Modifier]:
        if person := view.get(Person, id):
            return _of_a_person(view, person, occasion)
        mech = view.get(Mech, id)
        return _of_systems(mech) if mech else iter(())

    def bearers(self, view: Lookup, id: str) -> tuple[str, ...]:
        person = view.get(Person, id)
        return (id, person.mech) if person and person.mech else (id,)

    def changeable(self, view: View) -> Vocabulary[str]:
        return NAMES.vocabulary(view, _CHANGEABLE)

    def weapons(self, view: View, character: Character | None) -> list[Label]:
        held = sheet_of(view, character).weapons if character else ()
        return [each.name for each in (*held, *blows.arsenal(Person("")))]

    def points(self, view: View, character: Character, pool: str) -> int:
        if pool == "drama":
            return ledger.require_points(view, character, 0).drama
        return 0 if character.vehicle else orgone_left(view, view.need(Person, character.id))

    def spend(self, draft: Draft, character: Character, pool: str, points: int, on: str) -> None:
        if pool == "drama":
            ledger.spend(draft, character, ledger.on_roll(on, None), points)
        elif points > (left := self.points(draft, character, pool)):
            raise Refusal("ct.orgone.too_little", name=character.name, left=left)
        else:
            person = draft.need(Person, character.id)
            draft.put(replace(person, orgone_spent=person.orgone_spent + points))

    def gain(self, draft: Draft, character: Character, pool: str, points: int) -> None:
        if character.vehicle:
            raise Refusal("ct.mech.no_pilot_itself", name=character.name)
        if pool == "orgone":
            person = draft.need(Person, character.id)
            draft.put(replace(person, orgone_spent=max(0, person.orgone_spent - points)))
        elif draft.member.is_gm:
            ledger.grant(draft, character.id, points)
        else:
            raise Refusal("sheet.gm_sets", name=self.pools[pool])

    def rest(self, draft: Draft, character: Character, hours: int) -> None:
        recovery.rest(draft, character, hours)

    def ordeal(self, draft: Draft, use: Use, target: Character, key: str, difficulty: int) -> None:
        """A ritual's toll falls on everyone who took part."""
        ids = [target.id]
        if key == _OWN_INSANITY:
            rituals = [each for each in draft.all(Task).values() if each.use == use]
            ids += [share.character or "" for each in rituals[-1:] for share in each.shares]
        for each in draft.characters_of(dict.fromkeys(ids)):
            ordeals.undergo(draft, each, FEAR if key == FEAR else INSANITY, difficulty)

    def harm(
        self, draft: Draft, character: Character, amount: int, kind: str, soakable: bool
    ) -> int:
        body = sheet_of(draft, character)
        if soakable and amount:
            armour = blows.armour(draft, body, kind or "trauma")
            stopped = armour.bonus
            if armour.dice > 0:
                side = Side(draft.who(character), armour.throw(draft), phrase("ct.exchange.armour"))
                draft.post(
                    RollCard(side), character, GM_ONLY if draft.is_hidden(character) else None
                )
                stopped = side.roll.total
            amount = blows.Impact().points(amount, stopped)
        report(draft, character, harm.wound(draft, body, amount))
        return amount

    def mend(self, draft: Draft, character: Character, amount: int, kind: str) -> int:
        body = sheet_of(draft, character)
        report(draft, character, harm.mend(draft, body, amount))
        return min(amount, body.damage)

    def successes(self, roll: Roll, rival: Roll | None) -> int:
        if rival:
            mine, theirs = (advice.standing((it.total, it.outcome)) for it in (roll, rival))
            won, target = mine > theirs, 0 if rival.outcome is Outcome.FUMBLE else rival.total
        else:
            won, target = roll.succeeded, roll.difficulty or 0
        return max(1, ceil((roll.total - target) / _MARGIN_OF_A_SUCCESS)) if won else 0

    def require_power_roll(self, attempt: Attempt) -> None:
        if attempt.difficulty is None and attempt.rival is None and attempt.task is None:
            raise Refusal("ct.test.power_needs_difficulty")


def _of_a_person(view: Lookup, person: Person, occasion: Occasion) -> Iterator[Modifier]:
    if person.form and person.shifted:
        for each in set(occasion.traits).intersection(OF_A_FORM):
            change = form_trait(view, person, person.form, each) - base_trait(view, person, each)
            yield Modifier(person.form.name, Aspect.TRAIT, change, f"trait:{each}")
    if (kind := occasion.kind) is None:
        return
    for trait in occasion.traits if person.mech and kind != RollKind.DAMAGE else ():
        if key := _HELPED_BY.get(trait):
            mech = view.need(Mech, person.mech or "")
            name = phrase("ct.mech.name" if key == "initiative" else f"ct.trait.{key}")
            yield Modifier(name, Aspect.TOTAL, base_rating(view, mech, key), kind)
            for it in modifiers.modifiers_for(view, mech.id, Occasion(traits=(key,))):
                yield Modifier(it.source, Aspect.TOTAL, it.amount, kind)
    if occasion.is_action:
        if occasion.wounds and (penalty := wound_penalty(view, person)):
            yield Modifier(WOUNDS, Aspect.TOTAL, penalty)
        yield Modifier(checks.ACTIONS, Aspect.TOTAL, -occasion.split)


def _of_systems(mech: Mech) -> Iterator[Modifier]:
    for system in mech.systems:
        for key, amount in system.modifiers.items() if system.name not in mech.down else ():
            yield Modifier(system.name, Aspect.TRAIT, amount, f"trait:{key}")
