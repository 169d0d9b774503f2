"""Which posts a chronicle keeps, and the chapters that they fall into."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from tirada.language import Label, Phrase, phrase
from tirada.table.model.posts import Notice, Post, Prose, Voice
from tirada.table.model.records import Scene
from tirada.table.secrecy.pages import Notebook

# Notices about running the table, as against what happens in the story.
_BOOKKEEPING = frozenset(
    ("ask", "character", "deadline", "floor", "member", "rule", "scene", "sheet", "turn")
)


@dataclass(frozen=True, slots=True)
class Selection:
    """With no scene, episode or story, it is the whole table."""

    scene: str | None = None
    episode: int | None = None
    story: str | None = None
    off_topic: bool = False
    bookkeeping: bool = False

    @property
    def is_whole(self) -> bool:
        return (self.scene, self.episode, self.story) == (None, None, None)

    def keeps(self, post: Post, scene: Scene) -> bool:
        card = post.card
        if (
            self.scene not in (None, post.scene)
            or self.episode not in (None, post.episode)
            or self.story not in (None, post.story)
            or (isinstance(card, Notice) and card.heading)  # the chapters' titles say as much
        ):
            return False
        is_off_topic = scene.off_topic or (
            isinstance(card, Prose) and card.voice is Voice.OFF_TOPIC
        )
        if is_off_topic and not (self.off_topic or (scene.off_topic and self.scene)):
            return False
        return self.bookkeeping or not _is_bookkeeping(post)


def _is_bookkeeping(post: Post) -> bool:
    if post.struck or post.removed:
        return True
    return isinstance(post.card, Notice) and post.card.phrase.key.partition(".")[0] in _BOOKKEEPING


@dataclass(slots=True)
class Chapter:
    """A scene's posts in one episode of one story. Parallel scenes are told one after another."""

    number: int
    scene: Scene
    episode: int
    story: str
    began: int
    length: int = 0

    @property
    def title(self) -> Label:
        return self.scene.label

    @property
    def setting(self) -> Phrase:
        if self.scene.imported:
            return phrase("chronicle.imported")
        episode = phrase("chronicle.episode", number=self.episode)
        return (
            phrase("chronicle.within", story=self.story, episode=episode) if self.story else episode
        )


@dataclass(slots=True)
class Outline:
    """What must be known before the first post is written. Give it the posts oldest first."""

    scenes: Mapping[str, Scene]
    chapters: list[Chapter] = field(default_factory=list)
    notebook: Notebook = field(default_factory=lambda: Notebook({}))  # the appendix
    portraits: set[str] = field(default_factory=set)
    characters: set[str] = field(default_factory=set)
    ended: int = 0
    _latest: dict[str, Chapter] = field(default_factory=dict)

    def add(self, post: Post) -> None:
        chapter = self._latest.get(post.scene)
        if chapter is None or (chapter.episode, chapter.story) != (post.episode, post.story):
            number, scene = len(self.chapters) + 1, self.scenes[post.scene]
            chapter = Chapter(number, scene, post.episode, post.story, post.at)
            self.chapters.append(chapter)
            self._latest[post.scene] = chapter
        chapter.length += 1
        self.ended = max(self.ended, post.at)
        self.characters.update(it.id for it in (post.speaker, *post.card.characters()) if it)
        if post.speaker and post.speaker.portrait:
            self.portraits.add(post.speaker.portrait)

    def put_the_past_first(self) -> None:
        """Once all posts are in. An old log comes into the table after what it led up to."""
        self.chapters.sort(key=lambda it: (0, it.began) if it.scene.imported else (1, it.number))
        for number, chapter in enumerate(self.chapters, 1):
            chapter.number = number
