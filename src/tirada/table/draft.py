"""One line being decided. Nothing here touches the state: a refusal simply drops the draft."""

from collections.abc import Callable, Mapping

import msgspec
from msgspec.structs import replace

from tirada.dice.source import Dice
from tirada.language import Phrase, Refusal
from tirada.language.catalog import Argument
from tirada.table.events import FORMAT, Dropped, Entry, Event, Key, Posted, Put, Revised
from tirada.table.layout import Block
from tirada.table.posts import GM_ONLY, AnyCard, Audience, Notice, Post, Who
from tirada.table.records import TABLE, Campaign, Character, Episode, Floor, Member, Scene, Turns
from tirada.table.state import R, State, tag_of
from tirada.table.values import AnyRecord
from tirada.table.view import View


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
        self.undoable = False
        self.reply: list[Block] = []
        self.go_to: str | None = None
        self.report_progress: Callable[[int, int], None] = _no_report
        self.events: list[Event] = []
        self._changed: dict[str, dict[str, AnyRecord]] = {}
        self._written: dict[Key, None] = {}
        self._reads: dict[Key, None] = {}
        self._playing: tuple[Member, Scene, Character | None] | None = None  # until the next write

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
        if record is None:
            self._changed[tag].pop(id, None)
        else:
            self._changed[tag][id] = record
        self._written[key] = None
        self._playing = None

    @property
    def character(self) -> Character | None:
        """Who the member is playing now. A GM who chose nobody is the narrator."""
        if self.chosen:
            return self.get(Character, self.chosen.id)
        known = self._playing
        if known is None or known[0] is not self.member or known[1] is not self.scene:
            known = self._playing = self.member, self.scene, self._usual_character()
        return known[2]

    def _usual_character(self) -> Character | None:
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
        return post

    def open_posts(self) -> list[Post]:
        """What this line has posted for everyone who reads the scene."""
        posts = (event.post for event in self.events if isinstance(event, Posted))
        return [post for post in posts if post.audience is None and post.scene == self.scene.id]

    def announce(self, card: AnyCard, audience: Audience | None = None) -> None:
        """Post a card that is the table's own, whoever's line or whisper set it off."""
        post = self.post(card, audience=audience)
        own = replace(post, author=None, author_name="", audience=audience, recipients=())
        self.events[-1] = Posted(own)

    def revise(self, post: Post, card: AnyCard) -> Post:
        """Change a card in place. However often a line does so, the log holds the last version."""
        revised = replace(post, card=card)
        for index, event in enumerate(self.events):
            if isinstance(event, Posted) and event.post.id == post.id:
                self.events[index] = Posted(revised)
                return revised
            if isinstance(event, Revised) and event.post == post.id:
                self.events[index] = replace(event, card=card)
                return revised
        self.events.append(Revised(post.id, card, post))
        return revised

    def tell(self, key: str, /, **args: Argument | Character) -> None:
        """Post a notice. One that names a hidden character is for the GM alone."""
        hidden = any(isinstance(arg, Character) and self.is_hidden(arg) for arg in args.values())
        self.post(_notice(key, args), audience=GM_ONLY if hidden else None)

    def confide(self, character: Character, key: str, /, **args: Argument | Character) -> None:
        """Post a notice for the GM and that character's player."""
        audience = Audience((character.owner,)) if character.owner else GM_ONLY
        self.post(_notice(key, {"name": character, **args}), audience=audience)

    def sequel(self) -> "Draft":
        """A new draft that starts where this one stands, for playing ahead without a log."""
        copies = {tag: dict(records) for tag, records in self._changed.items()}
        state = State(self.game, {**self.state.records, **copies})
        return Draft(state, self.member, self.scene, self.sources)

    def disclose(self, character: Character, key: str, /, **args: Argument) -> None:
        """Post a notice that gives away a statistic: to everyone, unless it is one of the GM's."""
        if self.is_guarded(character):
            self.confide(character, key, **args)
        else:
            self.tell(key, name=character, **args)

    def entry(self) -> Entry | None:
        events: list[Event] = []
        for key in self._written:
            tag, id = key
            record = self._changed[tag].get(id)
            if record != self.state.records.get(tag, {}).get(id):
                events.append(Dropped(key) if record is None else Put(record))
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


def _notice(key: str, args: Mapping[str, Argument | Character]) -> Notice:
    named = {name: arg.name if isinstance(arg, Character) else arg for name, arg in args.items()}
    return Notice(Phrase(key, named))
