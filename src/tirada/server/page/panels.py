"""The regions that a member opens beside the story: sheets, the tracker and the GM's desk."""

from collections.abc import Callable
from functools import partial

from tirada.games.defined import DefinedGame
from tirada.language import Refusal
from tirada.server.common import paths
from tirada.server.page.regions import Region, Setting, palette_of
from tirada.server.page.responses import fragment
from tirada.table.drafting.view import View
from tirada.table.model.layout import Blocks
from tirada.table.model.records import Character, SceneMap
from tirada.table.panels import builder, gm, rules
from tirada.table.panels.characters import episode, sheets
from tirada.table.panels.fights import order
from tirada.table.panels.story import absences, counters, macros, maps
from tirada.table.system.game import game_of

_PLAIN_PANELS: dict[str, Callable[[View], Blocks]] = {
    "turns": lambda view: order.tracker(view) + order.task_bars(view) + counters.for_players(view),
    "desk": gm.desk,
    "episode": episode.episode_end,
    "rules": rules.house_rules,
    "macros": macros.editor,
    "absence": absences.editor,
}


def panel_named(name: str) -> Region:
    """One of the plain panels, `characters`, `map`, `sheet:ID`, or `sheet` for the member's own."""
    kind, _, character = name.partition(":")
    if name in _PLAIN_PANELS:
        return lambda view, setting: setting.draw(
            "panel",
            name,
            _PLAIN_PANELS[name](view),
            view.member.is_gm,
            isinstance(game_of(view), DefinedGame),
            setting.table_id,
            view.scene.id,
        )
    if name == "characters":
        return _characters
    if name == "map":
        return _map
    if kind == "sheet":
        return lambda view, setting: _sheet(view, setting, character)
    raise Refusal("socket.no_such_panel")


def _characters(view: View, setting: Setting) -> str:
    own = next(iter(view.own_characters()), None) if not view.member.is_gm else None
    form = builder.builder(view, own.id if own else None) if view.member.is_gm or own else ()
    return setting.draw("characters", sheets.roster(view), form, setting.table_id, palette_of(view))


def _map(view: View, setting: Setting) -> str:
    chart = view.here(SceneMap)
    parts = (
        (maps.pins(view), maps.in_words(view), maps.controls(view, chart)) if chart else ((),) * 3
    )
    link = partial(paths.notebook, setting.table_id, scene=view.scene.id, borrowed=setting.borrowed)
    context = view.member.is_gm, palette_of(view), setting.table_id, link
    return fragment("map.html", "panel", setting.language, chart, *parts, *context)


def _sheet(view: View, setting: Setting, id: str) -> str:
    if not id and not view.member.is_gm:
        id = next((each.id for each in view.own_characters()), "")
    character = view.get(Character, id)
    if character is None or not view.sees(character):
        return _characters(view, setting)
    listed = sheets.listed(view, character)
    can = {
        "export": listed.has_sheet,
        "import": sheets.may_edit(view, character),
        "portray": view.controls(character),
    }
    drafted = sheets.being_made(view, character)
    blocks, form = sheets.sheet(view, id), () if drafted else builder.builder(view, id)
    step = str(drafted.step) if drafted and not view.member.is_gm else ""
    return setting.draw(
        "sheet", listed, step, blocks, form, can, palette_of(view), setting.table_id, view.scene.id
    )
