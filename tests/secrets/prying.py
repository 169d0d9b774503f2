"""Everything that one person can get out of a table without changing it."""

import gzip
import json
import re
from collections import defaultdict
from io import BytesIO
from zipfile import ZipFile

from tirada.server.common import paths
from tirada.table.cards.tasks import Task
from tirada.table.model.pages import Page
from tirada.table.model.records import Character, Member, Scene

PANELS = "turns", "desk", "episode", "rules", "characters", "sheet"
QUESTIONS = "/ayuda", "/escena", "/regla", "/ficha", "/episodio", "/tabla"
# Each is refused with the nearest matches.
WITH_A_MISSPELT_NAME = (
    "/como {}: hola",
    "/susurro {}: hola",
    "/tiro 3d10 tarea {}",
    "/tiro 3d10 contra {}: Percepción",
)
ODDS = "/prob Percepción contra Guardia: Percepción", "/prob atacar Guardia con puñetazo"
_UNUSED_PARAMETERS = "wait", "next", "deleted", "changed", "added", "start", "clashed"
_ALWAYS_GIVEN = "part", "off_topic", "bookkeeping"
_VARYING_HEADERS = "date", "content-length"


def text_of(response):
    """Its status, its headers and its body, unpacked if it is an archive."""
    body = response.content
    body = gzip.decompress(body) if body.startswith(b"\x1f\x8b") else body
    if body.startswith(b"PK"):
        with ZipFile(BytesIO(body)) as bundle:
            body = b"".join(name.encode() + bundle.read(name) for name in bundle.namelist())
    headers = [each for each in response.headers.items() if each[0] not in _VARYING_HEADERS]
    return f"{response.status_code} {headers}\n{body.decode(errors='replace')}"


def frames_text(frames):
    return json.dumps([each for each in frames if each["type"] != "working"], ensure_ascii=False)


def readable_routes(app):
    """The parameters of each GET route, from the application's own description of itself."""
    api = next(route.app for route in app.routes if getattr(route, "path", "") == paths.API)
    return {
        prefix + path: methods["get"].get("parameters", [])
        for prefix, part in (("", app), (paths.API, api))
        for path, methods in part.openapi()["paths"].items()
        if "get" in methods
    }


class Clues:
    """The ids and names to try. A real member would have had to guess the secret ones."""

    def __init__(self, table, posts=(), pictures=(), words=("zq",)):
        state = table.state
        self.scenes = list(state.all(Scene))
        self.characters = list(state.all(Character))
        named = (*state.all(Character).values(), *state.all(Task).values())
        misspelt = [each.name[:-1] + "9" for each in named if len(each.name) > 4]
        self.lines = [line.format(name) for name in misspelt for line in WITH_A_MISSPELT_NAME]
        self.lines += [f"/ficha {it.name}" for it in state.all(Character).values() if not it.hidden]
        self.previews = [*ODDS, *(f"/prob 3d10 contra {it}: Percepción" for it in misspelt[:3])]
        posts, table_ids = list(posts) or ["none"], [table.id]
        self.by_parameter = {
            **dict.fromkeys(("table", "table_id"), table_ids),
            **dict.fromkeys(("post", "post_id", "before", "after"), posts),
            **dict.fromkeys(("character", "character_id"), self.characters),
            "scene": self.scenes,
            "picture": list(pictures) or ["none"],
            "as": list(state.all(Member)),
            "words": list(words),
            "cursor": [""],
            "part": ["table", "", "episode:1", *(f"scene:{id}" for id in self.scenes)],
            **dict.fromkeys(("latest", "off_topic", "bookkeeping"), ("true",)),
            **dict.fromkeys(("token", "account_id"), ("none",)),
            "page": list(state.all(Page)) or ["none"],
            "typed": ["", *words],
            "version": ["1"],
            "done": ["saved"],
            "name": ["none"],
        }

    def requests(self, parameters):
        """Each value of each parameter, with the required ones at their first."""
        choices = {
            each["name"]: self._values(each)
            for each in parameters
            if each["name"] not in _UNUSED_PARAMETERS
        }
        given = [it["name"] for it in parameters if it["required"] or it["name"] in _ALWAYS_GIVEN]
        usual = {name: choices[name][0] for name in given}
        yield usual
        for name, values in choices.items():
            yield from ({**usual, name: value} for value in values if value != usual.get(name))

    def _values(self, parameter):
        name = parameter["name"]
        listed = parameter["schema"].get("enum")
        assert listed or name in self.by_parameter, f"Say what to try as a route's `{name}`"
        return listed or self.by_parameter[name]


def pry(table, person, clues):
    """By channel, what came back for each attempt, less the echo of what was asked."""
    found = defaultdict(dict)

    def note(channel, asked, text):
        text = re.sub(r'name="(id|once)" value="[\w-]+"', "", text)  # fresh in every form
        for each in asked:
            text = text.replace(each, "?") if len(each) > 8 else text
        found[channel][asked] = text

    for route, parameters in readable_routes(table.site.app).items():
        for values in clues.requests(parameters):
            query = {name: it for name, it in values.items() if f"{{{name}}}" not in route}
            response = person.http.get(route.format(**values), params=query)
            channel = re.sub(r"\{\w+\}", "*", route) + ".epub" * (values.get("format") == "epub")
            note(channel, tuple(values.values()), text_of(response))
    for scene in clues.scenes:
        socket = table.connect(person, scene=scene, cursor="")
        note("catch-up", (scene,), frames_text(socket.greeting()))
        note("completions", (scene,), frames_text(socket.ask({"type": "complete"})))
        for panel in PANELS:
            note("panels", (scene, panel), frames_text(socket.ask(_watch(panel))))
        for id in clues.characters:
            note("sheets", (scene, id), frames_text(socket.ask(_watch(f"sheet:{id}"))))
        for line in clues.previews if scene == table.scene else ():
            query = {"type": "preview", "id": "p", "text": line}
            note("previews", (line,), frames_text(socket.ask(query, until="previewed")))
        socket.close()
        for line in QUESTIONS:
            note("replies", (scene, line), text_of(table.attempt(person, line, scene)))
    for line in (*clues.lines, *ODDS):
        note("errors", (line, *line.split()), text_of(table.attempt(person, line)))
    return found


def _watch(panel):
    return {"type": "watch", "panel": panel}
