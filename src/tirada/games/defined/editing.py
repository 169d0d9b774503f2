"""Trying a game's file out, and putting it in place of a table's."""

from collections.abc import Iterator
from typing import NamedTuple

from tirada.dice.source import Dice
from tirada.games.defined import DefinedGame
from tirada.games.defined.file.definition import Definition, GameFile, Number
from tirada.games.defined.sheet import definition_at
from tirada.language import Language, Refusal, phrase, say
from tirada.table.cards.effects import Aspect
from tirada.table.cards.powers import LibraryPower, Power, Powers
from tirada.table.drafting.draft import Draft
from tirada.table.engine.transcript import MemoryTable, Played
from tirada.table.model.events import Entry
from tirada.table.model.layout import Blocks, Text, Tone
from tirada.table.model.records import TABLE, Role
from tirada.table.syntax.words import quoted

_SAMPLE_NUMBERS = {Number.BONUS: "+2", Number.DICE: "4", Number.TARGET: "50"}


class Preview(NamedTuple):
    sheet: Blocks
    roll: str
    card: Blocks
    odds: Blocks


def preview(text: str, roll: str, dice: Dice, language: Language) -> Preview:
    """On a new character, at a table in memory. With no roll given, the file's first."""
    game, name = DefinedGame.of(text), say(phrase("game_file.sample"), language)
    table = MemoryTable(game, dice)
    table.seat(say(phrase("role.gm"), language), Role.GM)
    table.seat(name, Role.PLAYER)
    player, roll = table.member(name), " ".join(roll.split()) or _sample(game.definition, language)
    view = table.view(player)
    sheet = game.sheets.layout(view, view.own_characters()[0])
    odds, card = (table.play(player, f"/{verb} {roll}") for verb in ("odds", "roll"))
    return Preview(sheet, roll, _outcome(card), () if card.refusal else _outcome(odds))


def _sample(game: Definition, language: Language) -> str:
    rule = next(iter(game.rolls.values()), None)
    if rule is None:
        return "1d20"
    needs_one = "difficulty" in rule.names and rule.usual_difficulty is None
    grade = next((quoted(say(name, language)) for name, _ in game.difficulties.values()), None)
    difficulty = f" dif {grade or (10 if rule.number is Number.BONUS else 2)}"
    return _SAMPLE_NUMBERS[rule.number] + difficulty * needs_one


def _outcome(played: Played) -> Blocks:
    if played.refusal:
        return (Text(played.refusal.phrase, Tone.BAD),)
    return (*(it for each in played.changes for it in each.post.card.layout()), *played.reply)


def save(draft: Draft, text: str, version: str) -> Entry | None:
    """`version` is that of the file which the GM began from."""
    before, after = definition_at(draft), DefinedGame.of(text)
    if after.definition.version == before.version:
        return None
    if version != before.version:
        raise Refusal("game_file.changed_meanwhile")
    if before.rolls and not after.definition.rolls:
        raise Refusal("game_file.needs_a_roll")
    for power in _powers(draft):
        kinds = [it.subject for it in power.effects if it.aspect in (Aspect.DAMAGE, Aspect.HEALING)]
        lost = [key for key in power.costs if key not in after.effects.pools]
        lost += [key for key in kinds if key and key not in after.effects.harms]
        if kinds and not after.effects.harms:
            lost += [key for key, each in before.tracks.items() if each.takes_damage]
        if lost:
            raise Refusal("game_file.track_in_use", key=lost[0], power=power.name)
    draft.put(GameFile(TABLE, text))
    draft.tell_table("game_file.saved", by=draft.member.name, game=after.name)
    return draft.entry()


def _powers(draft: Draft) -> Iterator[Power]:
    yield from (power for each in draft.all(Powers).values() for power in each.powers)
    yield from (each.power for each in draft.all(LibraryPower).values())
