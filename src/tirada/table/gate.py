"""The one gate for secrets. Whatever reaches a member has passed through here."""

from collections.abc import Iterator

from msgspec.structs import replace

from tirada.dice.result import Roll
from tirada.language import phrase
from tirada.table.posts import Audience, Notice, Picture, Post, Who
from tirada.table.records import Character, Member, Portrait, Role, Scene
from tirada.table.state import State

_BLIND = Notice(phrase("post.blind"))
ANYONE = Member("", "", Role.SPECTATOR)


def sees_scene(state: State, reader: Member, scene: Scene) -> bool:
    if not scene.hidden or reader.is_gm:
        return True
    cast = (state.get(Character, id) for id in scene.cast or ())
    plays = any(character and character.owner == reader.id for character in cast)
    return plays and reader.role is Role.PLAYER


def has_more_readers(scene: Scene, than: Scene) -> bool:
    """Whether taking something from that other scene to this one would give it away."""
    return than.hidden and not (scene.hidden and set(scene.cast or ()) <= set(than.cast or ()))


def scenes_for(state: State, reader: Member) -> list[Scene]:
    return [scene for scene in state.all(Scene).values() if sees_scene(state, reader, scene)]


def admits(audience: Audience | None, reader: Member) -> bool:
    """Whether the reader may know that it happened."""
    return audience is None or reader.is_gm or reader.id in audience.members


def shows_result(audience: Audience | None, reader: Member) -> bool:
    return (
        audience is None or reader.is_gm or (reader.id in audience.members and not audience.blind)
    )


def knows_of(state: State, reader: Member, post: Post) -> bool:
    """Whether the reader may see the post at all."""
    scene = state.get(Scene, post.scene)
    return scene is not None and sees_scene(state, reader, scene) and admits(post.audience, reader)


def post_for(state: State, reader: Member, post: Post) -> Post | None:
    """The post as this reader may see it: the same object when nothing in it is secret."""
    if not knows_of(state, reader, post):
        return None
    if post.removed:
        return post  # only its mark is left
    card = post.card.shown_to(reader) if shows_result(post.audience, reader) else _BLIND
    speaker = post.speaker and post.speaker.shown_to(reader)
    if card is post.card and speaker is post.speaker:
        return post
    return replace(post, card=card, speaker=speaker)


def is_public(state: State, post: Post) -> bool:
    """Whether `post_for` gives every member the post as it is."""
    scene = state.get(Scene, post.scene)
    if scene is None or scene.hidden or post.audience or post.removed:
        return False
    speaker = post.speaker
    return post.card.shown_to(ANYONE) is post.card and not (speaker and speaker.hidden)


def roll_for(reader: Member, roller: Who | None, roll: Roll) -> Roll:
    """Of a GM's character's roll, players get the total and the outcome."""
    if reader.is_gm or roller is None or not roller.guarded:
        return roll
    return Roll(
        roll.kind,
        (),
        roll.total,
        roll.difficulty,
        roll.outcome,
        roll.label,
        degree=roll.degree,
        veiled=True,
        comparison=roll.comparison,
    )


def picture_ids(post: Post) -> tuple[str, ...]:
    """The pictures that a post shows. Give it what `post_for` returned."""
    portraits = (post.speaker.portrait,) if post.speaker and post.speaker.portrait else ()
    return (post.card.picture, *portraits) if isinstance(post.card, Picture) else portraits


def portraits_for(state: State, reader: Member) -> Iterator[str]:
    """The current portraits of the characters that this reader knows of."""
    scenes = {None, *(scene.id for scene in scenes_for(state, reader))}
    for portrait in state.all(Portrait).values():
        character = state.get(Character, portrait.id)
        if character and (
            reader.is_gm
            or character.owner == reader.id
            or (not character.hidden and character.home in scenes)
        ):
            yield portrait.picture
