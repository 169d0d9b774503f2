"""One attack and its answer, on one card that grows as the exchange is resolved."""

from collections.abc import Callable, Iterable, Iterator
from typing import Self, cast

from msgspec.structs import replace

from tirada.dice.result import Roll
from tirada.language import Label, Phrase, phrase
from tirada.table.cards.roll_card import Side
from tirada.table.drafting.draft import Draft
from tirada.table.model.layout import Block, Blocks, Tags, Text, Tone
from tirada.table.model.posts import GM_ONLY, SOMEONE, Card, Notice, Post, Who
from tirada.table.model.records import Character, Member
from tirada.table.model.values import Record, Scope, Value
from tirada.table.secrecy import gate
from tirada.table.secrecy.reader import NOBODY_KNOWN, Reader


class Result(Value, frozen=True):
    """A line under the dice. One that gives away a statistic says whose it is."""

    text: Phrase
    tone: Tone = Tone.PLAIN
    statistic_of: Who | None = None


class ExchangeCard(Card, frozen=True, tag="exchange"):
    """Everyone reads its steps' titles, so they name no trait.

    Its results may name the defender, but never the attacker, who may be hidden.
    """

    attacker: Who
    defender: Who
    weapon: Label
    tags: tuple[Phrase, ...] = ()
    steps: tuple[Side, ...] = ()  # in the order drawn
    results: tuple[Result, ...] = ()

    def shown_to(self, reader: Member) -> Self:
        if reader.is_gm:
            return self
        results = (
            each for each in self.results if not (each.statistic_of and each.statistic_of.guarded)
        )
        return replace(
            self,
            attacker=self.attacker.shown_to(reader),
            weapon="" if self.attacker.hidden else self.weapon,
            steps=tuple(replace(step.shown_to(reader), title=step.title) for step in self.steps),
            results=tuple(results),
        )

    def rolls(self) -> Iterator[Roll]:
        return (step.roll for step in self.steps)

    def characters(self) -> tuple[Who | None, ...]:
        return self.attacker, self.defender

    def layout(self) -> Blocks:
        key = "fight.attacks_with" if self.weapon else "fight.attacks"
        names = {"attacker": self.attacker.label, "defender": self.defender.label}
        blocks: list[Block] = [Text(phrase(key, weapon=self.weapon, **names), Tone.STRONG)]
        if self.tags:
            blocks.append(Tags(tuple(map(Text, self.tags))))
        for step in self.steps:
            blocks += step.layout(named=True, minor=True)
        return (*blocks, *(Text(each.text, each.tone) for each in self.results))


class Exchange(Record, frozen=True):
    """By scene: an exchange that waits for a decision. Each game adds what it needs to go on."""

    scope = Scope.SCENE
    post: Post
    attacker: str
    defender: str
    awaited: str  # whose decision it is
    reason: str  # a key under `wait`

    @property
    def card(self) -> ExchangeCard:
        return cast("ExchangeCard", self.post.card)

    def with_posts(self, change: Callable[[Post], Post]) -> Self:
        return replace(self, post=change(self.post))

    def shown_to(self, reader: Reader) -> Self:
        """Each game also hides what it added about the attacker."""
        if post := gate.post_for(reader.state, reader.member, self.post):
            ids = self.attacker, self.defender, self.awaited
            attacker, defender, awaited = map(reader.alias, ids)
            return replace(self, post=post, attacker=attacker, defender=defender, awaited=awaited)
        post, id = Post("", self.id, 0, ExchangeCard(SOMEONE, SOMEONE, "")), NOBODY_KNOWN.id
        return replace(self, post=post, attacker=id, defender=id, awaited=id, reason="defence")


class Habits(Record, frozen=True, tag="habits"):
    """By character: standing choices, each by the question that it answers."""

    choices: dict[str, str]


class LastAttack(Record, frozen=True, tag="last_attack"):
    """By character: where its attack form starts."""

    target: str
    weapon: Label

    def shown_to(self, reader: Reader) -> Self | None:
        return self if reader.knows_of(self.target) else None


def post_attack(
    draft: Draft, attacker: Character, defender: Character, weapon: Label, tags: tuple[Phrase, ...]
) -> Post:
    draft.put(LastAttack(attacker.id, defender.id, weapon))
    card = ExchangeCard(draft.who(attacker), draft.who(defender), weapon, tags)
    audience = GM_ONLY if card.defender.hidden else None
    draft.keep_to(audience)
    return draft.post(card, attacker, audience)


def report(draft: Draft, character: Character, results: Iterable[Result]) -> None:
    """Post what befell a character outside an exchange, to those who may know it."""
    for result in results:
        secret = draft.is_hidden(character) or (result.statistic_of and result.statistic_of.guarded)
        draft.post(Notice(result.text), audience=GM_ONLY if secret else None)
        draft.show(character, GM_ONLY if secret else None)
