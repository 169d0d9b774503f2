"""Who sees a scene, and who may know of a post in it."""

from tirada.table.model.posts import Audience, Post
from tirada.table.model.records import Character, Member, Role, Scene
from tirada.table.model.state import State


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
