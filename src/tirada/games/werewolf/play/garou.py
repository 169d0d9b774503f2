"""What only a Garou does: shifting, Rage, meditation, regeneration and frenzy."""

from msgspec.structs import replace

from tirada.games.werewolf.play import consequences
from tirada.games.werewolf.play.attacks import EFFORT
from tirada.games.werewolf.rules import health, stance
from tirada.games.werewolf.rules.sheet import require_awake, require_garou, sheet_of
from tirada.games.werewolf.rules.traits import (
    AUSPICE_MOONS,
    BREED_FORMS,
    FORMS,
    FRENZY_FORMS,
    HIGHEST_POOL,
    terms,
)
from tirada.language import Refusal, phrase
from tirada.table.cards.attempt import Attempt, Pool
from tirada.table.cards.fight import fight_of
from tirada.table.commands.arguments import own_character
from tirada.table.drafting.command import Access, command
from tirada.table.drafting.draft import Draft
from tirada.table.model.records import TABLE, Character
from tirada.table.model.values import Record, Scope
from tirada.table.rolls import rolling
from tirada.table.rolls.reading.roll_options import read_own_options
from tirada.table.syntax.words import Words
from tirada.table.turns import floor, turn_order

MOONS = tuple(AUSPICE_MOONS.values())
_LONGEST_MEDITATION = 24


class Moon(Record, frozen=True, tag="ww.moon"):
    scope = Scope.TABLE
    phase: str
    night: int = 0  # how many times it has been set


@command("ww.form", "forma", "form", Access.REACTION)
def shift(draft: Draft, words: Words) -> None:
    character = draft.actor
    sheet = require_garou(draft, character)
    form = words.choose(terms("form", FORMS), "form")
    with_rage = words.take("rabia|con rabia|rage|with rage")
    if sheet.frenzy and form not in FRENZY_FORMS:
        raise Refusal("ww.frenzy.no_shift", name=character.name)
    if form in (sheet.form, BREED_FORMS[sheet.breed or ""]):
        consequences.take_form(draft, character, form)
    elif with_rage:
        require_awake(draft, character)
        stance.use(draft, character, "rage", 1)
        consequences.take_form(draft, character, form)
    else:
        floor.require(draft, Access.ACTION)
        attempt = Attempt(
            Pool(("stamina", "primal_urge")),
            difficulty=draft.number("form_difficulty", sheet.form),
            options={"action": 1},
            purpose=("shift", form),
        )
        rolling.make(draft, read_own_options(draft, words, attempt, EFFORT))


@command("ww.rage", "rabia", "rage", Access.REACTION)
def rage(draft: Draft, words: Words) -> None:
    character = draft.actor
    if words.is_at_change:
        points = abs(words.integer() or 0)
        gain, use = (phrase(f"ww.pool.{key}_line", points=points) for key in ("gain", "spend"))
        raise Refusal("ww.pool.gain_or_spend", gain=gain, spend=use).offering(None, gain, use)
    points = 1 if words.done else words.number(phrase("ww.trait.rage"), 1, HIGHEST_POOL)
    require_awake(draft, character)
    stance.use(draft, character, "rage", points)
    if fight_of(draft, character) is None:
        draft.disclose(character, "ww.pool.rage_spent", points=points)
        return
    held, allowed = stance.stance_of(draft, character), stance.rage_allowed(draft, character)
    if "speech" in held.once:
        raise Refusal("ww.act.spoke_too_long", name=character.name)
    if allowed is not None and held.rage + points > allowed:
        raise Refusal("ww.pool.rage_limit", name=character.name, limit=allowed)
    draft.put(replace(held, rage=held.rage + points))
    draft.disclose(character, "ww.pool.rage_actions", points=points)


@command("ww.regenerate", "regenerar", "regenerate", Access.REACTION)
def regenerate(draft: Draft, words: Words) -> None:
    character = draft.actor
    sheet, resting = sheet_of(draft, character), words.take("reposo|en reposo|rest|resting")
    if reason := health.why_not_regenerate(sheet):
        raise Refusal(reason, name=character.name)
    if resting and fight_of(draft, character) and not sheet.is_down:
        raise Refusal("ww.health.no_rest")
    stance.do_once(draft, character, "regenerate")
    if resting:
        consequences.regenerate(draft, character)
        turn_order.pass_if_spent(draft)
    else:
        rolling.make(draft, read_own_options(draft, words, regeneration(draft), EFFORT))


