"""Taking damage and mending it, and the systems that shut down and come back."""

from collections.abc import Iterator

from msgspec.structs import replace

from tirada.games.cthulhutech.bodies import Level, Mech, Person, at_level, level_of, rating
from tirada.language import Phrase, phrase
from tirada.table.draft import Draft
from tirada.table.exchange import Result
from tirada.table.layout import Tone
from tirada.table.records import Character
from tirada.table.view import View


def condition(view: View, body: Person | Mech) -> Phrase:
    level = level_of(view, body)
    return (
        phrase("ct.level.destroyed")
        if level is Level.DEAD and isinstance(body, Mech)
        else level.label
    )


def wound(draft: Draft, body: Person | Mech, points: int) -> list[Result]:
    character = draft.need(Character, body.id)
    if not points:
        return [Result(phrase("fight.unharmed", name=character.name))]
    body = draft.put(replace(body, damage=body.damage + points))
    taken = phrase(
        "ct.harm.taken", name=character.name, points=points, level=condition(draft, body)
    )
    results = [Result(taken, Tone.BAD)]
    if isinstance(body, Mech) and (failed := tuple(_failing(draft, body))):
        draft.put(replace(body, down=(*body.down, *failed)))
        text = phrase("ct.harm.shut_down", name=character.name, systems=failed)
        results.append(Result(text, Tone.BAD, draft.who(character)))
    return results


def _failing(view: View, mech: Mech) -> Iterator[str]:
    level = level_of(view, mech)
    for part in mech.parts:
        if part.code and level.reaches(part.code) and part.name not in mech.down:
            yield str(part.name)


def mend(draft: Draft, body: Person | Mech, points: int) -> list[Result]:
    """A light fault clears once the damage is back under its code."""
    character = draft.need(Character, body.id)
    points = min(points, body.damage)
    body = draft.put(replace(body, damage=body.damage - points))
    results = []
    if points:
        level = condition(draft, body)
        text = phrase("ct.harm.mended", name=character.name, points=points, level=level)
        results.append(Result(text, Tone.GOOD, draft.who(character)))
    if isinstance(body, Mech):
        cleared = tuple(
            str(part.name)
            for part in body.parts
            if part.name in body.down
            and part.code
            and not part.code.reaches(Level.SERIOUS)
            and not level_of(draft, body).reaches(part.code)
        )
        if cleared:
            draft.put(replace(body, down=tuple(name for name in body.down if name not in cleared)))
            text = phrase("ct.harm.restored", name=character.name, systems=cleared)
            results.append(Result(text, Tone.GOOD, draft.who(character)))
    return results


def end_of_turn(draft: Draft, mech: Mech) -> list[Result]:
    """Damage control and regeneration, both scaled by the level that held before either."""
    control, regeneration = (
        rating(draft, mech, "damage_control"),
        rating(draft, mech, "regeneration"),
    )
    if level_of(draft, mech) is Level.DEAD or not (control > 0 or regeneration > 0):
        return []
    points = max(0, control) * at_level(draft, mech, "control", 100) // 100
    points += max(0, regeneration) * at_level(draft, mech, "regeneration", 100) // 100
    return mend(draft, mech, points)
