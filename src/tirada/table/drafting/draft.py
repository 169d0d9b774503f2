"""One line being decided. Nothing here touches the state: a refusal simply drops the draft."""

from collections.abc import Callable, Mapping
from typing import TypeAlias

import msgspec
from msgspec.structs import replace

from tirada.dice.source import Dice
from tirada.language import Phrase, Refusal
from tirada.language.catalog import Argument
from tirada.table.drafting.sightings import Part, unseen_after, witnesses_of
from tirada.table.drafting.view import View
from tirada.table.model.events import FORMAT, Dropped, Entry, Event, Key, Posted, Put, Revised
from tirada.table.model.layout import Block, Text
from tirada.table.model.posts import GM_ONLY, AnyCard, Audience, Notice, Post, Who
from tirada.table.model.records import (
    TABLE,
    Campaign,
    Character,
    Episode,
    Floor,
    Member,
    Scene,
    Turns,
)
from tirada.table.model.references import referring
from tirada.table.model.state import R, State, tag_of
from tirada.table.model.values import AnyRecord
from tirada.table.secrecy.unseen import Unseen, Witnesses

Named: TypeAlias = Argument | Character | list[Character]


class Sources(msgspec.Struct, frozen=True):
    """What the rules cannot work out for themselves."""

    dice: Dice
    new_id: Callable[[], str]  # unguessable, of letters and digits
    now: int  # milliseconds since 1970, UTC
    stamp: str = ""  # what the ids of entries and posts start with

    def stamped_id(self) -> str:
        return self.stamp + self.new_id()


def _no_report(done: int, total: int) -> None:
    """Nobody is watching this query's progress."""


