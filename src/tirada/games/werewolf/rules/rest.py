"""What hours and days of rest heal."""

from msgspec.structs import replace

from tirada.games.werewolf.rules.health import REGENERATED
from tirada.games.werewolf.rules.sheet import LEVELS, Harm, Sheet, condition, sheet_of
from tirada.table.drafting.draft import Draft
from tirada.table.drafting.view import View
from tirada.table.model.records import Character

_DAY = 24


def rest(draft: Draft, character: Character, hours: int) -> None:
    """Only its player is told, or the rest would show wounds that were taken out of sight."""
    before = sheet = sheet_of(draft, character)
    left = sheet.rested + hours
    while (step := _next_to_heal(draft, sheet)) and step[1] <= left:
        harm, left = step[0], left - step[1]
        sheet = replace(sheet, wounds={**sheet.wounds, harm: sheet.wounds[harm] - 1})
    saw_moon = None if hours >= draft.number("recovery", "new_night") else sheet.saw_moon
    draft.put(replace(sheet, rested=left if step else 0, saw_moon=saw_moon))
    if levels := before.damage - sheet.damage:
        draft.confide(character, "ww.health.healed", levels=levels, level=condition(sheet))
    if step:
        days, hours = divmod(step[1] - left, _DAY)
        draft.confide(character, "ww.rest.next_level", days=days, hours=hours)
    elif sheet.damage and not sheet.dying:
        draft.confide(character, "ww.rest.breed_form")


def _next_to_heal(view: View, sheet: Sheet) -> tuple[Harm, int] | None:
    """The lightest kind of damage that it has, and the hours that one level of it takes."""
    harm = next((each for each in Harm if sheet.wounds.get(each)), None)
    if harm is None or sheet.dying:
        return None
    if sheet.is_spirit:
        return harm, view.number("recovery", "essence")
    if sheet.breed and harm not in REGENERATED:
        return None if sheet.in_breed_form else (harm, view.number("recovery", "aggravated"))
    if sheet.breed and not sheet.is_as_born:
        return harm, 0
    level = LEVELS[sheet.level - 1]
    if harm is Harm.BASHING:
        return harm, view.number("healing_hours", level)
    return harm, _DAY * view.number("healing_days", level)
