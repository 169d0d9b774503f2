"""Reading a power's definition, and what is typed to use one."""

import re
from typing import Any, NamedTuple

from msgspec.structs import replace

from tirada.language import Refusal, phrase
from tirada.table.cards import tasks
from tirada.table.cards.attempt import Attempt
from tirada.table.cards.effects import MOST_EFFECTS, SUCCESSES, Use
from tirada.table.cards.powers import KINDS, Power
from tirada.table.characters.players import players_here, take_everyone
from tirada.table.drafting.view import View
from tirada.table.effects.casting import power_names
from tirada.table.effects.reading import is_at_bare_term, read_duration, read_effect, terms_of
from tirada.table.model.records import Character
from tirada.table.rolls.reading.roll_options import read_own_options
from tirada.table.rolls.reading.roll_text import read_attempt
from tirada.table.syntax.naming import read_name
from tirada.table.syntax.words import Vocabulary, Words, keywords, quoted, valid_name
from tirada.table.system.game import effect_rules_of, sheets_of

LONGEST_DESCRIPTION = 2_000
MOST_TARGETS = 20
TERMS = keywords(
    "kind|tipo|type",
    "level|nivel",
    "cost|coste|costo|cuesta|costs",
    "roll|tirada",
    "effect|efecto",
    "lasts|dura|duración|duration",
    "reflexive|refleja|reflejo",
    "origin|origen",
    "description|descripción",
)
# Those that no name is likely to hold, unlike the `dura` of “Piel dura”.
_FLAGS = keywords(
    "reflexive|refleja",
    "effect|efecto",
    "roll|tirada",
    "lasts|dura siempre|dura escena|dura la escena|dura episodio|dura el episodio",
)
_KINDS = Vocabulary((phrase(f"power.kind.{each}"), each) for each in KINDS)
_TARGET = re.compile(r"(?<!\w)(?:(?:el|the) )?(?:objetivo|target)(?!\w)", re.IGNORECASE)
_MOST_POINTS = 999


def read_power_name(words: Words, known: Vocabulary[Any]) -> str:
    return read_name(words, ",", known=known, numbered=TERMS, flags=_FLAGS, is_term=is_at_bare_term)


def read_power(view: View, owner: Character | None, name: str, kind: str, words: Words) -> Power:
    """All that follows its name. The description takes the rest of the text."""
    power, given = Power(name, kind), set()
    for term in terms_of(words, TERMS, "power_term"):
        if term in given and term not in ("cost", "effect"):
            raise Refusal("attempt.repeated", text=words.text[: words.position].strip())
        given.add(term)
        power = _with_term(view, owner, power, term, words)
    _check(view, owner, power)
    return power


def _with_term(view: View, owner: Character | None, power: Power, term: str, words: Words) -> Power:
    match term:
        case "kind":
            kinds = Vocabulary([*_KINDS.names, *((each, each) for each in KINDS)])
            return replace(power, kind=words.choose(kinds, "power_kind"))
        case "level":
            return replace(power, level=words.count(phrase("power.level_name"), 0, 99))
        case "cost":
            return replace(power, costs=_with_costs(view, power.costs, words))
        case "roll":
            return replace(power, roll=_roll_text(words))
        case "effect":
            effect = read_effect(view, owner, words)
            return replace(power, effects=(*power.effects, effect)) if effect else power
        case "lasts":
            return replace(power, duration=read_duration(words))
        case "reflexive":
            return replace(power, reflexive=True)
        case "origin":
            return replace(power, origin=valid_name(words.until(",", ";"), forbidden=""))
    description = " ".join(words.rest().split())
    if len(description) > LONGEST_DESCRIPTION:
        raise Refusal("power.long_description", limit=LONGEST_DESCRIPTION)
    return replace(power, description=description)


