"""The rest of a turn: passing, speaking, moving, falling, standing up and readying a weapon."""

from msgspec.structs import replace

from tirada.games.werewolf.play import consequences
from tirada.games.werewolf.play.attacks import EFFORT
from tirada.games.werewolf.rules import stance
from tirada.games.werewolf.rules.sheet import Sheet, form_bonus, rating, require_awake, sheet_of
from tirada.games.werewolf.rules.traits import terms
from tirada.language import Refusal, phrase
from tirada.table.cards.attempt import Attempt, Pool
from tirada.table.cards.fight import fight_here, fight_of
from tirada.table.commands.fights.combat import combatant, ready_to_act
from tirada.table.drafting.command import Access, command
from tirada.table.drafting.draft import Draft
from tirada.table.drafting.view import View
from tirada.table.model.posts import Prose, Voice
from tirada.table.rolls import rolling
from tirada.table.rolls.reading.roll_options import read_own_options
from tirada.table.syntax.words import Vocabulary, Words
from tirada.table.turns import floor, turn_order

PACES = ("walk", "jog", "run")
_QUADRUPEDS = ("hispo", "lupus")


@command("ww.pass", "pasar", "pass", Access.ACTION)
def pass_turn(draft: Draft, words: Words) -> None:
    character = ready_to_act(draft)
    if turn_order.turns_here(draft).current != character.id:
        raise Refusal("turn.not_theirs", name=character.name)
    draft.put(replace(stance.stance_of(draft, character), passed=True, recalled=False))
    draft.tell("ww.act.passed", name=character)
    turn_order.advance(draft)


@command("ww.speak", "hablar", "speak", Access.REACTION, prose=True)
def speak(draft: Draft, words: Words) -> None:
    character, text = combatant(draft), words.rest()
    if not text:
        raise Refusal("message.empty")
    held = stance.stance_of(draft, character)
    spoken = held.words + sum(any(map(str.isalnum, word)) for word in text.split())
    draft.put(replace(held, words=spoken))
    draft.post(Prose(Voice.SPEECH, text), character)
    if spoken > draft.number("limits", "words") and "speech" not in held.once:
        if held.rage:
            raise Refusal(
                "ww.act.raging", name=character.name, limit=draft.number("limits", "words")
            )
        floor.require(draft, Access.ACTION)
        stance.spend_action(draft, ready_to_act(draft))
        stance.do_once(draft, character, "speech")
        draft.tell("fight.acted", name=character)
        turn_order.pass_if_spent(draft)


def speed(view: View, sheet: Sheet, pace: str, all_fours: bool = False) -> int:
    """Metres in a turn. A wolf's comes from the Homid figure, without its own Dexterity."""
    wolf = sheet.form in _QUADRUPEDS
    dexterity = max(
        0, rating(view, sheet, "dexterity") - wolf * form_bonus(view, sheet, "dexterity")
    )
    factor = {"walk": 0, "jog": 1, "run": view.number("movement", "run_factor")}[pace]
    metres = view.number("movement", pace) + factor * dexterity
    if wolf:
        return metres * view.number("movement", sheet.form) // 100
    return metres + (view.number("movement", "all_fours") if all_fours else 0)


@command("ww.move", "mover", "move", Access.ACTION)
def move(draft: Draft, words: Words) -> None:
    character = draft.actor
    sheet, pace = sheet_of(draft, character), words.choose(terms("pace", PACES), "pace")
    all_fours = words.take("a cuatro patas|cuatro patas|on all fours|all fours")
    if all_fours and (sheet.form, pace) != ("crinos", "run"):
        raise Refusal("ww.act.all_fours")
    require_awake(draft, character)
    if fight_of(draft, character):
        if stance.stance_of(draft, ready_to_act(draft)).prone:
            raise Refusal("ww.act.is_prone", name=character.name)
        stance.do_once(draft, character, "move")
        if pace != "walk":
            stance.spend_action(draft, character)
    # The distance would give away the Dexterity of a character of the GM's.
    if draft.is_guarded(character):
        draft.tell("ww.act.moved", name=character, pace=phrase(f"ww.paced.{pace}"))
    metres = speed(draft, sheet, pace, all_fours)
    draft.disclose(character, "ww.act.moved_by", pace=phrase(f"ww.paced.{pace}"), metres=metres)
    turn_order.pass_if_spent(draft)


@command("ww.fall", "caer", "fall", Access.REACTION)
def fall(draft: Draft, words: Words) -> None:
    character = draft.actor
    fight_here(draft, character)
    held = stance.stance_of(draft, character)
    if held.prone:
        raise Refusal("ww.act.is_prone", name=character.name)
    draft.put(replace(held, prone=True, once=(*held.once, "fall")))
    draft.tell("ww.act.fell", name=character)


@command("ww.stand", "levantarse incorporarse", "stand", Access.REACTION)
def stand(draft: Draft, words: Words) -> None:
    character = combatant(draft)
    held = stance.stance_of(draft, character)
    if not held.prone:
        raise Refusal("ww.act.not_prone", name=character.name)
    if sheet_of(draft, character).form in _QUADRUPEDS:
        consequences.stand(draft, character)
        return
    floor.require(draft, Access.ACTION)
    may_split = held.declared == 1 and not (held.used or sheet_of(draft, character).frenzy)
    if "fall" in held.once and may_split:
        held = draft.put(replace(held, declared=2))
    if held.penalty or "fall" in held.once:
        _roll(draft, words, "athletics", ("stand",))
    else:
        stance.spend_action(draft, ready_to_act(draft))
        consequences.stand(draft, character)
        turn_order.pass_if_spent(draft)


@command("ww.ready", "preparar", "ready", Access.ACTION)
def ready(draft: Draft, words: Words) -> None:
    character = ready_to_act(draft)
    weapons = sheet_of(draft, character).weapons
    weapon = words.choose(Vocabulary((each.name, each) for each in weapons), "weapon")
    held, name = stance.stance_of(draft, character), str(weapon.name)
    firearm = weapon.ability == "firearms"
    if firearm and not weapon.automatic:
        draft.put(replace(held, loaded=(*held.loaded, name)))
    if held.penalty:
        _roll(draft, words, "firearms" if firearm else "melee", ("ready", name))
    else:
        stance.spend_action(draft, character)
        consequences.ready(draft, character, name, done=True)
        turn_order.pass_if_spent(draft)


def _roll(draft: Draft, words: Words, ability: str, purpose: tuple[str, ...]) -> None:
    attempt = Attempt(
        Pool(("dexterity", ability)),
        difficulty=draft.number("rolls", "small_action"),
        options={"action": 1},
        purpose=purpose,
    )
    rolling.make(draft, read_own_options(draft, words, attempt, EFFORT))


COMMANDS = (pass_turn, speak, move, fall, stand, ready)
