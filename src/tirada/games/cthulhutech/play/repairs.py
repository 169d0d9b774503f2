"""A technician's repairs, outside combat."""

from msgspec.structs import replace

from tirada.games.cthulhutech.rules.bodies import Level, Mech, level_of
from tirada.language import Refusal
from tirada.table.cards.attempt import Attempt, Pool
from tirada.table.cards.fight import fight_of
from tirada.table.drafting.command import Access, command
from tirada.table.drafting.draft import Draft
from tirada.table.drafting.view import View
from tirada.table.model.posts import GM_ONLY
from tirada.table.model.records import Character
from tirada.table.rolls import rolling
from tirada.table.rolls.reading.roll_options import read_own_options
from tirada.table.syntax.words import Vocabulary, Words
from tirada.table.system.game import combat_of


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
    require_peace(draft, draft.actor, mech.id)
    if level_of(draft, mech) is Level.DEAD:
        raise Refusal("ct.mech.wrecked", name=machine.name)
    if not mech.down:
        raise Refusal("ct.repair.nothing", name=machine.name)
    part = words.match(Vocabulary((name, name) for name in mech.down)) or mech.down[0]
    attempt = Attempt(
        Pool(("technician",)),
        difficulty=draft.number("difficulty", "challenging"),
        label=machine.name if draft.is_guarded(machine) else f"{machine.name}: {part}",
        purpose=(mech.id, part),
    )
    audience = GM_ONLY if draft.is_hidden(machine) else None
    rolling.make(draft, read_own_options(draft, words, attempt), audience)


def require_peace(view: View, technician: Character, mech: str) -> None:
    machines = [combat_of(view).fighter(view, each) for each in view.characters_of([mech])]
    if any(fight_of(view, each) for each in (technician, *machines)):
        raise Refusal("ct.repair.in_combat")


def follow(draft: Draft, attempt: Attempt, succeeded: bool, had_succeeded: bool = False) -> None:
    """A repair acts on its part when it succeeds, and again only if that outcome changes."""
    if not attempt.purpose or succeeded == had_succeeded:
        return
    id, part = attempt.purpose
    mech = draft.get(Mech, id)
    if mech and succeeded == (part in mech.down) and any(each.name == part for each in mech.parts):
        others = tuple(name for name in mech.down if name != part)
        draft.put(replace(mech, down=others if succeeded else (*others, part)))
        key = "ct.harm.restored" if succeeded else "ct.harm.shut_down"
        draft.disclose(draft.need(Character, id), key, systems=(part,))
