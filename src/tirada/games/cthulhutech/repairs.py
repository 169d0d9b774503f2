"""A technician's repairs, outside combat."""

from msgspec.structs import replace

from tirada.games.cthulhutech.bodies import Level, Mech, level_of
from tirada.language import Refusal
from tirada.table import rolling
from tirada.table.attempt import Attempt, Pool, read_own_options
from tirada.table.command import Access, command
from tirada.table.draft import Draft
from tirada.table.fight import fight_of
from tirada.table.records import Character
from tirada.table.roll_card import LastRoll
from tirada.table.words import Vocabulary, Words


@command("ct.repair", "reparar", "repair", Access.ACTION)
def repair(draft: Draft, words: Words) -> None:
    machine = draft.named(words)
    words.take(":")
    if not machine.vehicle:
        raise Refusal("ct.mech.not_one", name=machine.name)
    # Another player's mecha is no secret from the crew, but the GM's are.
    if not (machine.owner or draft.knows(machine)):
        raise Refusal("character.not_yours")
    mech = draft.need(Mech, machine.id)
    if any(fight_of(draft, each) for each in (draft.actor, draft.combat.fighter(draft, machine))):
        raise Refusal("ct.repair.in_combat")
    if level_of(draft, mech) is Level.DEAD:
        raise Refusal("ct.mech.wrecked", name=machine.name)
    if not mech.down:
        raise Refusal("ct.repair.nothing", name=machine.name)
    part = words.match(Vocabulary((name, name) for name in mech.down)) or mech.down[0]
    attempt = Attempt(
        Pool(("technician",)),
        difficulty=draft.number("difficulty", "challenging"),
        label=f"{machine.name}: {part}",
        purpose=(mech.id, part),
    )
    rolling.make(draft, read_own_options(draft, words, attempt))


def follow(draft: Draft, technician: Character) -> None:
    """The part works if the technician's last roll is a success, also after Drama changed it."""
    last = draft.get(LastRoll, technician.id)
    if last is None or last.closed or not last.attempt.purpose:
        return
    id, part = last.attempt.purpose
    mech, works = draft.get(Mech, id), last.side.roll.succeeded
    if mech and works == (part in mech.down) and any(each.name == part for each in mech.parts):
        down = tuple(name for name in mech.down if name != part) if works else (*mech.down, part)
        draft.put(replace(mech, down=down))
        key = "ct.harm.restored" if works else "ct.harm.shut_down"
        draft.tell(key, name=draft.need(Character, id), systems=(part,))
