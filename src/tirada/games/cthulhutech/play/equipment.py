"""Commands for mechas, their pilots, weapons and systems, and a table's own skills."""

from functools import partial
from itertools import pairwise

from msgspec.structs import replace

from tirada.games.cthulhutech.play.editing import MECH_RANGES
from tirada.games.cthulhutech.play.exchanges import Blow
from tirada.games.cthulhutech.rules import harm
from tirada.games.cthulhutech.rules.bodies import (
    WOUNDED,
    Level,
    Mech,
    Person,
    Scale,
    System,
    Weapon,
    is_conscious,
    level_of,
    mech_of,
    sheet_of,
)
from tirada.games.cthulhutech.rules.traits import ATTRIBUTES, NAMES, SKILLS
from tirada.language import Label, Refusal, phrase
from tirada.table.cards.exchange import report
from tirada.table.cards.fight import Fight
from tirada.table.characters import gear
from tirada.table.characters.skills import add_skill, take_hidden
from tirada.table.commands.arguments import own_character
from tirada.table.commands.characters.sheets import edit_sheet, editable, npc_named
from tirada.table.drafting.command import Access, command
from tirada.table.drafting.draft import Draft
from tirada.table.drafting.view import View
from tirada.table.model.records import Character
from tirada.table.syntax.words import Vocabulary, Words, keywords, spelling_of
from tirada.table.system.game import sheets_of
from tirada.table.turns import floor, turn_order

SYSTEM_MODIFIERS = tuple(key for key in MECH_RANGES if key not in ("integrity", "scale"))

_CODE = "code|código"
WEAPON_TERMS = keywords(
    "damage|daño",
    "trauma",
    "projectile|proyectil",
    "vitality|vitalidad",
    "integrity|integridad",
    "hybrid|híbrida|híbrido",
    "ranges|alcances|alcance",
    "form|forma|de la forma",
    _CODE,
)


@command("ct.mech", "mecha", "mech", Access.GM)
def mech(draft: Draft, words: Words) -> None:
    machine = npc_named(draft, words, vehicle=True)
    if not words.done:
        edit_sheet(draft, machine, words)


@command("ct.pilot", "pilotar", "pilot", Access.REACTION)
def pilot(draft: Draft, words: Words) -> None:
    start = words.at
    named = words.match(draft.names()) and words.take(":")
    words.at = start
    character = own_character(draft, words) if named else draft.actor
    if character.vehicle:
        raise Refusal("ct.mech.no_pilot_itself", name=character.name)
    machine = None if words.take_all("no|nada|none") else draft.named(words)
    # The pilot of a wreck gets no turn in which to leave it.
    held = mech_of(draft, character)
    if machine or held is None or level_of(draft, held) is not Level.DEAD:
        floor.require(draft, Access.ACTION)
    if not (draft.member.is_gm or is_conscious(draft, draft.need(Person, character.id))):
        raise Refusal("fight.cannot_act", name=character.name)
    if any(character.id in (blow.attacker, blow.defender) for blow in draft.all(Blow).values()):
        raise Refusal("ct.mech.in_exchange", name=character.name)
    if left := dismount(draft, draft.need(Person, character.id)):
        draft.tell("ct.mech.dismounted", name=character, mech=left)
    if machine:
        _mount(draft, character, machine)
    turn_order.pass_if_spent(draft)


def dismount(draft: Draft, person: Person) -> Character | None:
    if person.mech is None:
        return None
    draft.put(replace(draft.need(Mech, person.mech), pilot=None, last_pilot=person.id))
    draft.put(replace(person, mech=None))
    return draft.need(Character, person.mech)


def _mount(draft: Draft, character: Character, machine: Character) -> None:
    if not machine.vehicle:
        raise Refusal("ct.mech.not_one", name=machine.name)
    if draft.need(Person, character.id).shifted:
        raise Refusal("ct.form.in_mech", name=character.name)
    if not draft.controls(machine):
        raise Refusal("character.not_yours")
    if sheets_of(draft).is_dead(draft, machine):
        raise Refusal("ct.mech.wrecked", name=machine.name)
    if draft.need(Mech, machine.id).pilot:
        raise Refusal("ct.mech.has_pilot", name=machine.name)
    if any(machine.id in fight.sides for fight in draft.all(Fight).values()):
        raise Refusal("character.busy_in_fight", name=machine.name)
    seat_pilot(draft, character, machine)
    draft.tell("ct.mech.mounted", name=character, mech=draft.need(Character, machine.id))


def hand_over_parked(draft: Draft, before: Character, pilot: Character) -> None:
    """An empty mecha goes with whoever flew it last, or with its player's only character."""
    others = [it for it in draft.all(Character).values() if it.owner == before.owner]
    was_only = before.owner is not None and all(each.vehicle for each in others)
    for machine in filter(lambda each: each.vehicle and not each.hidden, others):
        mech = draft.need(Mech, machine.id)
        if mech.pilot is None and (was_only or mech.last_pilot == pilot.id):
            draft.put(
                replace(machine, owner=pilot.owner, home=None if pilot.owner else machine.home)
            )


def seat_pilot(draft: Draft, character: Character, machine: Character) -> None:
    """A mecha has its pilot's player, and is as hidden as its pilot."""
    draft.put(replace(draft.need(Mech, machine.id), pilot=character.id))
    draft.put(replace(draft.need(Person, character.id), mech=machine.id))
    draft.put(replace(character, id=machine.id, name=machine.name, vehicle=True))


