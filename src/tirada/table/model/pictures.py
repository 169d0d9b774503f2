"""Where a table's state, and an entry, hold pictures."""

from tirada.table.model.events import Entry, Posted, Put
from tirada.table.model.pages import PageText
from tirada.table.model.posts import Picture
from tirada.table.model.records import Portrait, SceneMap
from tirada.table.model.state import State


def holders(state: State) -> list[Portrait | SceneMap]:
    return [*state.all(Portrait).values(), *state.all(SceneMap).values()]


def held(state: State) -> set[str]:
    return {each.picture for each in holders(state)}


def placed_by(entry: Entry) -> set[str]:
    placed = set()
    for event in entry.events:
        if isinstance(event, Posted) and isinstance(event.post.card, Picture):
            placed.add(event.post.card.picture)
        elif isinstance(event, Posted) and isinstance(event.post.card, PageText):
            placed.update(event.post.card.pictures())
        elif isinstance(event, Put) and isinstance(event.record, Portrait | SceneMap):
            placed.add(event.record.picture)
    return placed
