"""Pushing a roll, or rolling chosen dice of it again, as a game's file allows."""

from collections.abc import Mapping

from msgspec.structs import replace

from tirada.dice.limits import check_dice
from tirada.dice.result import Part, Roll
from tirada.dice.source import GivenDice
from tirada.games.defined import hands
from tirada.games.defined.effects import DefinedEffects
from tirada.games.defined.file.definition import Definition, Number, Reroll, RollRule
from tirada.games.defined.sheet import definition_at
from tirada.language import Phrase, Refusal, phrase
from tirada.table.cards.roll_card import LastRoll
from tirada.table.drafting.command import Access, command
from tirada.table.drafting.draft import Draft
from tirada.table.drafting.view import View, acting
from tirada.table.model.layout import (
    Block,
    Blocks,
    Button,
    Buttons,
    Choice,
    Field,
    Form,
    Group,
    Input,
)
from tirada.table.model.records import Character
from tirada.table.rolls import last_rolls, rolling
from tirada.table.syntax.words import Vocabulary, Words, quoted

_VALUE_TAG = "defined.shown"


def explained(rule: RollRule, roll: Roll, parts: tuple[Part, ...]) -> Roll:
    """With the terms of its number, where a card shows them."""
    if rule.number is not Number.BONUS:
        return replace(roll, pool=parts)
    dice = Part(phrase("roll.dice"), roll.total - sum(each.value for each in parts))
    return replace(roll, parts=(dice, *parts))


def value_tags(rule: RollRule, shown: Mapping[str, int]) -> list[Phrase]:
    return [phrase(_VALUE_TAG, name=rule.shown[key], value=value) for key, value in shown.items()]


def _rule_of(game: Definition, roll: Roll) -> RollRule | None:
    """None once it has been rerolled, or the file has changed."""
    version, _, key = roll.rules.partition(" ")
    return game.rolls[key] if version == game.version and not roll.given["rerolled"] else None


def _eligible(roll: Roll, reroll: Reroll) -> list[int]:
    return [
        place
        for place, die in enumerate(roll.hand)
        if die.pool in reroll.faces and die.face in (reroll.faces[die.pool] or (die.face,))
    ]


def offers(view: View, game: Definition, last: LastRoll) -> Blocks:
    character, roll = view.get(Character, last.id), last.side.roll
    rule = _rule_of(game, roll) if character and view.controls(character) else None
    blocks: list[Block] = []
    for key, reroll in rule.rerolls.items() if rule else ():
        if not (character and (places := _eligible(roll, reroll))):
            continue
        line = acting(character, f"/reroll {quoted(key)}")
        if reroll.chosen:
            dice = tuple(Choice(str(roll.hand[at].face), f"#{at + 1}") for at in places)
            label = phrase("defined.pick_dice", most=reroll.chosen)
            field = Field(label, " {}", Input.SEVERAL, choices=dice, required=True)
            form = Form(line, (field,), phrase("roll.submit"))
            blocks.append(Group(f"reroll-{key}", reroll.name, (form,), folded=True))
        else:
            blocks.append(Buttons((Button(reroll.name, line),)))
    return tuple(blocks)


@command("defined.reroll", "repetir forzar", "reroll push", Access.REACTION)
def reroll(draft: Draft, words: Words) -> None:
    """`[KIND] [FACES]`, or `#N` for the die in that place."""
    game, last = definition_at(draft), last_rolls.open_roll(draft, draft.actor)
    is_theirs = last and last.post.scene == draft.scene.id and not last.side.roll.veiled
    rule = _rule_of(game, last.side.roll) if last and is_theirs else None
    if not (last and rule and rule.rerolls):
        raise Refusal("defined.nothing_to_reroll")
    names = Vocabulary((it, each) for key, each in rule.rerolls.items() for it in (each.name, key))
    is_named = words.sees(names) or len(rule.rerolls) > 1
    kind = words.choose(names, "option") if is_named else next(iter(rule.rerolls.values()))
    before = last.side.roll
    places = _chosen(before, kind, words)
    draft.keep_to(last_rolls.as_now(draft, last).audience)
    DefinedEffects(game).pay(draft, draft.actor, kind.changes)

    hand = list(before.hand)
    check_dice(len(hand) + len(places))
    thrown = [each for each in _as_thrown(rule, before) if each.places[0] not in places]
    for die in (before.hand[at] for at in places):
        [face] = draft.dice.draw(1, die.sides)
        thrown.append(hands.Thrown(die.pool, face, [len(hand)]))
        hand.append(replace(die, face=face, extra=True))
    roll, shown = hands.scored(rule, {**before.given, "rerolled": 1}, hand, thrown)
    roll = replace(roll, label=before.label, rules=before.rules)
    tags = [each for each in last.side.tags if each.key != _VALUE_TAG]
    tags += [phrase("defined.tag", name=kind.name), *value_tags(rule, shown)]
    roll = explained(rule, roll, before.pool or before.parts[1:])
    rolling.amend(draft, last, replace(last.side, roll=roll, tags=tuple(tags)))


def _chosen(roll: Roll, kind: Reroll, words: Words) -> list[int]:
    left, places = _eligible(roll, kind), []
    if not left:
        raise Refusal("defined.nothing_to_reroll")
    if not kind.chosen:
        return left
    while not words.done:
        is_place, number = words.take("#"), words.number(phrase("roll.dice"), -1, 9_999)
        same = [at for at in left if (at + 1 if is_place else roll.hand[at].face) == number]
        if not same:
            raise Refusal("defined.no_such_die", face=number)
        left.remove(same[0])
        places.append(same[0])
        words.take(",|y|and")
    if not 0 < len(places) <= kind.chosen:
        raise Refusal("defined.choose_dice", most=kind.chosen)
    return sorted(places)


def _as_thrown(rule: RollRule, roll: Roll) -> list[hands.Thrown]:
    return hands.throw(rule, roll.given, GivenDice(roll.faces))[1]
