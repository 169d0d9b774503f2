"""Who is in a fight, and the card that shows its initiative."""

from collections.abc import Iterator
from typing import Self

from tirada.dice.result import Roll
from tirada.language import Refusal, phrase
from tirada.table.drafting.view import View
from tirada.table.model.layout import Blocks, Text, Throw, Tone
from tirada.table.model.posts import Card, Who
from tirada.table.model.records import Character, Member, Scene
from tirada.table.model.values import Record, Scope, Value
from tirada.table.secrecy.gate import roll_for
from tirada.table.secrecy.reader import Reader


class Fight(Record, frozen=True, tag="fight"):
    """By scene. Its order and its round are the scene's `Turns`."""

    scope = Scope.SCENE
    sides: dict[str, int]  # by character, in the order listed
    initiative: dict[str, tuple[int, int]]  # by character: the total, and what breaks its ties

    def shown_to(self, reader: Reader) -> Self:
        sides = {id: side for id, side in self.sides.items() if reader.knows_of(id)}
        numbers = list(dict.fromkeys(sides.values()))  # a gap would be a side that hides
        rolled = {id: (total, 0) for id, (total, _) in self.initiative.items() if id in sides}
        return type(self)(self.id, {id: numbers.index(it) for id, it in sides.items()}, rolled)


class Initiative(Value, frozen=True):
    who: Who
    roll: Roll


class InitiativeCard(Card, frozen=True, tag="initiative"):
    round: int
    throws: tuple[Initiative, ...]  # in the order drawn
    order: tuple[str, ...] = ()  # in which their characters act, which is what breaks a tie

    def shown_to(self, reader: Member) -> Self:
        if reader.is_gm:
            return self
        throws = [each for each in self.throws if not each.who.hidden]
        shown = (Initiative(each.who, roll_for(reader, each.who, each.roll)) for each in throws)
        ids = {each.who.id for each in throws}
        return type(self)(self.round, tuple(shown), tuple(id for id in self.order if id in ids))

    def rolls(self) -> Iterator[Roll]:
        return (each.roll for each in self.throws)

    def characters(self) -> tuple[Who, ...]:
        return tuple(each.who for each in self.throws)

    def layout(self) -> Blocks:
        places = {id: place for place, id in enumerate(self.order)}
        ranked = sorted(self.throws, key=lambda it: (-it.roll.total, places.get(it.who.id, 0)))
        return (
            Text(phrase("fight.initiative", round=self.round), Tone.STRONG),
            *(Throw(each.roll, each.who.name, minor=True) for each in ranked),
        )


def fight_of(view: View, character: Character) -> Fight | None:
    """The fight that it is in, in whichever open scene that this member sees."""
    for fight in view.known.all(Fight).values():
        if character.id in fight.sides and not view.need(Scene, fight.id).closed:
            return view.get(Fight, fight.id)
    return None


def is_seen_fighting(reader: Reader, character: str) -> bool:
    return any(character in it.sides for id, it in reader.all(Fight).items() if id in reader.scenes)


def fight_here(view: View, character: Character | None = None) -> Fight:
    fight = view.here(Fight)
    if fight is None:
        raise Refusal("fight.none")
    if character and character.id not in fight.sides:
        raise Refusal("fight.not_in", name=character.name)
    return fight


def fighters(view: View) -> list[Character]:
    fight = view.here(Fight)
    return view.characters_of(fight.sides) if fight else []
