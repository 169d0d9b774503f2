"""A posted roll, and what the table remembers of it while it can still change."""

from collections.abc import Callable, Iterator
from typing import Self

from msgspec.structs import replace

from tirada.dice.result import Roll
from tirada.language import Label, Phrase, phrase
from tirada.table.cards.attempt import Attempt, Pool, Rival
from tirada.table.cards.tasks import Progress
from tirada.table.model.layout import Block, Blocks, Tags, Text, Throw, Tone
from tirada.table.model.posts import Card, Post, Who
from tirada.table.model.records import Member, Unveiled
from tirada.table.model.values import Record, Scope, Value
from tirada.table.secrecy.audiences import knows_of, shows_result
from tirada.table.secrecy.gate import roll_for
from tirada.table.secrecy.reader import Reader


class Side(Value, frozen=True):
    who: Who | None
    roll: Roll
    title: Label = ""  # what was rolled
    tags: tuple[Phrase, ...] = ()

    def shown_to(self, reader: Member) -> "Side":
        if self.who is None or not (self.who.guarded or self.who.hidden) or reader.is_gm:
            return self
        return Side(
            self.who.shown_to(reader), roll_for(reader, self.who.shown_to(reader), self.roll)
        )

    def layout(self, named: bool, minor: bool = False) -> Iterator[Block]:
        caption: Label = self.title
        if named and self.who:
            caption = self.who.label
            if self.title:
                caption = phrase("roll.by", name=caption, title=self.title)
        yield Throw(self.roll, caption or None, minor)
        if self.tags:
            yield Tags(tuple(map(Text, self.tags)))


class RollCard(Card, frozen=True, tag="roll"):
    side: Side
    price: Roll | None = None  # the damage that the roll cost
    rival: Side | None = None
    winner: int = 0  # of a contest: 1 the roller, −1 the rival, 0 a tie
    victory: Phrase | None = None
    task: Progress | None = None

    def shown_to(self, reader: Member) -> Self:
        side, rival = self.side.shown_to(reader), self.rival and self.rival.shown_to(reader)
        if side is self.side and rival is self.rival:
            return self
        price = self.price if side is self.side else None
        return replace(self, side=side, rival=rival, price=price)

    def rolls(self) -> Iterator[Roll]:
        yield self.side.roll
        if self.rival:
            yield self.rival.roll
        if self.price:
            yield self.price

    def characters(self) -> tuple[Who | None, ...]:
        return self.side.who, self.rival.who if self.rival else None

    def layout(self) -> Blocks:
        blocks = list(self.side.layout(named=self.rival is not None))
        if self.rival:
            blocks += self.rival.layout(named=True)
            blocks.append(Text(self._verdict(self.rival), Tone.STRONG))
        if self.price:
            blocks.append(Throw(self.price, phrase("roll.price"), minor=True))
        if self.task:
            blocks.append(self.task.meter())
        return tuple(blocks)

    def _verdict(self, rival: Side) -> Phrase:
        if not self.winner:
            return phrase("roll.tie")
        who = (self.side if self.winner > 0 else rival).who
        name = who.label if who else phrase("post.gm")
        if self.victory:
            return phrase("roll.wins_by", name=name, degree=self.victory)
        return phrase("roll.wins", name=name)


class LastRoll(Record, frozen=True, tag="last_roll"):
    """By character, on either side of a contest; or by member, for a GM who rolls as nobody."""

    scope = Scope.TABLE
    versioned = False
    post: Post
    attempt: Attempt
    as_rival: bool = False
    closed: bool = False  # something has built on it, so Drama cannot change it
    closed_for: tuple[str, ...] | None = None  # the members who know that, if not all do
    earlier: tuple["LastRoll", ...] = ()  # the last for those who miss this one, newest first

    def shown_to(self, reader: Reader) -> "LastRoll | None":
        if not (reader.knows_of(self.id) or self.id == reader.member.id):
            return None
        for last in (self, *self.earlier):
            post = last.post
            if post.audience and reader.get(Unveiled, post.id):
                post = replace(post, audience=None)
            if knows_of(reader.state, reader.member, post):
                return last._as_seen(reader, post)
        return None

    def _as_seen(self, reader: Reader, post: Post) -> "LastRoll":
        card, attempt, member = self.card.shown_to(reader.member), self.attempt, reader.member
        if not shows_result(post.audience, member):
            blind = Side(card.side.who, Roll(card.side.roll.kind, (), 0, veiled=True))
            card, attempt = RollCard(blind), replace(attempt, difficulty=None)
        if self.as_rival or not (self.id == member.id or reader.reads(self.id)):
            attempt = Attempt(Pool(), task=attempt.task)
        if self.attempt.rival:
            attempt = replace(attempt, rival=Rival(None, Pool()))
        closed = self.closed and (self.closed_for is None or member.id in self.closed_for)
        return LastRoll(self.id, replace(post, card=card), attempt, self.as_rival, closed)

    def with_posts(self, change: Callable[[Post], Post]) -> Self:
        earlier = tuple(each.with_posts(change) for each in self.earlier)
        return replace(self, post=change(self.post), earlier=earlier)

    def traits_used(self) -> tuple[str, ...]:
        return self.attempt.pool.traits

    @property
    def card(self) -> RollCard:
        card = self.post.card
        assert isinstance(card, RollCard)
        return card

    @property
    def side(self) -> Side:
        card = self.card
        return card.rival if self.as_rival and card.rival else card.side

    @property
    def fell_short(self) -> bool:
        """Of a difficulty. A roll that had none neither fails nor succeeds."""
        roll = self.side.roll
        return roll.difficulty is not None and not roll.succeeded


class Secrets(Record, frozen=True, tag="secrets"):
    """By scene: its latest secret rolls, oldest first, each with the player who made it."""

    scope = Scope.SCENE
    posts: tuple[tuple[str, str, bool], ...]  # post, member, blind

    def shown_to(self, reader: Reader) -> Self | None:
        own = tuple(each for each in self.posts if each[1] == reader.member.id)
        return replace(self, posts=own) if own else None


class Ask(Value, frozen=True):
    post: str
    attempt: Attempt
    scene: str
    secrecy: str | None = None


class Asks(Record, frozen=True, tag="asks"):
    """By character: the rolls that the GM is waiting for, oldest first."""

    scope = Scope.CHARACTER
    versioned = False
    pending: tuple[Ask, ...]

    def shown_to(self, reader: Reader) -> Self | None:
        character, pending = reader.characters[self.id], []
        for ask in filter(lambda each: each.scene in reader.scenes, self.pending):
            stands_in = not ask.secrecy and reader.stand_in_for(character) == reader.member.id
            if stands_in or character.owner == reader.member.id:
                rival = ask.attempt.rival
                is_known = rival is None or reader.knows_of(rival.character or self.id)
                pending.append(
                    ask if is_known else replace(ask, attempt=replace(ask.attempt, rival=None))
                )
            elif not (ask.secrecy or reader.is_guarded(character)):
                pending.append(replace(ask, attempt=Attempt(Pool())))
        return replace(self, pending=tuple(pending)) if pending else None

    def traits_used(self) -> tuple[str, ...]:
        pools = (it for ask in self.pending for it in (ask.attempt, ask.attempt.rival) if it)
        return tuple(trait for each in pools for trait in each.pool.traits)
