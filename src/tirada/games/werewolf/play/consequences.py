"""What follows from the rolls that commands make, each named by its attempt's `purpose`."""

from msgspec.structs import replace

from tirada.dice.result import Roll
from tirada.games.werewolf.rules import health, umbra
from tirada.games.werewolf.rules.sheet import sheet_of
from tirada.games.werewolf.rules.stance import stance_of
from tirada.games.werewolf.rules.traits import ELDER, FORMS, FRENZY_FORMS
from tirada.language import phrase
from tirada.table.cards.exchange import report
from tirada.table.commands.characters.harm import tell_points
from tirada.table.drafting.draft import Draft
from tirada.table.model.records import Character


def follow(draft: Draft, character: Character, purpose: tuple[str, ...], roll: Roll) -> None:
    match purpose:
        case ("shift", form) if roll.total:
            start, end = FORMS.index(sheet_of(draft, character).form), FORMS.index(form)
            steps = min(roll.total, abs(end - start))
            take_form(draft, character, FORMS[start + steps if end > start else start - steps])
        case ("shift", form):
            kept, wanted = (
                phrase(f"ww.form.{it}") for it in (sheet_of(draft, character).form, form)
            )
            draft.tell("ww.shift.failed", name=character, form=kept, wanted=wanted)
        case ("regenerate",) if roll.total:
            regenerate(draft, character)
        case ("stand",) if roll.total:
            stand(draft, character)
        case ("ready", weapon):
            ready(draft, character, weapon, roll.succeeded)
        case ("frenzy",):
            _frenzy(draft, character, roll.total)
        case ("umbra",):
            umbra.step(draft, character, roll)
        case ("meditate", hours) if roll.total:
            regain(draft, character, "gnosis", min(roll.total, int(hours)))


def _frenzy(draft: Draft, character: Character, successes: int) -> None:
    sheet = sheet_of(draft, character)
    if successes < draft.number("limits", "elder" if sheet.base("rank") >= ELDER else "frenzy"):
        return
    wild = successes >= draft.number("limits", "unstoppable")
    draft.tell("ww.frenzy.wild" if wild else "ww.frenzy.begun", name=character)
    calm_form = None if sheet.form in FRENZY_FORMS else sheet.form
    if calm_form:
        take_form(draft, character, "crinos")
    draft.put(replace(sheet_of(draft, character), frenzy=successes, calm_form=calm_form))
    if (held := stance_of(draft, character)).declared > 1:  # the split actions left are lost
        draft.put(replace(held, declared=max(1, min(held.declared, held.used))))


def regain(draft: Draft, character: Character, pool: str, points: int) -> None:
    """Up to the permanent value."""
    sheet = sheet_of(draft, character)
    before = sheet.current.get(pool, 0)
    after = max(before, min(before + points, sheet.base(pool)))
    draft.put(replace(sheet, current={**sheet.current, pool: after}))
    tell_points(draft, character, pool, before, "")


def take_form(draft: Draft, character: Character, form: str) -> None:
    draft.put(replace(sheet_of(draft, character), form=form, calm_form=None))
    draft.tell("ww.shift.done", name=character, form=phrase(f"ww.form.{form}"))


def regenerate(draft: Draft, character: Character) -> None:
    report(draft, character, health.heal(draft, character, 1, health.REGENERATED))


def stand(draft: Draft, character: Character) -> None:
    draft.put(replace(stance_of(draft, character), prone=False))
    draft.tell("ww.act.stood", name=character)


def ready(draft: Draft, character: Character, weapon: str, done: bool) -> None:
    stance = stance_of(draft, character)
    others = tuple(name for name in stance.unready if name != weapon)
    draft.put(replace(stance, unready=others if done else (*others, weapon)))
    draft.tell("ww.act.readied" if done else "ww.act.unready", name=character, weapon=weapon)
