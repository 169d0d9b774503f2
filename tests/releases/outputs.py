"""The fields of the JSON that no schema describes, found by running samples.

Releases keep what these samples gave, so add to them and leave the rest as it is.
"""

import json
import re
import shlex
import sys

from typer.testing import CliRunner

from tests.support.tabletop import seeded_dice
from tirada import cli
from tirada.games import game_named
from tirada.language import Language
from tirada.render.data import post_json
from tirada.table.engine.transcript import Transcript

_CTHULHUTECH = """
@game cthulhutech
@gm Marta
@player Ana
<Marta> /pnj Rival: Pelea 2
<Marta> /mecha Yunque: Integridad 10
<Marta> /tarea Abrir: dif 12
<Marta> /susurro Ana: Hola.
<Ana> /nada
@dice 3 4 8  9 2
<Ana> /tiro 3d10+5 dif 12 (saltar)
<Marta> /combate Ana contra Rival
"""
_WEREWOLF = """
@game werewolf
@gm Marta
@player Ana
<Ana> /ficha Raza homínido, Auspicio ahroun, Tribu Fianna, Rabia 3
"""
_TYPES = {bool: "boolean", int: "number", float: "number", str: "string"}
# Each has its arguments and its standard input.
_SAMPLES = {
    "roll": ("roll '3d10+5 dif 12 (saltar)' --game cthulhutech --dice 3,4,8", None),
    "odds": ("odds '2d10+5 dif 12' --game cthulhutech", None),
    "odds of a contest": ("odds '2d10+5 contra 1d10' --game cthulhutech", None),
    "odds in Werewolf": ("odds '2 dif 6' --game werewolf", None),
    "play": ("play -", _CTHULHUTECH),
    "play in Werewolf": ("play -", _WEREWOLF),
    "forecast": ("forecast - --fights 1", _CTHULHUTECH),
    "sheet": ("sheet - --game cthulhutech", "Nombre: Ana\nAgilidad 7\nZzz 3"),
    "sheet in Werewolf": ("sheet - --game werewolf", "Nombre: Ana\nFuerza 3\nZzz 3"),
}


def outputs():
    for name, sample in _SAMPLES.items():
        for line in _run(*sample).splitlines():
            yield from ((f"JSON of {name}", field) for field in _fields("$", json.loads(line)))
    transcript = Transcript(_CTHULHUTECH, game_named, seeded_dice())
    for _, played in transcript.play():
        for change in played.changes:
            post = post_json(change.post, Language.ENGLISH)
            yield from (("JSON of a post", field) for field in _fields("$", post))


def _run(command, given):
    digits = sys.get_int_max_str_digits()
    result = CliRunner().invoke(cli.app, [*shlex.split(command), "--json"], given)
    sys.set_int_max_str_digits(digits)  # `odds` lifts it for the whole process
    assert result.exit_code == 0, (command, result.output, result.exception)
    return result.stdout


def _fields(place, value):
    """Each field, and apart from that its type, since a null may come to hold something."""
    yield place
    if isinstance(value, dict):
        for key, each in value.items():
            yield from _fields(f"{place}.{re.sub(r'^-?[0-9]+$', 'N', key)}", each)
    elif isinstance(value, list):
        for each in value:
            yield from _fields(f"{place}[]", each)
    elif value is not None:
        yield f"{place}: {_TYPES[type(value)]}"
