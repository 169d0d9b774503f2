"""Pinning a picture to a scene, and moving markers on it."""

import re
from math import dist

from msgspec.structs import replace

from tirada.language import Refusal
from tirada.table.characters.markers import ACROSS, TALLEST, Marker, markers_here
from tirada.table.drafting.command import Access, command
from tirada.table.drafting.draft import Draft
from tirada.table.drafting.view import View
from tirada.table.model.records import Character, SceneMap
from tirada.table.panels.story import maps as panel
from tirada.table.secrecy import gate
from tirada.table.syntax.lengths import read_metres
from tirada.table.syntax.words import Vocabulary, Words, keywords, valid_name

MOST_MARKERS = 100
_WIDEST = 10_000_000
_PICTURE = re.compile(r"img:([A-Za-z0-9_-]{1,64})(.*)", re.DOTALL)
_HIDDEN, _SHOWN = "hidden|oculto|oculta|ocultar|hide", "shown|visible|mostrar|show"
_REMOVE = "remove|quitar"
_NO_COLON = re.compile(
    rf"(.+?) ((?:\d+(?:, ?| )\d+,? ?)?(?:{_HIDDEN}|{_SHOWN}|{_REMOVE})?)", re.IGNORECASE
)


@command("map", "mapa", "map", Access.ANYONE, undoable=False)
def scene_map(draft: Draft, words: Words) -> None:
    if words.done:
        _chart(draft)
        draft.reply += panel.in_words(draft)
        return
    if not draft.member.is_gm:
        raise Refusal("access.gm_only")
    before = draft.here(SceneMap)
    if match := _PICTURE.fullmatch(words.text.strip()):
        words.rest()
        hidden = (rest := Words(match[2])).take(_HIDDEN)
        rest.finish()
        after = SceneMap(draft.scene.id, match[1], hidden=hidden or bool(before and before.hidden))
    else:
        chart = _chart(draft)
        verb = words.choose(keywords("scale|escala", _HIDDEN, _SHOWN, _REMOVE), "option")
        if verb == "remove":
            for marker in [it for it in draft.all(Marker).values() if it.scene == chart.id]:
                draft.drop(Marker, marker.id)
            draft.drop(SceneMap, chart.id)
            return
        if verb == "scale":
            after = replace(chart, metres=_scale(draft, words))
        else:
            after = replace(chart, hidden=verb == "hidden")
    draft.put(after)
    if not after.hidden and (before is None or before.hidden or before.picture != after.picture):
        draft.tell("map.pinned")


def _chart(draft: Draft) -> SceneMap:
    if (chart := draft.known.here(SceneMap)) is None:
        raise Refusal("map.none")
    return chart


def _scale(draft: Draft, words: Words) -> int:
    """Consume the picture's width, or `A, B:` and the distance between those two markers."""
    span, names = float(ACROSS), Vocabulary(markers_here(draft).items())
    words.take(":")
    if ":" in words.text[words.position :]:
        one = words.choose(names, "marker")
        words.take(",|y|and")
        other = words.choose(names, "marker")
        words.expect(":")
        if not (span := dist((one.x, one.y), (other.x, other.y))):
            raise Refusal("map.same_place")
    metres = read_metres(words.rest().strip())
    across = round(metres * ACROSS / span)
    if metres and not 1 <= across <= _WIDEST:
        raise Refusal("map.bad_width", most=_WIDEST // 1_000)
    return across


@command("marker", "marcador", "marker", Access.FREE, undoable=False)
def marker(draft: Draft, words: Words) -> None:
    """`NAME[: X Y] [oculto | visible | quitar]`. A player moves only their own characters'."""
    _chart(draft)
    here = markers_here(draft)
    words = _with_colon(draft, words)
    name = valid_name(words.until(":"), forbidden="")
    old = Vocabulary(here.items()).get(name)
    character = draft.get(Character, (old.character if old else draft.names().get(name)) or "")
    if not (draft.member.is_gm or (character and draft.controls(character))):
        raise Refusal("map.not_yours")
    words.take(":")
    if words.take_all(_REMOVE):
        if old is None:
            raise Refusal("name.gone", name=name)
        if old.hidden and not draft.member.is_gm:
            raise Refusal("access.gm_only")
        draft.drop(Marker, old.id)
        return
    if old is None and len(here) >= MOST_MARKERS:
        raise Refusal("sheet.too_many", limit=MOST_MARKERS)
    public = len(markers_here(View(draft.sequel().state, gate.ANYONE, draft.scene)))
    draft.put(_changed(draft, old or _new(draft, character, name, public), words))
    words.finish()


def _with_colon(draft: Draft, words: Words) -> Words:
    """Or `Trampa oculto` would be a marker of that name, in plain sight."""
    typed = words.rest()
    plain = " ".join(typed.split())
    is_known = draft.names().get(plain) or Vocabulary(markers_here(draft).items()).get(plain)
    found = None if ":" in plain or is_known else _NO_COLON.fullmatch(plain)
    return Words(f"{found[1].rstrip(',')}: {found[2]}" if found else typed)


def _new(draft: Draft, character: Character | None, name: str, others: int) -> Marker:
    """In rows along the top, so that it covers no other that all can see."""
    x, y = 100 + others % 5 * 200, 100 + others // 5 % 3 * 120
    subject = (character.id, "") if character else (None, name)
    return Marker(draft.sources.new_id(), draft.scene.id, x, y, *subject)


def _changed(draft: Draft, marker: Marker, words: Words) -> Marker:
    if words.peek().isdigit():
        x = words.count("x", 0, ACROSS)
        words.take(",")
        marker = replace(marker, x=x, y=words.count("y", 0, TALLEST))
        words.take(",")
    if not words.done:
        hidden = words.choose(keywords(_HIDDEN, _SHOWN), "option") == "hidden"
        if not draft.member.is_gm:
            raise Refusal("access.gm_only")
        marker = replace(marker, hidden=hidden)
    return marker


COMMANDS = (scene_map, marker)
