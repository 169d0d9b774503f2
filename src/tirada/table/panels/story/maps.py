"""A scene's map: its markers for drawing, the same facts in words, and its forms."""

from math import atan2, tau
from typing import NamedTuple

from tirada.language import Label, phrase
from tirada.table.characters.markers import (
    ACROSS,
    Marker,
    markers_here,
    metres_between,
    pages_named,
)
from tirada.table.drafting.view import View
from tirada.table.model.layout import Block, Blocks, Button, Buttons, Field, Form, Grid, Group, Tone
from tirada.table.model.pages import Page
from tirada.table.model.posts import Who
from tirada.table.model.records import Character, Member, Role, SceneMap
from tirada.table.panels.fields import choice_field, folded, name_field, toggle
from tirada.table.syntax.words import quoted

_WAYS = "east", "south_east", "south", "south_west", "west", "north_west", "north", "north_east"
_MOST_ORIGINS = 12
_SHORTEST_IN_KM = 5_000


class Pin(NamedTuple):
    name: str
    marker: Marker
    who: Who | None
    player: str | None
    move: str | None  # the line that moves it, before its coordinates
    is_secret: bool
    page: Page | None  # the one of its name


def pins(view: View) -> list[Pin]:
    found, can_act = [], view.member.role is not Role.SPECTATOR and not view.scene.closed
    for name, marker in markers_here(view).items():
        character = view.get(Character, marker.character or "")
        who = view.who(character) if character else None
        player = view.get(Member, character.owner or "") if character else None
        is_theirs = view.member.is_gm or (character and view.controls(character))
        move = f"/marker {quoted(name)}:" if can_act and is_theirs else None
        is_secret = marker.hidden or bool(who and who.hidden)
        page = next((it for it in pages_named(view, name) if it.readers.admit(view.member)), None)
        is_secret |= bool(page and not (who or page.readers.everyone))
        found.append(Pin(name, marker, who, player.name if player else None, move, is_secret, page))
    return found


def in_words(view: View) -> Blocks:
    """Where each marker is, and then the way to the others from each of this member's own."""
    listed = pins(view)
    places = tuple((_named(each), _place(each.marker)) for each in listed)
    blocks: list[Block] = [Grid(places)] if places else []
    origins = sorted((it for it in listed if it.move and it.who), key=lambda it: not it.player)
    for origin in origins[:_MOST_ORIGINS] if listed[1:] else ():
        rows = tuple(
            (it.name, _way(view, origin.marker, it.marker)) for it in listed if it != origin
        )
        title = phrase("map.from", name=origin.name)
        blocks.append(
            Group(f"from-{origin.marker.id}", title, (Grid(rows),), folded=bool(origins[1:]))
        )
    return tuple(blocks)


def _named(pin: Pin) -> Label:
    return phrase("map.secret", name=pin.name) if pin.is_secret else pin.name


def _place(marker: Marker) -> Label:
    return phrase("map.place", x=round(100 * marker.x / ACROSS), y=round(100 * marker.y / ACROSS))


def _way(view: View, origin: Marker, other: Marker) -> Label:
    if (origin.x, origin.y) == (other.x, other.y):
        return phrase("map.way.here")
    eighth = round(atan2(other.y - origin.y, other.x - origin.x) / tau * len(_WAYS))
    way, metres = phrase(f"map.way.{_WAYS[eighth]}"), metres_between(view, origin, other)
    if metres and metres >= _SHORTEST_IN_KM:
        whole, tenths = divmod(round(metres / 100), 10)
        return phrase("map.far_away", whole=whole, tenths=tenths, way=way)
    return way if metres is None else phrase("map.away", metres=metres, way=way)


def controls(view: View, chart: SceneMap) -> Blocks:
    if view.member.role is Role.SPECTATOR or view.scene.closed:
        return ()
    here = markers_here(view)
    absent = [it.name for it in view.characters() if view.controls(it) and it.name not in here]
    if not view.member.is_gm:
        buttons = (Button(phrase("map.put", name=it), f"/marker {quoted(it)}") for it in absent)
        return (Buttons(tuple(buttons)),) if absent else ()
    hidden, add = toggle(phrase("map.is_hidden"), " hidden"), phrase("map.add")
    who = choice_field(phrase("map.character"), " {}:", [(it, quoted(it)) for it in absent])
    adding = [Form("/marker ", (who, hidden), add)] if absent else []
    adding.append(Form("/marker", (name_field(key="map.label"), hidden), add))
    verb = "show" if chart.hidden else "hide"
    whole = Button(phrase(f"map.{verb}"), f"/map {verb}"), _removal("map.remove", "/map remove")
    return (
        Group("map-add", phrase("map.add_marker"), tuple(adding), folded=bool(here)),
        *([folded("map.markers", *(_managing(*each) for each in here.items()))] if here else []),
        folded("map.scale", *_scales(chart, list(here))),
        Buttons(whole),
    )


def _removal(key: str, line: str) -> Button:
    return Button(phrase(key), line, Tone.BAD)


def _managing(name: str, marker: Marker) -> Buttons:
    start, verb = f"/marker {quoted(name)}:", "show" if marker.hidden else "hide"
    toggling = Button(phrase(f"character.{verb}"), f"{start} {verb}")
    return Buttons((toggling, _removal("sheet.remove", f"{start} remove")), name)


def _scales(chart: SceneMap, names: list[str]) -> Blocks:
    width = Field(
        phrase("map.width"), " {}", value=f"{chart.metres} m" if chart.metres else "", required=True
    )
    forms = [Form("/map scale", (width,), phrase("form.save"))]
    if names[1:]:
        choices = [(each, quoted(each)) for each in names]
        fields = (
            choice_field(phrase("map.between"), "{},", choices),
            choice_field(phrase("map.and"), " {}:", choices, choices[1][1]),
            Field(phrase("map.distance"), " {}", required=True),
        )
        forms.append(Form("/map scale ", fields, phrase("map.measure")))
    return tuple(forms)
