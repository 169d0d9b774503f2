"""Tests of fear and of insanity, which follow a result that Drama changes."""

from functools import partial

from msgspec.structs import replace

from tirada.dice.result import Outcome, Part, Roll
from tirada.dice.tally import add_up
from tirada.games.cthulhutech.rules import horror
from tirada.games.cthulhutech.rules.bodies import Person, is_conscious, sheet_of, value_of
from tirada.games.cthulhutech.rules.horror import FEAR, INSANITY, HorrorTable
from tirada.games.cthulhutech.rules.traits import MOST_INSANITY
from tirada.language import Label, Refusal, phrase
from tirada.table.cards.attempt import Attempt, Pool
from tirada.table.cards.effects import Duration, Span
from tirada.table.cards.roll_card import Asks, RollCard, Side
from tirada.table.characters.players import addressees
from tirada.table.commands.characters.conditions import read_condition
from tirada.table.drafting.command import Access, command
from tirada.table.drafting.draft import Draft
from tirada.table.effects import conditions
from tirada.table.model.posts import GM_ONLY, Notice
from tirada.table.model.records import Character
from tirada.table.model.values import Record
from tirada.table.rolls import asking, rolling
from tirada.table.rolls.reading.roll_text import read_attempt
from tirada.table.syntax.naming import NOTHING
from tirada.table.syntax.words import Words
from tirada.table.system.game import combat_of
from tirada.table.turns import turn_order


class LastFright(Record, frozen=True, tag="ct.last_fright"):
    """By character: the condition that its last test of fear left, which Drama may yet lift."""

    name: Label

    def shown_to(self, reader: object) -> None:
        return None


def is_ordeal(attempt: Attempt) -> bool:
    return attempt.purpose in ((FEAR,), (INSANITY,))


def _attempt(key: str, difficulty: int) -> Attempt:
    return Attempt(Pool(("tenacity",)), difficulty=difficulty, asked=True, purpose=(key,))


def undergo(draft: Draft, target: Character, key: str, difficulty: int) -> bool:
    """It is rolled at once, so that play does not wait. False if there is nobody to feel it."""
    character = combat_of(draft).fighter(draft, target)
    if character.vehicle or not is_conscious(draft, draft.need(Person, character.id)):
        return False
    chosen, draft.chosen = draft.chosen, character
    rolling.make(draft, _attempt(key, difficulty), draft.kept_to)
    draft.chosen = chosen
    return True


def follow(
    draft: Draft, character: Character, attempt: Attempt, roll: Roll, before: Roll | None
) -> None:
    had_failed = before is not None and not before.succeeded
    if attempt.purpose == (INSANITY,):
        points = draft.need(Person, character.id).insanity + (not roll.succeeded) - had_failed
        horror.set_insanity(draft, character, points)
        return
    if not (roll.succeeded or had_failed):
        _frighten(draft, character)
    elif roll.succeeded and had_failed and (last := draft.get(LastFright, character.id)):
        conditions.end_called(draft, character, last.name)
    further = _attempt(INSANITY, attempt.difficulty or 0)
    had_fumbled = before is not None and before.outcome is Outcome.FUMBLE
    if roll.outcome is Outcome.FUMBLE and not had_fumbled:
        # Asked for, since rolling it now would close the test of fear to Drama.
        asking.ask(draft, character, further, "private" if draft.kept_to else None)
    elif had_fumbled and roll.outcome is not Outcome.FUMBLE:
        pending = (draft.get(Asks, character.id) or Asks(character.id, ())).pending
        called = [each for each in pending if each.attempt == further][-1:]
        draft.put(Asks(character.id, tuple(each for each in pending if each not in called)))


def _frighten(draft: Draft, character: Character) -> None:
    drawn = add_up(draft.dice, (Part(phrase("roll.dice"), 1),))
    audience = GM_ONLY if draft.is_hidden(character) else draft.kept_to
    draft.post(RollCard(Side(None, drawn, phrase("ct.horror.table.fear"))), character, audience)
    draft.drop(LastFright, character.id)
    if condition := horror.fright(draft, drawn.total):
        held = conditions.conditions_of(draft, character.id)
        if not any(conditions.is_called(each, condition.name) for each in held):
            draft.put(LastFright(character.id, condition.name))
        conditions.begin(draft, character, condition)


def _call_for(draft: Draft, words: Words, key: str) -> None:
    """`NAMES: dif X`, `NAMES: CREATURE` for fear, `NAMES: terapia N`, or `tabla …`."""
    if not words.sees(draft.names()) and words.take("tabla|table"):
        _edit_table(draft, words, key)
        return
    targets = addressees(draft, words)
    if key == INSANITY and words.take("terapia|therapy"):
        points = 1 if words.done else words.count(phrase("ct.trait.insanity"), 1, MOST_INSANITY)
        for each in targets:
            if each.vehicle:
                raise Refusal("ct.horror.unfeeling", name=each.name)
            horror.set_insanity(draft, each, draft.need(Person, each.id).insanity - points)
        return
    difficulty = _difficulty(draft, words, key)
    felt = [undergo(draft, each, key, difficulty) for each in targets]
    if not any(felt):
        raise Refusal("ct.horror.unfeeling", name=targets[0].name)
    turn_order.pass_if_spent(draft)


def _difficulty(draft: Draft, words: Words, key: str) -> int:
    if key == FEAR and words.sees(draft.names()):
        creature = draft.named(words)
        if not (factor := value_of(draft, sheet_of(draft, creature), "fear")):
            raise Refusal("ct.horror.harmless", name=creature.name)
        return factor
    words.take("dif|dificultad|difficulty")
    if words.done:
        raise Refusal("ct.horror.needs_difficulty")
    attempt = read_attempt(draft, f"tenacity dif {words.rest()}")
    if attempt != Attempt(attempt.pool, attempt.what, attempt.difficulty, attempt.guarded):
        raise Refusal("attempt.not_here")
    return attempt.difficulty or 0


def _edit_table(draft: Draft, words: Words, key: str) -> None:
    """`N: NAME, efecto …`, `N: quitar` or `defecto`."""
    if words.take_all("defecto|por defecto|default"):
        draft.drop(HorrorTable, key)
    else:
        rows, start = horror.table(draft, key), words.count(phrase(f"ct.horror.from.{key}"), 1, 10)
        words.expect(":")
        if words.take_all("quitar|remove"):
            rows.pop(start, None)
        elif key == FEAR:
            rows[start] = read_condition(draft, None, words, NOTHING)
        else:
            condition = read_condition(draft, None, words, NOTHING)
            if condition.left not in (Duration(), Duration(Span.ALWAYS)):
                raise Refusal("ct.horror.lasts_until_cured")
            rows[start] = replace(condition, left=Duration(Span.ALWAYS))
        draft.put(HorrorTable(key, rows))
    changed = phrase("ct.horror.table_changed", table=phrase(f"ct.horror.table.{key}"))
    draft.post(Notice(changed), audience=GM_ONLY)


COMMANDS = (
    command("ct.fear", "miedo", "fear", Access.GM)(partial(_call_for, key=FEAR)),
    command("ct.insanity", "locura", "insanity", Access.GM)(partial(_call_for, key=INSANITY)),
)
