"""The campaign's clock: scenes, episodes and stories."""

import re

from msgspec.structs import replace

from tirada.language import Refusal, phrase
from tirada.table.cards.fight import Fight, fight_of
from tirada.table.cards.roll_card import LastRoll
from tirada.table.characters.players import played_characters, take_everyone
from tirada.table.commands.characters.growth import award
from tirada.table.drafting.command import Access, command
from tirada.table.drafting.draft import Draft
from tirada.table.effects import conditions
from tirada.table.model.layout import Text
from tirada.table.model.posts import Notice
from tirada.table.model.records import TABLE, Campaign, Character, Episode, Scene, Stress
from tirada.table.rolls.last_rolls import close_roll
from tirada.table.syntax.naming import read_intent, read_name
from tirada.table.syntax.words import (
    AND,
    Vocabulary,
    Words,
    is_quoted,
    keywords,
    quoted,
    valid_name,
)
from tirada.table.system.game import sheets_of
from tirada.table.turns.deadlines import Deadline

MOST_SCENES = 2_000

_HIDDEN = "oculta", "secreta", "hidden"
_ASKS_TO_HIDE = re.compile(rf"(.+?)[:,(] ?(?:{'|'.join(_HIDDEN)})\b(.*)", re.IGNORECASE)
_STARTS_HIDDEN = re.compile(rf"(?:{'|'.join(_HIDDEN)})\b[:, ]*([^:]+):?(.*)", re.IGNORECASE)


def _scene_names(draft: Draft) -> Vocabulary[Scene]:
    return Vocabulary((scene.label, scene) for scene in draft.scenes())


def _open(draft: Draft, scene: Scene) -> None:
    if len(draft.all(Scene)) >= MOST_SCENES:
        raise Refusal("scene.too_many", limit=MOST_SCENES)
    draft.scene = draft.put(scene)
    draft.go_to = scene.id
    draft.post(Notice(phrase("scene.opened", name=scene.label), heading=True))


def _close(draft: Draft, successor: Scene | None) -> None:
    """A fight in it waits, as it stands, for the scene to be opened again."""
    scene, campaign = draft.scene, draft.need(Campaign, TABLE)
    if scene.off_topic:
        raise Refusal("scene.off_topic_stays")
    if campaign.scene == scene.id:
        others = (each for each in draft.all(Scene).values() if each.id != scene.id)
        usable = (each for each in others if not (each.closed or each.hidden or each.off_topic))
        main = successor if successor and not successor.hidden else next(usable, None)
        if main is None:
            raise Refusal("scene.last")
        draft.put(replace(campaign, scene=main.id))
    conditions.end_scene(draft)
    draft.put(replace(scene, closed=True, successor=successor.id if successor else None))
    draft.tell("scene.ended")


def _reopen(draft: Draft, scene: Scene) -> None:
    fight = draft.get(Fight, scene.id)
    for character in draft.characters_of(fight.sides if fight else ()):
        if fight_of(draft, character):
            raise Refusal("fight.already_in", name=character.name)
    _open(draft, replace(scene, closed=False, successor=None))


@command("scene", "escena", "scene", Access.ANYONE, undoable=False)
def scene(draft: Draft, words: Words) -> None:
    """The story moves on, with the same cast. An open scene's name just takes one there."""
    if words.done:
        names = tuple(each.label for each in draft.scenes() if not each.closed)
        draft.reply.append(Text(phrase("scene.list", name=draft.scene.label, names=names)))
        return
    intent, is_title = read_intent(words), is_quoted(words.peek())
    name = words.until()
    known = _scene_names(draft).get(name)
    intent.check(name, exists=known is not None)
    if known and (known.imported or not (known.closed and draft.member.is_gm)):
        draft.go_to = known.id
    elif not draft.member.is_gm:
        raise Refusal("access.gm_only")
    elif known or is_title:
        _move_on(draft, known, name)
    elif Words(name).take_all("fin|end"):
        if draft.scene.closed:
            raise Refusal("scene.is_closed")
        _close(draft, None)
    elif hidden := _STARTS_HIDDEN.fullmatch(name) or _ASKS_TO_HIDE.fullmatch(name):
        title, cast = quoted(hidden[1].strip()), hidden[2].strip(" )")
        parallel = phrase("scene.hidden_line", name=title, cast=cast)
        as_title = phrase("scene.title_line", name=quoted(name))
        raise Refusal("scene.hide_with_parallel", line=parallel).offering(None, parallel, as_title)
    else:
        _move_on(draft, known, name)


