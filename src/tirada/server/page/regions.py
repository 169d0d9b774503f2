"""The parts of the table's page that follow the state. Each is drawn from a member's view."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

import msgspec

from tirada.language import Language, say
from tirada.render.colours import Palette
from tirada.server.common import paths
from tirada.server.page.responses import fragment
from tirada.table.drafting.view import View
from tirada.table.model.layout import Meter
from tirada.table.model.records import Member, Scene, SceneMap
from tirada.table.panels import status, vocabulary
from tirada.table.panels.fights import order
from tirada.table.panels.story import absences, counters, macros
from tirada.table.secrecy import audiences
from tirada.table.turns import waiting


@dataclass(frozen=True, slots=True)
class Setting:
    """What drawing a region takes besides the view."""

    table_id: str
    language: Language
    borrowed: str  # the member whose view a GM has borrowed, or empty

    def scene_link(self, scene: Scene) -> str:
        link = paths.table(self.table_id, scene.id)
        return f"{link}&as={self.borrowed}" if self.borrowed else link

    def draw(self, macro: str, *arguments: object) -> str:
        return fragment("regions.html", macro, self.language, *arguments)


Region: TypeAlias = Callable[[View, Setting], str]


def _status(view: View, setting: Setting) -> str:
    sequel = _sequel(view)
    link = sequel and setting.scene_link(sequel)
    wider = sequel and audiences.has_more_readers(sequel, than=view.scene)
    return setting.draw("status_bar", status.status(view), view.scene.hidden, link, wider)


def _sequel(view: View) -> Scene | None:
    """The open scene where play went after this one, if this member sees the way there."""
    if not view.scene.closed:
        return None
    unvisited = {each.id: each for each in view.scenes()}
    scene: Scene | None = view.scene
    while scene and scene.closed:
        scene = unvisited.pop(scene.successor or "", None)
    return scene


def _scenes(view: View, setting: Setting) -> str:
    def awaited(scene: Scene) -> bool:
        there = view.from_scene(scene)
        return any(waiting.is_owed_by(there, wait, view.member) for wait in waiting.pending(there))

    listed = [
        (each, each.label, setting.scene_link(each), awaited(each))
        for each in sorted(view.scenes(), key=lambda scene: (scene.off_topic, not scene.imported))
    ]
    return setting.draw("scenes", listed, view.scene.id)


def _people(view: View, setting: Setting) -> str:
    characters = [each for each in view.characters() if not each.vehicle]
    members = [
        (
            member,
            tuple(it.name for it in characters if it.owner == member.id),
            absences.note(view, member),
        )
        for member in view.all(Member).values()
    ]
    link = setting.scene_link(view.scene)
    return setting.draw("people", members, view.member, link, palette_of(view))


def palette_of(view: View) -> Palette:
    return Palette.of(view.all(Member).values())


def _speakers(view: View, setting: Setting) -> str:
    """Empty for whoever has no choice."""
    if view.scene.off_topic:
        return ""
    playable = view.characters() if view.member.is_gm else view.own_characters()
    choices = [each for each in playable if not each.vehicle]
    if len(choices) + view.member.is_gm < 2:
        return ""
    return setting.draw("speakers", choices, view.member.is_gm)


def _recipients(view: View, setting: Setting) -> str:
    others = [each for each in view.all(Member).values() if each.id != view.member.id]
    return setting.draw("recipients", others)


def _tasks(view: View, setting: Setting) -> str:
    meters = [block for block in order.task_bars(view) if isinstance(block, Meter)]
    shown = (*meters, *counters.gauges(view))
    return setting.draw("blocks", shown) if shown else ""


def _to_map(view: View, setting: Setting) -> str:
    return setting.draw("to_map") if view.here(SceneMap) else ""


def _macros(view: View, setting: Setting) -> str:
    return setting.draw("macro_buttons", macros.shortcuts(view))


def completions(view: View, setting: Setting) -> str:
    """JSON, unlike the others."""
    found, language = vocabulary.completions(view), setting.language
    commands = [
        {
            "key": each.key,
            "name": each.name(language),
            "names": each.spanish + each.english,
            "usage": say(each.text("usage"), language),
            "about": say(each.text("about"), language),
        }
        for each in found.commands
    ]
    return msgspec.json.encode(
        {
            "commands": commands,
            "names": list(dict.fromkeys(found.characters + found.members)),
            "traits": [say(each, language) for each in found.traits],
            "options": [say(each, language) for each in found.options + found.tasks],
        }
    ).decode()


ALWAYS_SHOWN: dict[str, Region] = {
    "status": _status,
    "scenes": _scenes,
    "people": _people,
    "speakers": _speakers,
    "recipients": _recipients,
    "tasks": _tasks,
    "macros": _macros,
    "to-map": _to_map,
}
