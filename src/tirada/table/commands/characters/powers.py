"""Defining a power, and using it."""

from functools import partial

from msgspec.structs import replace

from tirada.language import Refusal
from tirada.table.cards.fight import Fight
from tirada.table.cards.powers import LibraryPower, Power, Powers
from tirada.table.commands.characters.harm import tell_points
from tirada.table.commands.characters.library import afresh, edit_entry, take_library
from tirada.table.commands.characters.sheets import editable
from tirada.table.commands.fights.combat import ready_to_act
from tirada.table.drafting.command import Access, command
from tirada.table.drafting.draft import Draft
from tirada.table.effects import casting, conditions, wording
from tirada.table.filing import library
from tirada.table.growth import purchases
from tirada.table.model.records import Character
from tirada.table.panels.characters.effect_forms import power_form
from tirada.table.rolls import rolling
from tirada.table.rolls.reading.power_rolls import TERMS, read_power, read_power_name, read_use
from tirada.table.syntax.naming import Intent, read_intent
from tirada.table.syntax.words import Vocabulary, Words, is_quoted, quoted
from tirada.table.system.game import combat_of, effect_rules_of, game_of
from tirada.table.turns import floor, turn_order


def _define(draft: Draft, words: Words, kind: str = "") -> None:
    """`OWNER: NAME[, …]`, `OWNER: quitar NAME`, or `OWNER: editar "NAME"` for its form."""
    if take_library(draft, words):
        edit_entry(draft, words, "power", TERMS, afresh(draft, words, "power", kind))
        return
    owner = editable(draft, words)
    known = casting.power_names(draft, owner.id)
    if is_quoted(words.peek(1)) and words.take("editar|edit"):
        draft.reply.append(power_form(draft, owner, words.choose(known, "power")))
        return
    if not words.sees(known) and words.take("quitar|remove"):
        _store(draft, owner, words.choose(known, "power"), None)
        return
    intent, old = read_intent(words), None
    if intent is Intent.CHANGE:
        old = known.get(was := words.until(":"))
        intent.check(was, exists=old is not None)
        words.expect(":")
    shelved = [] if is_quoted(words.peek()) else _shelf(draft).names
    name = read_power_name(words, Vocabulary(known.names + shelved))
    if intent is Intent.EITHER:
        old = known.get(name)
    elif known.get(name) not in (None, old):
        raise Refusal("name.taken", name=name)
    if not words.done:
        new = read_power(draft, owner, name, kind, words)
    elif isinstance(entry := library.find(draft, "power", name), LibraryPower):
        new = entry.power
    elif (shelf := _shelf(draft)).names:
        new = Words(quoted(name)).choose(shelf, "library_power")
    else:
        raise Refusal("power.not_in_library", name=name)
    _store(draft, owner, old, new)


def _shelf(draft: Draft) -> Vocabulary[Power]:
    return Vocabulary((each.name, each.power) for each in draft.known.all(LibraryPower).values())


def _store(draft: Draft, owner: Character, old: Power | None, new: Power | None) -> None:
    if purchases.must_pay(draft, owner):
        if old or new is None:
            raise Refusal("growth.powers_are_settled", name=owner.name)
        purchases.propose(draft, owner, purchases.learning(draft, owner, new))
        return
    if old is None:
        conditions.require_room(draft, owner)
    held = casting.powers_of(draft, owner.id)
    powers = (new if each is old else each for each in held) if old else (*held, new)
    draft.put(Powers(owner.id, tuple(filter(None, powers))))
    if new:
        draft.confide(owner, "sheet.equipped", item=wording.described(draft, new))
    elif old:
        draft.confide(owner, "sheet.unequipped", item=old.name)
    turn_order.pass_if_spent(draft)


power = command("power", "poder", "power", Access.FREE)(_define)
gift = command("gift", "don", "gift", Access.FREE)(partial(_define, kind="gift"))
rite = command("rite", "rito", "rite", Access.FREE)(partial(_define, kind="rite"))
spell = command("spell", "hechizo", "spell", Access.FREE)(partial(_define, kind="spell"))


@command("use", "usar", "use", Access.REACTION, whispered=True)
def use(draft: Draft, words: Words) -> None:
    user, rules = draft.actor, effect_rules_of(draft)
    if not casting.power_names(draft, user.id).names:
        raise Refusal("power.has_none", name=user.name)
    using = read_use(draft, user, words)
    power, attempt = using.power, using.attempt
    fight = draft.here(Fight)
    takes_action = not power.reflexive and fight is not None and user.id in fight.sides
    if not power.reflexive:
        floor.require(draft, Access.ACTION)
        if (combat := game_of(draft).combat) and not combat.is_standing(draft, user):
            raise Refusal("fight.cannot_act", name=user.name)
    if takes_action:
        ready_to_act(draft)
    others = [each for each in using.targets if each.id != user.id]
    if not all(map(draft.is_hidden, others)):
        draft.tell("power.used_on", name=user, power=power.name, targets=others)
    else:
        draft.tell("power.used", name=user, power=power.name)
    for pool, points in () if using.is_paid else power.costs.items():
        before = rules.points(draft, user, pool)
        rules.spend(draft, user, pool, points, power.name)
        tell_points(draft, user, pool, before, "")
    if attempt:
        option = {"action": 1} if takes_action else {"reflexive": 1} if fight else {}
        attempt = replace(attempt, options={**attempt.options, **option})
        rolling.make(draft, attempt, rolling.audience_for(draft, attempt.secrecy))
        return
    if takes_action:
        combat_of(draft).spend_action(draft, user)
    casting.take_effect(draft, using.use(user), draft.sources.new_id(), 1)
    turn_order.pass_if_spent(draft)


COMMANDS = (power, gift, rite, spell, use)
