"""Effects and powers in words: for a reader, and as they would be typed."""

from tirada.language import Label, Language, Phrase, phrase, say
from tirada.table.cards.effects import SUCCESSES, Aspect, Duration, Effect, Span
from tirada.table.cards.powers import Power
from tirada.table.drafting.view import View
from tirada.table.syntax.words import quoted
from tirada.table.system.game import effect_rules_of, sheets_of


def duration(left: Duration) -> Phrase:
    return phrase(f"effect.span.{left.span}", count=left.count)


def amount(effect: Effect, signed: bool = True) -> Label:
    sign = "−" if effect.amount < 0 else "+" if signed else ""
    if effect.times == SUCCESSES:
        return phrase("effect.successes", sign=sign)
    return f"{sign}{effect.times or abs(effect.amount)}"


def subject(view: View, key: str, typed: bool = False) -> Label:
    family, _, name = key.partition(":")
    if family == "trait":
        label = sheets_of(view).label(view, name)
    else:
        label = name if family == "weapon" else phrase(f"effect.subject.{name or family}")
    return quoted(label) if typed and isinstance(label, str) else label


def effect(view: View, it: Effect, typed: bool = False) -> Label:
    """In English, what `typed` gives can be read again."""
    rules = effect_rules_of(view)
    match it.aspect:
        case Aspect.TEXT:
            return quoted(it.subject) if typed else it.subject
        case Aspect.TRAIT:
            return phrase("effect.trait", amount=amount(it), trait=subject(view, it.subject, typed))
        case Aspect.ORDEAL:
            return phrase("sheet.value", name=rules.ordeals[it.subject], value=it.amount)
        case Aspect.DAMAGE | Aspect.HEALING:
            text = phrase(f"effect.{it.aspect}", amount=amount(it, signed=False))
            if it.subject:
                text = phrase(
                    "effect.of_kind", effect=text, kind=rules.harms.get(it.subject, it.subject)
                )
            return phrase("effect.soakable", effect=text) if it.soakable else text
    is_one_die = it.aspect is Aspect.DICE and abs(it.amount) == 1 and not it.times
    text = phrase("effect.one_die" if is_one_die else f"effect.{it.aspect}", amount=amount(it))
    if it.subject:
        return phrase("effect.to", effect=text, subject=subject(view, it.subject, typed))
    return text


def costs(view: View, power: Power) -> list[Label]:
    pools = effect_rules_of(view).pools
    return [phrase("power.cost", points=n, pool=pools[key]) for key, n in power.costs.items()]


def summary(view: View, power: Power) -> Label:
    """All of it but its name and its description, in one line."""
    terms: list[Label] = [phrase(f"power.kind.{power.kind}")] if power.kind else []
    terms += [phrase("power.level", level=power.level)] if power.level else []
    terms += costs(view, power)
    terms += [phrase("power.rolls", roll=power.roll)] if power.roll else []
    terms += [effect(view, each) for each in power.effects]
    if power.is_always_on:
        terms.append(phrase("power.always_on"))
    elif any(each.lasts for each in power.effects):
        terms.append(duration(power.duration))
    terms += [phrase("power.reflexive")] if power.reflexive else []
    return phrase("list.terms", terms=tuple(terms)) if terms else ""


def typed_duration(left: Duration) -> str:
    return f"{left.count} {left.span}" if left.span in (Span.TURNS, Span.ROLLS) else left.span


def typed(view: View, power: Power) -> str:
    """What follows its name in `/power`."""
    terms = [f"kind {power.kind}"] if power.kind else []
    terms += [f"level {power.level}"] if power.level else []
    terms += [f"cost {say(each, Language.ENGLISH)}" for each in costs(view, power)]
    terms += [f"roll {power.roll}"] if power.roll else []
    terms += [
        f"effect {say(effect(view, it, typed=True), Language.ENGLISH)}" for it in power.effects
    ]
    terms.append(f"lasts {typed_duration(power.duration)}")
    terms += ["reflexive"] if power.reflexive else []
    terms += [f"origin {quoted(power.origin)}"] if power.origin else []
    terms += [f"description {power.description}"] if power.description else []
    return ", ".join(terms)


def described(view: View, power: Power) -> Label:
    terms = summary(view, power)
    return phrase("attempt.labelled", roll=power.name, label=terms) if terms else power.name
