"""Whatever a file holds, it is refused or previewed, and saving gives what the preview showed."""

import json
from copy import deepcopy

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.formats.sheets.reading import import_at, read, understood
from tests.formats.sheets.test_json import (
    ABILITIES,
    GAROU,
    LINEAGE,
    MECHA,
    PERSON,
    POOLS,
    actor,
    exported,
    items,
    table_with,
)
from tests.support.tabletop import Table
from tirada.language import Language, Refusal, say

FRAGMENTS = [
    *("Fuerza", "Pelea", "Voluntad", "Tribu", "Raza", "Nombre", "Especialidad", "Absorbe"),
    *("Tamaño", "Gigante", "Daño", "Arma:", "Sistema:", "Rasgo", "Valor", "Actual", "metis"),
    *("letal", "Puntería", "0", "3", "5", "12", "●●○", "□□", "xxo", "**", "[b]"),
    *" ,;|\t\n:=.-+/()[]\"«»'\\?½²\x1b\u2028",
    "  ",
]
TEXTS = st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=2), max_size=25).map("".join)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-3, 12) | st.floats() | TEXTS | st.just("\ud800"),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(TEXTS, inner, max_size=2),
    max_leaves=3,
)
DOCUMENTS = [
    ("werewolf", "/ooc Hi", exported(table_with("werewolf", GAROU))),
    ("cthulhutech", "/ooc Hi", exported(table_with("cthulhutech", PERSON))),
    ("cthulhutech", "/mech Ana", exported(table_with("cthulhutech", MECHA))),
    ("werewolf", "/ooc Hi", actor(items("Ability", ABILITIES), advantages=POOLS, **LINEAGE)),
]


def check(table, member, content):
    try:
        found = import_at(table, member, "Ana", content)
    except Refusal as refusal:
        texts = [refusal.phrase]
    else:
        assert exported(table) == found.sheet
        texts = [*found.understood, *(each.reason for each in found.omissions)]
    assert all(say(text, language).isprintable() for text in texts for language in Language)


@settings(max_examples=300)
@given(st.sampled_from(["werewolf", "cthulhutech"]), TEXTS | st.binary(max_size=40))
def test_text(game, content):
    check(
        Table(game, "Ana"), "Ana", content if isinstance(content, bytes) else f"{content}\nFuerza 2"
    )


def slots(value):
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from slots(value[key])


@settings(max_examples=200)
@given(st.sampled_from(DOCUMENTS), st.integers(0, 999), VALUES)
def test_json_with_one_field_changed(sample, which, value):
    game, blank, document = deepcopy(sample)
    places = list(slots(document))
    holder, key = places[which % len(places)]
    holder[key] = value
    check(table_with(game, [blank]), "Marta", json.dumps(document))


NAMES = {"Strength": "Fuerza", "Perception": "percepcion", "Melee": "Armas Cuerpo a Cuerpo"}


@given(
    st.lists(st.integers(1, 5), min_size=3, max_size=3),
    st.sampled_from([": ", " ", "....", "\t", ",", ";", " = ", " | "]),
    st.sampled_from([str, lambda n: "●" * n + "○" * (5 - n), lambda n: "•" * n, "{}/5".format]),
    st.sampled_from(["\n", "\r\n\r\n", "    ", " ", ", ", "\t", " | "]),
)
def test_every_mix_of_styles_reads_the_same(values, leader, write, between):
    pairs = list(zip(NAMES, values, strict=True))
    found = read(between.join(f"{NAMES[name]}{leader}{write(value)}" for name, value in pairs))
    assert understood(found) == [f"{name} {value}" for name, value in pairs]
