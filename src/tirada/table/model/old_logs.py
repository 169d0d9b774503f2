"""Logs that were brought in from other programs.

Their posts come first, in scenes that do not exist yet and which the gate so shows to nobody.
One entry then makes all the scenes, and one drops them to take the log out.
"""

from enum import StrEnum

from tirada.language import Refusal
from tirada.table.model.events import Entry, Posted, Put
from tirada.table.model.records import Scene
from tirada.table.model.state import State
from tirada.table.model.values import Setting

ID_PREFIX = "old"
"""Of a log's id. No other entry's starts with it."""

NO_EPISODE = 0
"""That of an imported post."""


class Stage(StrEnum):
    ARRIVING = "arriving"
    KEPT = "kept"
    LEAVING = "leaving"


class OldLog(Setting, frozen=True, tag="old_log"):
    """Only GMs know of it. Its id starts those of its scenes, and of the entries with its posts."""

    versioned = False

    name: str
    format: str
    at: int  # when it last changed
    stage: Stage = Stage.ARRIVING
    messages: int = 0


def require_past_untouched(state: State, entry: Entry) -> None:
    """Nothing is played in an imported scene, so that taking it out loses nothing."""
    for event in entry.events:
        if isinstance(event, Posted | Put):
            scene = state.get(
                Scene, event.post.scene if isinstance(event, Posted) else event.record.id
            )
            if scene and scene.imported:
                raise Refusal("scene.imported")