def regeneration(draft: Draft) -> Attempt:
    return Attempt(
        Pool(("stamina",)),
        difficulty=draft.number("rolls", "regenerate"),
        options={"reflexive": 1},
        purpose=("regenerate",),
    )


@command("ww.frenzy", "frenesí", "frenzy", Access.REACTION)
def frenzy(draft: Draft, words: Words) -> None:
    character = draft.actor
    sheet = require_garou(draft, character)
    if words.take_all("parar|voluntad|stop|willpower"):
        _calm(draft, character, by_will=True)
    elif words.take_all("fin|end"):
        floor.require(draft, Access.GM)
        _calm(draft, character, by_will=False)
    elif sheet.frenzy:
        raise Refusal("ww.frenzy.already", name=character.name)
    else:
        require_awake(draft, character)
        words.take("luna|moon")
        moon = draft.get(Moon, TABLE)
        phase = moon.phase if moon and words.done else words.choose(terms("moon", MOONS), "moon")
        eased = sheet.form == "crinos" or AUSPICE_MOONS.get(sheet.auspice or "") == phase
        difficulty = max(2, draft.number("moon", phase) - eased)
        rolling.make(draft, Attempt(Pool(("rage",)), difficulty=difficulty, purpose=("frenzy",)))


def _calm(draft: Draft, character: Character, by_will: bool) -> None:
    successes = sheet_of(draft, character).frenzy
    if not successes:
        raise Refusal("ww.frenzy.none", name=character.name)
    if by_will:
        if successes >= draft.number("limits", "unstoppable"):
            raise Refusal("ww.frenzy.unstoppable", name=character.name)
        stance.spend_willpower(draft, character)
    sheet = sheet_of(draft, character)
    draft.put(replace(sheet, frenzy=0, calm_form=None))
    draft.tell("ww.frenzy.stopped" if by_will else "ww.frenzy.over", name=character)
    if by_will and sheet.calm_form:
        consequences.take_form(draft, character, sheet.calm_form)


@command("ww.moon", "luna", "moon", Access.GM)
def moon(draft: Draft, words: Words) -> None:
    phase = words.choose(terms("moon", MOONS), "moon")
    before = draft.get(Moon, TABLE)
    draft.put(Moon(TABLE, phase, before.night + 1 if before else 0))
    draft.tell_table("ww.frenzy.moon", phase=phrase(f"ww.moon.{phase}"))


@command("ww.moongaze", "verluna", "moongaze", Access.FREE)
def moongaze(draft: Draft, words: Words) -> None:
    character = own_character(draft, words)
    sheet, moon = require_garou(draft, character), draft.get(Moon, TABLE)
    require_awake(draft, character)
    if moon is None:
        raise Refusal("ww.pool.no_moon")
    if sheet.saw_moon == moon.night:
        raise Refusal("ww.pool.saw_moon", name=character.name)
    draft.put(replace(sheet, saw_moon=moon.night))
    is_own = AUSPICE_MOONS.get(sheet.auspice or "") == moon.phase
    points = sheet.base("rage") if is_own else draft.number("moon_rage", moon.phase)
    draft.tell("ww.pool.sees_moon", name=character, phase=phrase(f"ww.moon.{moon.phase}"))
    consequences.regain(draft, character, "rage", points)


@command("ww.meditate", "meditar", "meditate", Access.ACTION)
def meditate(draft: Draft, words: Words) -> None:
    character = draft.actor
    require_garou(draft, character)
    if fight_of(draft, character):
        raise Refusal("character.busy_in_fight", name=character.name)
    hours = words.count(phrase("ww.pool.hours"), 1, _LONGEST_MEDITATION)
    words.take("horas|hora|hours|hour|h")
    attempt = Attempt(
        Pool(("wits", "enigmas")),
        difficulty=draft.number("rolls", "meditate"),
        purpose=("meditate", str(hours)),
    )
    rolling.make(draft, read_own_options(draft, words, attempt, EFFORT))


COMMANDS = (shift, rage, regenerate, frenzy, moon, moongaze, meditate)
