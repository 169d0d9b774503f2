"""Asking for odds, which changes nothing."""

from tirada.language import Label, Refusal
from tirada.table.cards.attempt import Attempt
from tirada.table.characters.players import addressees, take_everyone
from tirada.table.commands.rolls.dice import pending_ask
from tirada.table.drafting.command import Access, command
from tirada.table.drafting.draft import Draft
from tirada.table.drafting.view import View
from tirada.table.model.layout import Grid
from tirada.table.model.records import Character
from tirada.table.rolls import odds, odds_layout
from tirada.table.rolls.reading.power_rolls import read_use
from tirada.table.rolls.reading.roll_options import SECRECY, read_own_options
from tirada.table.rolls.reading.roll_text import distinct, read_attempt, read_rolls
from tirada.table.syntax.words import Words
from tirada.table.system.game import combat_of, game_of, roll_rules_of


@command("odds", "prob", "odds", Access.ANYONE, undoable=False, heavy=True)
def show_odds(draft: Draft, words: Words) -> None:
    """Of a roll, an asked one, an attack or more Drama; for the GM, also of several people's."""
    if game_of(draft).combat and words.take("atacar|attack|/atacar|/attack"):
        attacker = combat_of(draft).fighter(draft, draft.actor)
        draft.reply += combat_of(draft).preview(draft, attacker, words)
    elif game_of(draft).rolls and words.take_all("drama"):
        advice = roll_rules_of(draft).advice(draft, draft.actor)
        if not advice:
            raise Refusal("odds.no_advice")
        draft.reply += advice
    elif words.take("usar|use|/usar|/use"):
        using = read_use(draft, draft.actor, words)
        if using.attempt is None:
            raise Refusal("power.no_roll", power=using.power.name)
        draft.reply += odds_layout.layout(odds.prospect(draft, draft.actor, using.attempt))
    elif words.take("responder|answer|/responder|/answer"):
        attempt = read_own_options(draft, words, pending_ask(draft, words).attempt)
        draft.reply += odds_layout.layout(odds.prospect(draft, draft.character, attempt))
    elif draft.member.is_gm and _names_characters(draft, words):
        characters = addressees(draft, words)
        words.match(SECRECY)
        attempt = read_attempt(draft, words.rest())
        draft.reply.append(
            Grid(tuple((each.name, _chance(draft, each, attempt)) for each in characters))
        )
    else:
        for attempt in distinct(read_rolls(draft, words.rest())):
            draft.reply += odds_layout.layout(odds.prospect(draft, draft.character, attempt))


def _names_characters(view: View, words: Words) -> bool:
    start = words.at
    named = words.match(view.names()) or take_everyone(view, words)
    found = bool(named) and words.peek() in (":", ",", "y", "e", "and")
    words.at = start
    return found


def _chance(view: View, character: Character, attempt: Attempt) -> Label:
    try:
        return odds_layout.headline(odds.prospect(view, character, attempt))
    except Refusal as refusal:
        return refusal.phrase


COMMANDS = (show_odds,)