def _with_costs(view: View, costs: dict[str, int], words: Words) -> dict[str, int]:
    """`1 Gnosis`, `1 de Rabia y 1 de Gnosis`."""
    costs, pools = dict(costs), effect_rules_of(view).pool_names(view)
    while True:
        is_one = words.take("un|una|one") or words.sees(pools)
        points = 1 if is_one else words.count(phrase("power.cost_name"), 1, _MOST_POINTS)
        words.take("de|punto de|puntos de|point of|points of")
        pool = words.choose(pools, "pool")
        costs[pool] = costs.get(pool, 0) + points
        if not words.take("y|and|+"):
            return costs


def _roll_text(words: Words) -> str:
    """Up to the comma before the next term."""
    first, depth = words.at, 0
    while not words.done:
        word = words.peek()
        depth += (word == "(") - (word == ")")
        if word in (",", ";") and depth <= 0:
            words.at += 1
            is_end = words.done or words.sees(TERMS) or is_at_bare_term(words)
            words.at -= 1
            if is_end:
                break
        words.at += 1
    if words.at == first:
        raise Refusal("attempt.empty")
    return " ".join(words.since(first).split())


def _check(view: View, owner: Character | None, power: Power) -> None:
    """So that a power that was saved can be used."""
    if len(power.effects) > MOST_EFFECTS:
        raise Refusal("power.too_many_effects", limit=MOST_EFFECTS)
    if power.roll:
        anyone = owner or next(iter(view.characters()), None)
        if anyone or not _TARGET.search(power.roll):
            attempt = _attempt(view, power, anyone)
            effect_rules_of(view).require_power_roll(attempt)
    elif any(each.times == SUCCESSES for each in power.effects):
        raise Refusal("power.successes_need_roll")
    if power.is_always_on and any(each.times or not each.lasts for each in power.effects):
        raise Refusal("power.always_on_is_fixed")


def _attempt(view: View, power: Power, target: Character | None) -> Attempt:
    text = _TARGET.sub(lambda _: quoted(target.name), power.roll) if target else power.roll
    try:
        attempt = read_attempt(view, text, bare_label=False)
    except Refusal as refusal:
        raise refusal.at("power.bad_roll", power=power.name) from None
    if attempt.is_plain:
        raise Refusal("power.plain_roll", roll=power.roll)
    return attempt


class Using(NamedTuple):
    power: Power
    targets: list[Character]
    attempt: Attempt | None
    is_paid: bool  # it goes on with a task that an earlier use opened

    def use(self, user: Character) -> Use:
        return Use(user.id, self.power.name, tuple(each.id for each in self.targets))


def read_use(view: View, user: Character, words: Words) -> Using:
    """`NAME [en TARGETS] [OPTIONS]`."""
    power = words.choose(power_names(view, user.id), "power")
    if power.is_always_on:
        raise Refusal("power.is_always_on", power=power.name)
    targets = []
    if words.take("en|sobre|a|contra|on|against"):
        targets = players_here(view) if take_everyone(view, words) else view.several(words)
    if len(targets) > MOST_TARGETS:
        raise Refusal("power.too_many_targets", limit=MOST_TARGETS)
    for each in (user, *targets):
        if sheets_of(view).is_dead(view, each):
            raise Refusal("character.dead", name=each.name)
    effect_rules_of(view).require_usable(view, user, power)
    using = Using(power, targets or [user], None, is_paid=False)
    if not power.roll:
        words.finish()
        return using
    if needs_target(power) and len(targets) != 1:
        raise Refusal("power.needs_one_target", power=power.name)
    attempt = read_own_options(view, words, _attempt(view, power, using.targets[0]))
    attempt = replace(attempt, label=power.name, use=using.use(user))
    under_way = (each for each in tasks.tasks(view) if each.use == attempt.use)
    is_paid = any(tasks.progress(view, it).state is tasks.TaskState.OPEN for it in under_way)
    return using._replace(attempt=attempt, is_paid=is_paid)


def needs_target(power: Power) -> bool:
    return _TARGET.search(power.roll) is not None