@command("ct.weapon", "arma", "weapon", Access.FREE)
def weapon(draft: Draft, words: Words) -> None:
    owner = editable(draft, words)
    body = sheet_of(draft, owner)
    read = partial(read_weapon, draft, body, words)
    weapons, renamed = gear.edit(draft, owner, body.weapons, words, WEAPON_TERMS, read, summary)
    _equip(draft, owner, replace(body, weapons=weapons), renamed)


@command("ct.system", "sistema", "system", Access.FREE)
def system(draft: Draft, words: Words) -> None:
    owner = editable(draft, words)
    body = sheet_of(draft, owner)
    if not isinstance(body, Mech):
        raise Refusal("ct.mech.not_one", name=owner.name)
    modifiers = NAMES.vocabulary(draft, SYSTEM_MODIFIERS, added=False)
    terms = Vocabulary(modifiers.names + keywords(_CODE).names)
    read = partial(_system, words, terms)
    systems, renamed = gear.edit(draft, owner, body.systems, words, terms, read, summary)
    _equip(draft, owner, replace(body, systems=systems), renamed)


def summary(view: View, part: Weapon | System) -> Label:
    """A weapon or a system in one line."""
    terms: list[Label] = []
    if isinstance(part, Weapon):
        terms += [NAMES.label(view, part.skill), phrase("ct.weapon.dice", dice=part.dice)]
        terms += [phrase(f"ct.weapon.{part.impact}"), phrase(f"ct.weapon.{part.scale}")]
        terms += ["/".join(map(str, part.ranges)) + " m"] if part.ranges else []
        terms += [phrase("ct.form.weapon")] if part.of_form else []
    else:
        for key, value in part.modifiers.items():
            terms.append(phrase("ct.system.modifier", name=phrase(f"ct.trait.{key}"), value=value))
    if part.code:
        terms.append(phrase("ct.weapon.code", level=part.code.label))
    return phrase("list.terms", terms=tuple(terms)) if terms else ""


def _equip(draft: Draft, owner: Character, body: Person | Mech, renamed: dict[Label, str]) -> None:
    if isinstance(body, Mech):
        _refit(draft, owner, replace(body, down=tuple(renamed.get(it, it) for it in body.down)))
    else:
        draft.put(body)
    turn_order.pass_if_spent(draft)


def _refit(draft: Draft, owner: Character, mech: Mech) -> None:
    """What was down stays down, and a part fitted to a damaged mecha answers to that damage."""
    names = [str(part.name) for part in mech.parts]
    for name in names:
        if sum(spelling_of(name) == spelling_of(other) for other in names) > 1:
            raise Refusal("name.taken", name=name)
    fitted = [part for part in mech.parts if part not in draft.need(Mech, mech.id).parts]
    down = [spelling_of(name) for name in mech.down]
    coded = (str(part.name) for part in mech.parts if part.code)
    mech = draft.put(replace(mech, down=tuple(name for name in coded if spelling_of(name) in down)))
    report(draft, owner, harm.shut_down(draft, mech, fitted))


def read_weapon(view: View, body: Person | Mech, words: Words, name: str) -> Weapon:
    skills = NAMES.vocabulary(view, tuple(SKILLS))
    new = Weapon(name, "", 0, "", Scale.INTEGRITY if isinstance(body, Mech) else Scale.VITALITY)
    for term in words.listing(Vocabulary(WEAPON_TERMS.names + skills.names), "option"):
        if term == "damage":
            new = replace(new, dice=words.number(phrase("sheet.damage"), -5, 30))
            words.take("d10|dados|dice")
        elif term == "code":
            if not isinstance(body, Mech):
                raise Refusal("ct.weapon.code_needs_mech")
            new = replace(new, code=_code(words))
        elif term == "form":
            if isinstance(body, Mech):
                raise Refusal("ct.form.none", name=view.need(Character, body.id).name)
            new = replace(new, of_form=True)
        elif term == "ranges":
            new = replace(new, ranges=_ranges(words))
        elif term in ("trauma", "projectile"):
            new = replace(new, impact=term)
        elif term in tuple(Scale):
            new = replace(new, scale=Scale(term))
        elif new.skill:
            raise Refusal("attempt.repeated", text=words.text[: words.position].strip())
        else:
            new = replace(new, skill=term)
    if not new.skill:
        raise words.unknown(skills, "trait")
    return replace(new, impact=new.impact or ("trauma" if new.is_close else "projectile"))


def _ranges(words: Words) -> tuple[int, ...]:
    ends = [words.number(phrase("ct.part.range"), 1, 999_999)]
    while words.take("/"):
        ends.append(words.number(phrase("ct.part.range"), 1, 999_999))
    words.take("m")
    if len(ends) != 4 or any(near >= far for near, far in pairwise(ends)):
        raise Refusal("ct.weapon.bad_ranges")
    return tuple(ends)


def _code(words: Words) -> Level:
    return words.choose(Vocabulary((level.label, level) for level in WOUNDED), "level")


def _system(words: Words, terms: Vocabulary[str], name: str) -> System:
    modifiers, code = {}, None
    for term in words.listing(terms, "trait"):
        if term == "code":
            code = _code(words)
        else:
            modifiers[term] = words.number(phrase(f"ct.trait.{term}"), -10, 20)
    return System(name, modifiers, code)


@command("ct.skill", "habilidad", "skill", Access.GM)
def skill(draft: Draft, words: Words) -> None:
    hidden, name = take_hidden(words), words.until(":")
    words.expect(":")
    attribute = words.choose(NAMES.vocabulary(draft, ATTRIBUTES, added=False), "trait")
    add_skill(draft, sheets_of(draft).fields(draft), name, attribute, hidden)


COMMANDS = (mech, system, pilot, skill)
