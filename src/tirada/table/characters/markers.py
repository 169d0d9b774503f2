"""Where things are on a scene's map, and how far apart."""

from math import dist
from typing import Self

from tirada.table.drafting.view import View
from tirada.table.model.lookup import Lookup
from tirada.table.model.pages import Page
from tirada.table.model.records import Character, Member, SceneMap
from tirada.table.model.values import Scope, Setting
from tirada.table.secrecy.pages import notebook_for
from tirada.table.secrecy.reader import Reader
from tirada.table.system.game import game_of

ACROSS = 1_000
"""Both coordinates are in thousandths of the picture's width, so a distance needs no height."""
TALLEST = 10 * ACROSS


class Marker(Setting, frozen=True, tag="marker"):
    scope = Scope.TABLE
    versioned = False
    scene: str
    x: int
    y: int
    character: str | None = None
    name: str = ""  # of one that is no character
    hidden: bool = False  # from all but the GMs and its character's player

    def shown_to(self, reader: Reader) -> Self | None:
        chart = reader.get(SceneMap, self.scene)
        if chart is None or chart.hidden or self.scene not in reader.scenes:
            return None
        if self.character is None:
            pages = pages_named(reader, self.name)
            is_known = all(page.readers.admit(reader.member) for page in pages)
            return self if is_known and not self.hidden else None
        character = reader.characters.get(self.character)
        if character and reader.is_played_by(character, reader.member):
            return self
        is_here = character and character.home in (None, self.scene)
        return self if is_here and not self.hidden else None


def pages_named(lookup: Lookup, name: str) -> list[Page]:
    """Those that a marker of that name stands for: any that a GM reads."""
    gms = [it for it in lookup.all(Member).values() if it.is_gm] if lookup.all(Page) else []
    named = (page for gm in gms for page in notebook_for(lookup.state, gm).named(name))
    return list(dict.fromkeys(named))


def markers_here(view: View) -> dict[str, Marker]:
    """Those that this member knows of, by name. Their order would tell when each was placed."""
    found = {}
    for marker in view.known.all(Marker).values():
        character = view.known.get(Character, marker.character or "")
        if marker.scene == view.scene.id and (character or marker.name):
            found[character.name if character else marker.name] = marker
    return dict(sorted(found.items()))


def metres_between(view: View, one: Marker, other: Marker) -> int | None:
    chart = view.known.here(SceneMap)
    if chart is None or not chart.metres:
        return None
    return round(dist((one.x, one.y), (other.x, other.y)) * chart.metres / ACROSS)


def distance(view: View, attacker: Character, target: Character) -> int | None:
    """In metres, if this member sees both on a map that has a scale."""
    one, other = _marker_of(view, attacker), _marker_of(view, target)
    return metres_between(view, one, other) if one and other else None


def _marker_of(view: View, fighter: Character) -> Marker | None:
    """A pilot is wherever their vehicle is."""
    known, combat, own = view.known, game_of(view).combat, None
    for marker in markers_here(view).values():
        character = known.get(Character, marker.character or "")
        if character and character.id == fighter.id:
            own = marker
        elif character and combat and combat.fighter(known, character).id == fighter.id:
            return marker
    return own