class Draft(View):
    def __init__(self, state: State, member: Member, scene: Scene, sources: Sources) -> None:
        super().__init__(state, member, scene)
        self.sources = sources
        self.dice = sources.dice
        self.chosen: Character | None = None  # by `/as`, or in the composer
        self.walk_on: Who | None = None  # by a GM's `/as`, for someone with no sheet
        self.audience: Audience | None = None  # inherited by everything posted from here on
        self.recipients: tuple[str, ...] = ()
        self.about: Post | None = None
        self.replying_to: Post | None = None  # until the line's first words or picture
        self.then: str | None = None  # text that a command hands back, to be read next
        self.parts_read = 0
        self.is_import = False  # a whole sheet, which may be longer than what anyone types
        self.undoable = False
        self.reply: list[Block] = []
        self.go_to: str | None = None
        self.report_progress: Callable[[int, int], None] = _no_report
        self.events: list[Event] = []
        self._changed: dict[str, dict[str, AnyRecord]] = {}
        self._written: dict[Key, None] = {}
        self._reads: dict[Key, None] = {}
        self._known: View | None = None  # until the next write
        self._part = Part()

    @staticmethod
    def _readable(state: State, member: Member) -> State:
        """Rules are played on the true state."""
        return state

    @property
    def known(self) -> View:
        if self.member.is_gm or self.state.known_to is not None:
            return self
        if self._known is None:
            self._known = View(self._state_so_far(), self.member, self.scene)
        return self._known

    def get(self, kind: type[R], id: str) -> R | None:
        tag = tag_of(kind)
        if kind.undoable and (key := (tag, id)) not in self._written:
            self._reads[key] = None
        records = self._records.get(tag)
        return records.get(id) if records else None

    def put(self, record: R) -> R:
        self.write((tag_of(type(record)), record.id), record)
        return record

    def drop(self, kind: type[R], id: str) -> None:
        self.write((tag_of(kind), id), None)

    def write(self, key: Key, record: AnyRecord | None) -> None:
        tag, id = key
        if tag not in self._changed:
            self._changed[tag] = dict(self._records.get(tag, {}))
            self._records = {**self._records, tag: self._changed[tag]}
        self._part.before.setdefault(key, self._changed[tag].get(id))
        if record is None:
            self._changed[tag].pop(id, None)
        else:
            self._changed[tag][id] = record
        self._written[key] = None
        self._known = None

    @property
    def character(self) -> Character | None:
        """Who the member is playing now. A GM who chose nobody is the narrator."""
        if self.chosen:
            return self.get(Character, self.chosen.id)
        own = [] if self.member.is_gm else self.own_characters()
        if len(own) > 1:
            floor, turns = self.here(Floor), self.here(Turns)
            called = floor.spotlight if floor else (turns.current,) if turns else ()
            own.sort(key=lambda character: character.id not in called)
        return self.get(Character, own[0].id) if own else None

    @property
    def actor(self) -> Character:
        character = self.character
        if character is None:
            raise Refusal("character.gm_needs_one" if self.member.is_gm else "character.none_here")
        return character

    def post(
        self,
        card: AnyCard,
        speaker: Character | Who | None = None,
        audience: Audience | None = None,
        reply_to: str | None = None,
    ) -> Post:
        campaign = self.need(Campaign, TABLE)
        episode = self.all(Episode).get(TABLE)
        post = Post(
            self.sources.stamped_id(),
            self.scene.id,
            self.sources.now,
            card,
            self.member.id or None,
            self.member.name,
            self.who(speaker) if isinstance(speaker, Character) else speaker,
            audience or self.audience,
            () if audience else self.recipients,
            episode.number if episode else 1,
            campaign.story,
            reply_to=reply_to,
        )
        self.events.append(Posted(post))
        self._shows(post)
        return post

    def _shows(self, post: Post) -> None:
        for who in (post.speaker, *post.card.characters()):
            if who and not who.hidden:
                self._part.sightings.append((who.id, post.audience))

    def show(self, character: Character, audience: Audience | None = None) -> None:
        """Those who read this scene, or that audience in it, now see it as it is."""
        if not self.is_hidden(character):
            self._part.sightings.append((character.id, audience or self.audience))

    def keep_to(self, audience: Audience | None) -> None:
        """What this part of the message changes is known to that audience alone."""
        self._part.audience = self._part.audience or audience

    @property
    def kept_to(self) -> Audience | None:
        return self._part.audience or self.audience

    def witnesses(self) -> Witnesses | None:
        """Of this part of the message. None when it is everyone."""
        audience = self.kept_to
        posts = (event.post for event in reversed(self.events) if isinstance(event, Posted))
        cause = next((post.id for post in posts if post.audience and any(post.card.rolls())), "")
        return witnesses_of(self, audience, cause)

    def end_part(self) -> None:
        """Note who has seen what it changed, now that its scene and its audience are known."""
        if self.state.known_to is None and (self._part.before or self._part.sightings):
            for id, unseen in unseen_after(self, self._part, self.witnesses()).items():
                self.write((tag_of(Unseen), id), unseen)
        self._part = Part()

    def open_posts(self) -> list[Post]:
        """What this line has posted for everyone who reads the scene."""
        posts = (event.post for event in self.events if isinstance(event, Posted))
        return [post for post in posts if post.audience is None and post.scene == self.scene.id]

    def announce(self, card: AnyCard, audience: Audience | None = None) -> None:
        """Post a card that is the table's own, whoever's line or whisper set it off."""
        post = self.post(card, audience=audience)
        own = replace(post, author=None, author_name="", audience=audience, recipients=())
        self.events[-1] = Posted(own)
        self._shows(own)

    def revise(self, post: Post, card: AnyCard) -> Post:
        """Change a card in place. However often a line does so, the log holds the last version."""
        revised = replace(post, card=card)
        self._shows(revised)
        self.keep_to(post.audience)
        for index, event in enumerate(self.events):
            if isinstance(event, Posted) and event.post.id == post.id:
                self.events[index] = Posted(revised)
                return revised
            if isinstance(event, Revised) and event.post == post.id:
                self.events[index] = replace(event, card=card)
                return revised
        self.events.append(Revised(post.id, card, post))
        return revised

    def tell(self, key: str, /, **args: Named) -> None:
        """Post a notice. One that names a hidden character is for the GM alone.

        From a list of characters, the hidden ones are left out.
        """
        hidden = any(isinstance(arg, Character) and self.is_hidden(arg) for arg in args.values())
        self._notify(key, args, GM_ONLY if hidden else None)

    def tell_table(self, key: str, /, **args: Argument) -> None:
        """Of a change that holds in every scene, and so is no hidden scene's secret."""
        here = self.scene
        if here.hidden:
            self.scene = self.need(Scene, self.need(Campaign, TABLE).scene)
            self.reply.append(Text(Phrase(key, args)))
        self.tell(key, **args)
        self.scene = here

    def confide(self, character: Character, key: str, /, **args: Named) -> None:
        """Post a notice for the GM and that character's player, if they may know of this line."""
        secret, owner = self.kept_to, character.owner
        is_told = owner and (secret is None or owner in secret.members)
        audience = Audience((owner,)) if owner and is_told else GM_ONLY
        self._notify(key, {"name": character, **args}, audience)

    def _notify(self, key: str, args: Mapping[str, Named], audience: Audience | None) -> None:
        def name(character: Character) -> str:
            self.show(character, audience)
            return character.name

        def worded(arg: Named) -> Argument:
            if isinstance(arg, list):
                return tuple(name(each) for each in arg if not self.is_hidden(each))
            return name(arg) if isinstance(arg, Character) else arg

        notice = Notice(Phrase(key, {each: worded(arg) for each, arg in args.items()}))
        self.post(notice, audience=audience)

    def sequel(self) -> "Draft":
        """A new draft that starts where this one stands, for playing ahead without a log."""
        return Draft(self._state_so_far(), self.member, self.scene, self.sources)

    def _state_so_far(self) -> State:
        if not self._changed:
            return self.state
        copies = {tag: dict(records) for tag, records in self._changed.items()}
        return replace(self.state, records={**self.state.records, **copies})

    def disclose(self, character: Character, key: str, /, **args: Argument) -> None:
        """Post a notice that gives away a statistic: to everyone, unless it is one of the GM's."""
        if self.is_guarded(character):
            self.confide(character, key, **args)
        else:
            self.tell(key, name=character, **args)

    def entry(self) -> Entry | None:
        self.end_part()
        events: list[Event] = []
        for key in self._written:
            tag, id = key
            record = self._changed[tag].get(id)
            if record != (old := self.state.records.get(tag, {}).get(id)):
                events.append(Put(referring(record, old, self.events)) if record else Dropped(key))
        events += self.events
        if not events:
            return None
        return Entry(
            FORMAT,
            self.sources.stamped_id(),
            self.sources.now,
            tuple(events),
            self.member.id or None,
            self.scene.id,
            self.undoable,
            tuple(self._reads) if self.undoable else (),
        )
