"""Taking damage and mending it, and the systems that shut down and come back."""

from collections.abc import Iterable

from msgspec.structs import replace

from tirada.games.cthulhutech.rules.bodies import (
    Level,
    Mech,
    Person,
    System,
    Weapon,
    at_level,
    level_of,
    rating,
    trait,
)
from tirada.language import Phrase, phrase
from tirada.table.cards.exchange import Result
from tirada.table.drafting.draft import Draft
from tirada.table.drafting.view import View
from tirada.table.model.layout import Tone
from tirada.table.model.records import Character


def condition(view: View, body: Person | Mech) -> Phrase:
    level = level_of(view, body)
    return (
        phrase("ct.level.destroyed")
        if level is Level.DEAD and isinstance(body, Mech)
        else level.label
    )


def wound(draft: Draft, body: Person | Mech, points: int) -> list[Result]:
    name = draft.need(Character, body.id).name
    if not points:
        return [Result(phrase("fight.unharmed", name=name))]
    body = draft.put(replace(body, damage=body.damage + points))
    text = phrase("ct.harm.taken", name=name, points=points, level=condition(draft, body))
    faults = shut_down(draft, body, body.parts) if isinstance(body, Mech) else []
    return [Result(text, Tone.BAD), *faults]


def mend(draft: Draft, body: Person | Mech, points: int) -> list[Result]:
    character, results = draft.need(Character, body.id), []
    if points := min(points, body.damage):
        body = draft.put(replace(body, damage=body.damage - points))
        level = condition(draft, body)
        text = phrase("ct.harm.mended", name=character.name, points=points, level=level)
        results.append(Result(text, Tone.GOOD, draft.who(character)))
    return results + _clear_light_faults(draft, body) if isinstance(body, Mech) else results


def after_edit(draft: Draft, before: Mech, mech: Mech) -> list[Result]:
    """Writing its damage or its Integrity on the sheet can change its level, as a hit does."""
    if level_of(draft, before).reaches(level_of(draft, mech)):
        return _clear_light_faults(draft, mech)
    return shut_down(draft, mech, mech.parts)


def shut_down(draft: Draft, mech: Mech, parts: Iterable[Weapon | System]) -> list[Result]:
    """Those of its parts whose code its damage has reached."""
    level = level_of(draft, mech)
    failed = tuple(
        str(part.name)
        for part in parts
        if part.code and level.reaches(part.code) and part.name not in mech.down
    )
    if not failed:
        return []
    draft.put(replace(mech, down=(*mech.down, *failed)))
    return [_news(draft, mech, "ct.harm.shut_down", failed, Tone.BAD)]


def _clear_light_faults(draft: Draft, mech: Mech) -> list[Result]:
    """A light fault clears once the damage is back under its code."""
    cleared = tuple(
        str(part.name)
        for part in mech.parts
        if part.name in mech.down
        and part.code
        and not part.code.reaches(Level.SERIOUS)
        and not level_of(draft, mech).reaches(part.code)
    )
    if not cleared:
        return []
    draft.put(replace(mech, down=tuple(name for name in mech.down if name not in cleared)))
    return [_news(draft, mech, "ct.harm.restored", cleared, Tone.GOOD)]


def _news(view: View, mech: Mech, key: str, parts: tuple[str, ...], tone: Tone) -> Result:
    machine = view.need(Character, mech.id)
    return Result(phrase(key, name=machine.name, systems=parts), tone, view.who(machine))


def regenerate(draft: Draft, person: Person) -> list[Result]:
    points = trait(draft, person, "regeneration")
    if not points or level_of(draft, person) is Level.DEAD:
        return []
    return mend(draft, person, points * at_level(draft, person, "regeneration", 100) // 100)


def end_of_turn(draft: Draft, mech: Mech) -> list[Result]:
    """Damage control and regeneration, both scaled by the level that held before either."""
    control = max(0, rating(draft, mech, "damage_control"))
    regeneration = max(0, rating(draft, mech, "regeneration"))
    if not (control or regeneration) or level_of(draft, mech) is Level.DEAD:
        return []
    points = control * at_level(draft, mech, "control", 100) // 100
    points += regeneration * at_level(draft, mech, "regeneration", 100) // 100
    return mend(draft, mech, points)
