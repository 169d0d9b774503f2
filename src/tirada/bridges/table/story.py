"""The scenes that a link follows."""

from tirada.store.people.chats import Link
from tirada.table.model.records import Scene
from tirada.table.model.state import State
from tirada.table.secrecy import gate


def scenes_of(state: State, link: Link) -> list[str]:
    """The linked one, and those that the story has moved on to. None, once it is hidden."""
    known, found = gate.state_for(state, gate.ANYONE), list[str]()
    scene = known.get(Scene, link.scene)
    while scene and scene.id not in found:
        found.append(scene.id)
        scene = known.get(Scene, scene.successor or "")
    return found