def _move_on(draft: Draft, known: Scene | None, name: str) -> None:
    if draft.scene.off_topic:
        draft.scene = draft.need(Scene, draft.need(Campaign, TABLE).scene)
    old = draft.scene
    new = known or Scene(draft.sources.new_id(), _scene_title(name), old.cast, old.hidden)
    if not old.closed:
        _close(draft, new)
    if known:
        _reopen(draft, known)
        return
    if deadline := draft.get(Deadline, old.id):
        draft.put(Deadline(new.id, deadline.allowed, deadline.warning))
    for character in list(draft.all(Character).values()):
        if character.home == old.id:
            draft.put(replace(character, home=new.id))
    _open(draft, new)


def _scene_title(name: str) -> str:
    """Titles may hold the punctuation that other names cannot, since nothing follows them."""
    return valid_name(name, forbidden="")


def _cast(draft: Draft, words: Words) -> tuple[tuple[str, ...] | None, bool]:
    """`[oculta] [todos | A, B]`, or with `oculta` at the end."""
    hidden = _take_hidden(words)
    words.take(",")
    if words.done or take_everyone(draft, words):
        return ((), True) if hidden else (None, False)
    cast = [_cast_member(draft, words)]
    while words.take(AND) and words.peek() not in _HIDDEN:
        cast.append(_cast_member(draft, words))
    return tuple(dict.fromkeys(cast)), _take_hidden(words) or hidden


def _cast_member(draft: Draft, words: Words) -> str:
    character = draft.listed(words)
    if words.peek(-1) in _HIDDEN:  # one called “Ana oculta”, which has swallowed the word
        raise Refusal("scene.name_or_hidden", name=character.name)
    return character.id


def _take_hidden(words: Words) -> bool:
    """It beats any name that is not in quotes, or a name could leave the scene open."""
    return words.peek() in _HIDDEN and words.take(words.peek())


@command("parallel", "paralela", "parallel", Access.GM, undoable=False)
def parallel(draft: Draft, words: Words) -> None:
    name = read_name(words, ":", flags=keywords(*_HIDDEN), forbidden="")
    words.take(":")
    if _scene_names(draft).get(name):
        raise Refusal("name.taken", name=name)
    _open(draft, Scene(draft.sources.new_id(), name, *_cast(draft, words)))


@command("cast", "reparto", "cast", Access.GM, undoable=False)
def set_cast(draft: Draft, words: Words) -> None:
    """A hidden scene stays hidden until `abierta` says otherwise, since its past comes out too."""
    if draft.scene.off_topic:
        raise Refusal("scene.off_topic_stays")
    opened = not words.sees(draft.names()) and words.take("abierta|open")
    if words.done and not opened:
        raise words.unknown(draft.names(), "character")
    cast, hidden = _cast(draft, words)
    hidden = hidden or (draft.scene.hidden and not opened)
    if hidden and cast is None:
        raise Refusal("scene.hidden_needs_cast")
    if hidden and draft.need(Campaign, TABLE).scene == draft.scene.id:
        raise Refusal("scene.main_stays_open")
    draft.scene = draft.put(replace(draft.scene, cast=cast, hidden=hidden))
    names = draft.characters_of(cast or ())
    draft.tell("scene.cast" if cast is not None else "scene.cast_all", names=names)


@command("story", "historia", "story", Access.GM, undoable=False)
def story(draft: Draft, words: Words) -> None:
    name = _scene_title(words.until())
    _require_public(draft)
    draft.put(replace(draft.need(Campaign, TABLE), story=name))
    draft.post(Notice(phrase("story.begun", name=name), heading=True))


def _require_public(draft: Draft) -> None:
    if draft.scene.hidden:
        raise Refusal("scene.not_from_hidden")


@command("episode", "episodio", "episode", Access.GM)
def episode(draft: Draft, words: Words) -> None:
    number = (draft.get(Episode, TABLE) or Episode(TABLE)).number
    if words.done:
        draft.reply.append(Text(phrase("episode.current", number=number)))
        draft.reply += sheets_of(draft).episode_review(draft)
        return
    words.choose(keywords("fin|end"), "option")
    _require_public(draft)
    if words.take("px|xp"):
        award(draft, played_characters(draft), words)
    sheets_of(draft).end_episode(draft)
    conditions.end_episode(draft)
    for id in list(draft.all(LastRoll)):
        close_roll(draft, id)
    draft.post(Notice(phrase("episode.ended", number=number), heading=True))
    draft.put(Episode(TABLE, number + 1))


@command("stress", "tensión estrés", "stress", Access.GM)
def stress(draft: Draft, words: Words) -> None:
    if words.switch():
        draft.put(Stress(draft.scene.id))
        draft.tell("scene.stressful")
    else:
        draft.drop(Stress, draft.scene.id)
        draft.tell("scene.calm")


COMMANDS = (scene, parallel, set_cast, story, episode)
