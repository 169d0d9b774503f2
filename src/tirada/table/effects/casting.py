"""A power taking effect, and following its roll if Drama changes that."""

from msgspec.structs import replace

from tirada.dice import notation, rolling
from tirada.language import phrase
from tirada.table.cards.effects import SUCCESSES, Aspect, Effect, Use
from tirada.table.cards.powers import Casting, Condition, LastCasting, Power, Powers
from tirada.table.cards.requests import Harming, Request
from tirada.table.cards.roll_card import RollCard, Side
from tirada.table.characters import requests
from tirada.table.drafting.draft import Draft
from tirada.table.drafting.view import View
from tirada.table.effects import conditions, wording
from tirada.table.model.posts import GM_ONLY
from tirada.table.model.records import Character
from tirada.table.syntax.words import Vocabulary
from tirada.table.system.game import effect_rules_of, sheets_of


def powers_of(view: View, id: str) -> tuple[Power, ...]:
    return (view.get(Powers, id) or Powers(id)).powers


def power_names(view: View, id: str) -> Vocabulary[Power]:
    return Vocabulary((each.name, each) for each in powers_of(view, id))


def take_effect(draft: Draft, use: Use, cause: str, successes: int) -> None:
    """Called again for the same cause, it makes up the difference."""
    user, power = draft.get(Character, use.user), power_names(draft, use.user).get(use.power)
    last = draft.all(LastCasting).get(use.user)
    before = last.casting if last and last.casting.cause == cause else None
    if user is None or power is None or not (successes or before):
        return
    casting = before or Casting(cause, power.name, (), power.duration)
    if successes:
        rolled = {
            place: casting.rolled[place]
            if place in casting.rolled
            else _roll(draft, user, power, it)
            for place, it in enumerate(power.effects)
            if it.times not in ("", SUCCESSES)
        }
        effects = (
            replace(
                it, amount=it.amount * rolled.get(place, successes if it.times else 1), times=""
            )
            for place, it in enumerate(power.effects)
        )
        casting = replace(casting, effects=tuple(effects), rolled=rolled)
    else:
        casting = replace(casting, effects=())
    rules = effect_rules_of(draft)
    own = [it for it in casting.effects if it.aspect is Aspect.ORDEAL and it.subject in rules.tolls]
    casting = replace(casting, effects=tuple(it for it in casting.effects if it not in own))
    if before and casting.effects == before.effects:
        return
    for target in draft.characters_of(use.targets):
        _withdraw(draft, user, cause, target)
        if _needs_leave(draft, user, target, casting):
            _ask(draft, user, target, casting)
        else:
            casting = apply(draft, user, target, casting)
    draft.put(LastCasting(user.id, casting))
    for each in () if before else own:
        rules.ordeal(draft, use, user, each.subject, each.amount)


def apply(draft: Draft, user: Character, target: Character, casting: Casting) -> Casting:
    """Bring that target to where the casting's latest result leaves it."""
    had, given = casting.given.get(target.id), dict(casting.given.get(target.id, {}))
    if lasting := tuple(each for each in casting.effects if each.lasts):
        condition = Condition(casting.power, lasting, casting.duration, by_power=True)
        conditions.begin(draft, target, condition)
    elif had is not None and not casting.effects:
        conditions.end(draft, target, lambda it: it.name == casting.power and it.by_power)
    wanted = {place: each for place, each in enumerate(casting.effects) if not each.lasts}
    for place in {**given, **wanted}:
        effect = wanted.get(place)
        if effect is None or effect.aspect is not Aspect.ORDEAL:
            given[place] = _make_up(draft, target, effect, given.get(place, 0))
        elif place not in given:
            use, given[place] = Use(user.id, casting.power, (target.id,)), 0
            effect_rules_of(draft).ordeal(draft, use, target, effect.subject, effect.amount)
    return replace(casting, given={**casting.given, target.id: given})


def _make_up(draft: Draft, target: Character, effect: Effect | None, given: int) -> int:
    """`given` is the harm done so far, and healing counts as less than none."""
    rules = effect_rules_of(draft)
    sign = 1 if effect and effect.aspect is Aspect.DAMAGE else -1
    change, kind = (sign * effect.amount - given, effect.subject) if effect else (-given, "")
    if change > 0 and not sheets_of(draft).is_dead(draft, target):
        return given + rules.harm(draft, target, change, kind, bool(effect and effect.soakable))
    return given - rules.mend(draft, target, -change, kind) if change < 0 else given


def _roll(draft: Draft, user: Character, power: Power, effect: Effect) -> int:
    if effect.aspect is Aspect.DAMAGE:
        roll = effect_rules_of(draft).roll_damage(draft, effect.times)
    else:
        roll = rolling.roll(notation.parse(effect.times), draft.dice)
    audience = GM_ONLY if draft.is_hidden(user) else draft.kept_to
    draft.post(RollCard(Side(draft.who(user), roll, power.name)), user, audience)
    return max(0, roll.total)


def _needs_leave(view: View, user: Character, target: Character, casting: Casting) -> bool:
    is_rival = target.owner not in (None, user.owner) and user.owner and not view.member.is_gm
    return bool(is_rival) and any(each.is_harmful for each in casting.effects)


def _ask(draft: Draft, user: Character, target: Character, casting: Casting) -> None:
    effects = tuple(wording.effect(draft, each) for each in casting.effects)
    summary = phrase("power.on", power=casting.power, target=target.name, effects=effects)
    requests.ask(draft, user, Request(summary, Harming(target.id, casting)))
    draft.tell("power.waits", power=casting.power, target=target)


def _withdraw(draft: Draft, user: Character, cause: str, target: Character) -> None:
    def is_that(request: Request) -> bool:
        asked = request.subject
        return isinstance(asked, Harming) and (asked.casting.cause, asked.target) == (
            cause,
            target.id,
        )

    requests.withdraw(draft, user, is_that)


def allow(draft: Draft, user: Character, harming: Harming) -> None:
    """The GM has approved it."""
    if target := draft.get(Character, harming.target):
        given = apply(draft, user, target, harming.casting).given[target.id]
        last = draft.get(LastCasting, user.id)
        if last and last.casting.cause == harming.casting.cause:
            casting = replace(last.casting, given={**last.casting.given, target.id: given})
            draft.put(LastCasting(user.id, casting))
