"""What a combatant does in any game. The game's `Combat` gives each its meaning."""

from tirada.language import Refusal, phrase
from tirada.table.cards.exchange import Exchange, Habits
from tirada.table.cards.fight import fight_here
from tirada.table.commands.arguments import own_character
from tirada.table.drafting.command import Access, command
from tirada.table.drafting.draft import Draft
from tirada.table.drafting.view import View
from tirada.table.effects.reading import MOST_DAMAGE
from tirada.table.model.posts import Prose, Voice
from tirada.table.model.records import Character
from tirada.table.syntax.words import Vocabulary, Words
from tirada.table.system.game import combat_of
from tirada.table.turns import turn_order, waiting


def combatant(draft: Draft) -> Character:
    """The member's character, which must be in this fight and able to act."""
    character = combat_of(draft).fighter(draft, draft.actor)
    fight_here(draft, character)
    if not combat_of(draft).can_act(draft, character):
        raise Refusal("fight.cannot_act", name=character.name)
    return character


def ready_to_act(draft: Draft) -> Character:
    character = combatant(draft)
    waiting.require_settled(draft)
    turn_order.require_turn(draft, character)
    return character


def target_of(view: View, attacker: Character, words: Words) -> Character:
    """Consume `[a] NAME`, and give whoever answers for that target."""
    if not words.sees(view.names()):
        words.take("a|al")
    target = combat_of(view).fighter(view, view.named(words))
    if not view.sees(target):
        raise Refusal("fight.unseen_target")
    if target == attacker:
        raise Refusal("fight.own_target", name=attacker.name)
    return target


def awaiting(draft: Draft, reason: str) -> tuple[Exchange, Character]:
    """The exchange that waits for that, if this member may answer for whom it waits."""
    exchange = combat_of(draft).exchange(draft)
    if exchange is None or exchange.reason != reason:
        raise Refusal("fight.no_attack")
    awaited = draft.need(Character, exchange.awaited)
    chosen = draft.chosen and combat_of(draft).fighter(draft, draft.chosen)
    if not draft.controls(awaited) or (chosen and chosen.id != awaited.id):
        waiting.require_settled(draft)
    return exchange, awaited


@command("actions", "acciones", "actions", Access.REACTION)
def declare(draft: Draft, words: Words) -> None:
    character = combatant(draft)
    count = combat_of(draft).declare(draft, character, words)
    draft.disclose(character, "fight.declared", actions=count)


@command("attack", "atacar", "attack", Access.ACTION)
def attack(draft: Draft, words: Words) -> None:
    attacker = ready_to_act(draft)
    defender = target_of(draft, attacker, words)
    fight_here(draft, defender)
    turn_order.set_narrators(draft, attacker, defender)
    combat_of(draft).attack(draft, attacker, defender, words)
    turn_order.pass_if_spent(draft)


@command("defend", "defender", "defend", Access.REACTION)
def defend(draft: Draft, words: Words) -> None:
    _, defender = awaiting(draft, "defence")
    combat_of(draft).defend(draft, defender, words)
    turn_order.pass_if_spent(draft)


@command("overrule", "resolver", "resolve", Access.GM)
def overrule(draft: Draft, words: Words) -> None:
    if combat_of(draft).exchange(draft) is None:
        raise Refusal("fight.no_attack")
    missed = words.take("falla|fallo|miss")
    points = None if missed else words.count(phrase("sheet.damage"), 0, MOST_DAMAGE)
    combat_of(draft).overrule(draft, points)
    turn_order.pass_if_spent(draft)


@command("act", "acción", "act", Access.ACTION)
def plain_action(draft: Draft, words: Words) -> None:
    character = ready_to_act(draft)
    combat_of(draft).spend_action(draft, character)
    if not words.done:
        draft.post(Prose(Voice.ACTION, words.rest()), character)
    draft.tell("fight.acted", name=character)
    turn_order.pass_if_spent(draft)


@command("always", "siempre", "always", Access.FREE)
def always(draft: Draft, words: Words) -> None:
    character = own_character(draft, words)
    choices = [
        (phrase(f"habit.{question}.{answer}"), (question, answer))
        for question, answers in combat_of(draft).habits.items()
        for answer in answers
    ]
    question, answer = words.choose(Vocabulary(choices), "option")
    habits = draft.get(Habits, character.id) or Habits(character.id, {})
    draft.put(Habits(character.id, {**habits.choices, question: answer}))
    draft.confide(character, "sheet.habit_set", choice=phrase(f"habit.{question}.{answer}"))


COMMANDS = (declare, attack, defend, plain_action, always, overrule)
