"""From a log's messages to a table's posts, scenes and entries."""

import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from tirada.formats.logs.clocks import DateOrder
from tirada.formats.logs.messages import Message
from tirada.formats.logs.reading import Dated, Survey
from tirada.server.common.sources import new_id, now
from tirada.table.engine.dispatch import LONGEST_MESSAGE
from tirada.table.model.events import FORMAT, Entry, Posted
from tirada.table.model.old_logs import NO_EPISODE
from tirada.table.model.posts import Audience, Post, Prose, Voice, Who
from tirada.table.model.records import Member, Scene

_POSTS_AN_ENTRY = 25  # whatever reads the log takes dozens of entries at once
_FULL_SCENE = 1_000  # it then ends at the next long pause
_LONGEST_SCENE = 5_000
_LONG_PAUSE = 6 * 3_600_000
_LONGEST_TITLE = 40


@dataclass(frozen=True, slots=True)
class Choices:
    """Chats and speakers go by their places in the survey."""

    name: str
    chats: Mapping[int, bool]  # those to import, each with whether it is for GMs alone
    speakers: Mapping[int, str]  # the member that each is
    order: DateOrder | None = None
    zone: str = "UTC"


class Filing:
    def __init__(
        self, log_id: str, survey: Survey, choices: Choices, members: Mapping[str, Member]
    ) -> None:
        self.scenes: list[Scene] = []
        self.members = {
            each.key: members[choices.speakers[place]]
            for place, each in enumerate(survey.speakers)
            if place in choices.speakers
        }
        self._names = {each.key: each.usual_name for each in survey.speakers}
        self._log_id, self._survey, self._choices = log_id, survey, choices
        self._titles: set[str] = set()
        self._chat = self._latest = -1
        self._length = 0

    def entries(self, messages: Sequence[Dated]) -> Iterator[Entry]:
        events = [Posted(post) for each in messages for post in self._posts(each)]
        for start in range(0, len(events), _POSTS_AN_ENTRY):
            some = tuple(events[start : start + _POSTS_AN_ENTRY])
            yield Entry(FORMAT, f"{self._log_id}{new_id()}", now(), some)

    def _posts(self, dated: Dated) -> Iterator[Post]:
        """More than one only for a message longer than a post may be."""
        message, scene = dated.message, self._scene_for(dated)
        member = self.members.get(message.speaker)
        voice = message.voice
        if member and member.is_gm and voice is Voice.SPEECH and not message.in_character:
            voice = Voice.NARRATION
        text = message.markdown or message.text
        for part, start in enumerate(range(0, len(text), LONGEST_MESSAGE)):
            yield Post(
                f"{dated.id}{part or ''}",
                scene.id,
                dated.at,
                Prose(voice, text[start : start + LONGEST_MESSAGE]),
                member.id if member else None,
                member.name if member else message.author,
                Who("", message.author) if message.in_character else None,
                self._audience(message),
                tuple(filter(None, map(self._name_of, message.to))),
                NO_EPISODE,
                imported=True,
            )

    def _audience(self, message: Message) -> Audience | None:
        """A secret is for the GMs, and for whichever of its readers the GM has named."""
        if not message.secret:
            return None
        people = (message.speaker,) if message.blind else (message.speaker, *message.to)
        readers = (self.members[each].id for each in people if each in self.members)
        return Audience(tuple(dict.fromkeys(readers)), message.blind)

    def _name_of(self, person: str) -> str | None:
        return self.members[person].name if person in self.members else self._names.get(person)

    def _scene_for(self, dated: Dated) -> Scene:
        is_full = self._length >= _FULL_SCENE and dated.at - self._latest >= _LONG_PAUSE
        if dated.chat != self._chat or is_full or self._length >= _LONGEST_SCENE:
            hidden = self._choices.chats[dated.chat]
            id, cast = f"{self._log_id}{new_id()}", () if hidden else None
            self.scenes.append(
                Scene(id, self._title(dated), cast, hidden, closed=True, imported=True)
            )
            self._chat, self._length = dated.chat, 0
        if not dated.message.secret:  # or where a scene ends would tell of them
            self._length, self._latest = self._length + 1, dated.at
        return self.scenes[-1]

    def _title(self, dated: Dated) -> str:
        name = (self._survey.chats[dated.chat].title or self._choices.name)[:_LONGEST_TITLE]
        name = "".join(it for it in name if it.isprintable() and it not in "{}").strip()
        title = first = f"{name} · {time.strftime('%Y-%m-%d', time.gmtime(dated.at // 1000))}"
        number = 1
        while title in self._titles:
            title = f"{first} ({(number := number + 1)})"
        self._titles.add(title)
        return title
