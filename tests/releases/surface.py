"""The manifest of what people and their programs call."""

import inspect
import re
from urllib.parse import unquote

import typer
from fastapi import FastAPI

import tirada
from tests.releases.manifests import NEEDS, gathered
from tests.releases.outputs import outputs
from tirada import cli
from tirada.games import GAMES
from tirada.server import api
from tirada.server.common import paths

_FOR_DEVELOPERS = "architecture.md", "performance.md"
_BY_NAME = re.compile(r"(\.(?:traits|sheets|characters|tasks))\.\w+")  # the docs give the rule
_NAME = re.compile(
    r"""^(/\w+)(?:$|/)          # a chat command, or a link
    | (--[\w-]+) | \$(\w+)      # a flag, or a variable
    | \.(\w+) | : '(\w+)'       # a field, or one of its values
    | ^(\w+)\ by\ name      # a parameter
    | ^is\ a\ (Base\w+)          # what every exception is""",
    re.VERBOSE,
)


def surface():
    return gathered([*_chat(), *_command_line(), *_library(), *_links(), *_api(), *outputs()])


def documented(manifest, project):
    """Only what the user docs in that checkout name is a promise."""
    pages = [project / "README.md", *(project / "docs").glob("*.md")]
    manual = "\n".join(it.read_text("utf-8") for it in pages if it.name not in _FOR_DEVELOPERS)

    def is_named(text):
        names = (match[match.lastindex] for match in _NAME.finditer(_BY_NAME.sub(r"\1", text)))
        return all(re.search(rf"(?<![\w-]){re.escape(it)}(?![\w-])", manual) for it in names)

    kept = {subject: list(filter(is_named, facts)) for subject, facts in manifest.items()}
    return {subject: facts for subject, facts in kept.items() if is_named(subject)}


def _chat():
    for game in GAMES.values():
        for command in game.commands:
            for name in (*command.spanish, *command.english):
                yield f"chat {game.id}", f"/{name}"


def _command_line():
    for name, command in typer.main.get_command(cli.app).commands.items():
        subject = f"tirada {name}"
        arguments = [each for each in command.params if each.param_type_name == "argument"]
        for each in command.params:
            places = [f"argument {arguments.index(each)}"] if each in arguments else each.opts
            variables = [each.envvar] if isinstance(each.envvar, str) else each.envvar or ()
            facts = [
                "is a flag" if getattr(each, "is_flag", False) else "takes a value",
                *(f"reads ${variable}" for variable in variables),
            ]
            if each.multiple or each.nargs < 0:
                facts.append("repeats")
            if each.default:
                facts.append(f"= {each.default}")
            yield from ((subject, f"{place} {fact}") for place in places for fact in facts)
            if each.required:
                yield subject, NEEDS + places[0]


def _library():
    for name in tirada.__all__:
        subject, value = f"tirada.{name}", getattr(tirada, name)
        yield subject, None
        if inspect.isclass(value):
            yield from _class(subject, value)
        elif callable(value):
            yield from _signature(subject, value)


def _class(subject, kind):
    """Not its constructor: Tirada makes these, and callers read them."""
    members = getattr(kind, "__members__", {})
    yield from ((subject, f"{name} = {it.value!r}") for name, it in members.items())
    for base in kind.__mro__[:-1]:
        if base.__module__ == "builtins":
            yield subject, f"is a {base.__name__}"
        elif base.__module__.startswith("tirada."):
            for name in {*vars(base), *inspect.get_annotations(base)}:
                if not name.startswith("_") and name not in members:
                    yield subject, f".{name}"
                    if inspect.isfunction(method := vars(base).get(name)):
                        yield from _signature(f"{subject}.{name}", method)


def _signature(subject, function):
    yield subject, None
    for index, each in enumerate(inspect.signature(function).parameters.values()):
        if each.kind in (each.VAR_POSITIONAL, each.VAR_KEYWORD):
            yield subject, each.kind.description
            continue
        if each.kind is not each.KEYWORD_ONLY:
            yield subject, f"{each.name} at {index}"
        if each.kind is not each.POSITIONAL_ONLY:
            yield subject, f"{each.name} by name"
        is_needed = each.default is each.empty
        yield subject, NEEDS + each.name if is_needed else f"{each.name} = {each.default!r}"


def _links():
    """Those that people keep. The page's other routes serve only the page itself."""
    for link in (paths.invitation("{}"), paths.table("{}", "{}"), paths.picture("{}", "{}")):
        yield "links", unquote(link)


def _api():
    app = FastAPI()
    api.install(app)
    [mount] = (route for route in app.routes if route.path == paths.API)
    description = mount.app.openapi()
    for path, operations in description["paths"].items():
        for method, operation in operations.items():
            route = f"{method.upper()} {paths.API}{re.sub(r'{[^}]*}', '{}', path)}"
            yield from _operation(route, operation, description["components"]["schemas"])


def _operation(route, operation, schemas):
    yield route, None
    for each in operation.get("parameters", ()):
        if each["in"] != "path":
            place = f"{each['in']} {each['name']}"
            yield from ((route, fact) for fact in _shape(place, each["schema"], schemas, NEEDS))
            if each.get("required"):
                yield route, NEEDS + place
    bodies = [("takes", operation.get("requestBody", {}), NEEDS)]
    bodies += [(f"gives {status}", it, "always ") for status, it in operation["responses"].items()]
    for verb, body, required in bodies:
        for media_type, content in body.get("content", {}).items():
            subject, schema = f"{route} {verb} {media_type}", content.get("schema", {})
            yield from ((subject, fact) for fact in _shape("$", schema, schemas, required))


def _shape(place, schema, schemas, required):
    """With references followed, since a model's name is not in the JSON."""
    if "$ref" in schema:
        schema = schemas[schema["$ref"].rpartition("/")[2]]
    yield f"{place}: {schema['type']}" if "type" in schema else None
    yield from (f"{place}: {value!r}" for value in schema.get("enum", ()))
    yield from (f"{required}{place}.{name}" for name in schema.get("required", ()))
    inner = [(place, each) for each in schema.get("anyOf", ())]
    inner += [(f"{place}.{name}", each) for name, each in schema.get("properties", {}).items()]
    if "items" in schema:
        inner.append((f"{place}[]", schema["items"]))
    for at, each in inner:
        yield from _shape(at, each, schemas, required)
