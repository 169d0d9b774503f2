"""Defining a power, and using it."""

from functools import partial

from msgspec.structs import replace

from tirada.language import Refusal, phrase
from tirada.table.cards.fight import Fight
from tirada.table.cards.powers import LibraryPower, Power, Powers
from tirada.table.commands.characters import editable
from tirada.table.commands.combat import ready_to_act
from tirada.table.commands.harm import tell_points
from tirada.table.drafting.command import Access, command
from tirada.table.drafting.draft import Draft
from tirada.table.effects import casting, conditions, wording
from tirada.table.growth import purchases
from tirada.table.model.posts import GM_ONLY, Notice
from tirada.table.model.records import Character
from tirada.table.panels.effect_forms import power_form
from tirada.table.rolls import rolling
from tirada.table.rolls.power_rolls import TERMS, read_power, read_use
from tirada.table.syntax.naming import Intent, read_intent, read_name
from tirada.table.syntax.words import Vocabulary, Words, is_quoted, quoted
from tirada.table.system.game import combat_of, effect_rules_of
from tirada.table.turns import floor, turn_order

MOST_IN_LIBRARY = 2_000


def _define(draft: Draft, words: Words, kind: str = "") -> None:
    """`OWNER: NAME[, …]`, `OWNER: quitar NAME`, or `OWNER: editar "NAME"` for its form."""
    owner = None if _take_library(draft, words) else editable(draft, words)
    library = {each.power.name: each for each in draft.known.all(LibraryPower).values()}
    shelf = Vocabulary((name, each.power) for name, each in library.items())
    known = casting.power_names(draft, owner.id) if owner else shelf
    if is_quoted(words.peek(1)) and words.take("editar|edit"):
        draft.reply.append(power_form(draft, owner, words.choose(known, "power")))
        return
    if not words.sees(known) and words.take("quitar|remove"):
        _store(draft, owner, words.choose(known, "power"), None)
        return
    is_named = is_quoted(words.peek(1)) or is_quoted(words.peek(2))
    hidden = owner is None and is_named and words.take("oculto|oculta|hidden")
    intent, old = read_intent(words), None
    if intent is Intent.CHANGE:
        old = known.get(was := words.until(":"))
        intent.check(was, exists=old is not None)
        words.expect(":")
    name = read_name(words, ",", known=Vocabulary(known.names + shelf.names), numbered=TERMS)
    if intent is Intent.EITHER:
        old = known.get(name)
    elif known.get(name) not in (None, old):
        raise Refusal("name.taken", name=name)
    if words.done and owner:
        new = Words(quoted(name)).choose(shelf, "library_power") if shelf.names else None
        if new is None:
            raise Refusal("power.not_in_library", name=name)
    else:
        new = read_power(draft, owner, name, kind, words)
    _store(draft, owner, old, new, hidden)


def _take_library(draft: Draft, words: Words) -> bool:
    if words.peek(1) != ":" or not words.take("biblioteca|library"):
        return False
    floor.require(draft, Access.GM)
    words.expect(":")
    return True


def _store(
    draft: Draft,
    owner: Character | None,
    old: Power | None,
    new: Power | None,
    hidden: bool = False,
) -> None:
    if owner is None:
        _shelve(draft, old, new, hidden)
        return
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


def _shelve(draft: Draft, old: Power | None, new: Power | None, hidden: bool) -> None:
    """What is added from a hidden scene is for the GM alone."""
    shelved = next((it for it in draft.all(LibraryPower).values() if it.power is old), None)
    if shelved and not shelved.hidden and draft.scene.hidden:
        raise Refusal("scene.known_outside", name=shelved.power.name)
    if new is None:
        assert shelved
        draft.drop(LibraryPower, shelved.id)
        notice = phrase("power.unshelved", power=shelved.power.name)
    else:
        if shelved is None and len(draft.all(LibraryPower)) >= MOST_IN_LIBRARY:
            raise Refusal("sheet.too_many", limit=MOST_IN_LIBRARY)
        id = shelved.id if shelved else draft.sources.new_id()
        draft.put(LibraryPower(id, new, hidden or draft.scene.hidden))
        notice = phrase("power.shelved", power=wording.described(draft, new))
    draft.post(Notice(notice), audience=GM_ONLY)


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
