"""Passages and merging, on random texts."""

import random

import pytest

from tirada.table.model.pages import Passage
from tirada.table.notebook.merging import changes, merged, moved
from tirada.table.notebook.passages import parts_of, source_of, text_of
from tirada.table.notebook.table_rows import read_table


@pytest.mark.parametrize(
    "source",
    [
        "Uno\n\n:::gm\nveneno\n:::\n\nDos",
        "Uno\n\n::: Máster\nveneno\n\nveneno\n::::\nDos",
        "Uno\n\n:::mastre\nveneno\n:::\nDos",
        "Uno\n\n:::\nveneno\n:::gm\nveneno\n:::\n\n\n\nDos",
        "Uno\n\n:::gm veneno::: Dos",
        "\n:::dj\nveneno\n:::\n\nUno\n\nDos\n\n:::gm\nveneno sin cerrar",
    ],
)
def test_a_passage_leaves_no_trace_however_it_is_typed(source):
    card = text_of("", parts_of(source))
    assert card.text == "Uno\n\nDos"
    assert all("veneno" in each.text for each in card.passages)
    assert card.all_text.count("veneno") == source.count("veneno")


def test_a_text_reads_back_as_it_was():
    choice = random.Random(0)
    for _ in range(2000):
        parts = choice.choices(["a", "  b", "", "", Passage(0, "x\n\ny")], k=choice.randrange(8))
        card = text_of("", parts)
        assert text_of("", parts_of(source_of(card))) == card, parts


def edited(choice, lines, mark):
    lines = list(lines)
    for number in range(choice.randrange(4)):
        at = choice.randrange(len(lines) + 1)
        lines[at : at + choice.randrange(3)] = [f"{mark}{number}", ""][: choice.randrange(3)]
    return lines


def test_a_merge_keeps_all_that_either_wrote_and_nothing_that_either_took_out():
    choice = random.Random(1)
    for _ in range(3000):
        base = [choice.choice([f"b{at}", f"b{at}", ""]) for at in range(choice.randrange(12))]
        mine, theirs = edited(choice, base, "m"), edited(choice, base, "t")
        result, _ = merged(base, mine, theirs)
        kept = set(mine) & set(theirs) | (set(mine) | set(theirs)) - set(base)
        assert sorted(filter(None, result)) == sorted(kept - {""}), (base, mine, theirs)
        for side in (mine, theirs):
            assert [it for it in result if it and it in side] == [
                it for it in side if it and it in kept
            ]
        assert merged(base, mine, base) == (mine, False)
        assert merged(base, mine, mine) == (mine, False)


def test_only_rewriting_the_same_line_is_a_clash_and_sending_it_again_adds_nothing():
    assert merged("abc", "Abc", "abC") == (list("AbC"), False)
    assert merged("abc", "aXc", "aYc") == (list("aYXc"), True)
    assert merged("abc", "aXc", "aYXc") == (list("aYXc"), False)


def test_a_gap_follows_its_lines():
    assert list(moved([0, 1, 2, 4], "abcd", "XYabZd")) == [0, 3, 4, 6]
    assert len(changes(["x", "y"] * 50_000, ["y", "x"] * 50_000)) == 1


@pytest.mark.parametrize(
    "typed",
    [
        "1-3 Sol\n4 Lluvia\n5-6 Niebla",
        "d6\n1–3: Sol\n\n4. Lluvia\n5 a 6) Niebla",
        "| d6 | Tiempo |\n|---|---|\n| 1-3 | Sol |\n| 4 | Lluvia |\n| 5-6 | Niebla |",
        "Tirada\tTiempo\n5-6\tNiebla\n1-3\tSol\n4\tLluvia",
    ],
)
def test_a_random_table_is_read_as_people_paste_it(typed):
    dice, rows = read_table(typed)
    assert dice in ("d6", "1d6")
    assert [(it.span, it.text) for it in rows] == [
        ("1-3", "Sol"),
        ("4", "Lluvia"),
        ("5-6", "Niebla"),
    ]


@pytest.mark.parametrize(
    ("typed", "second", "third"),
    [
        ("1: Nada\n2: -2 a Fuerza\n3. -[[1d4]] PV", "-2 a Fuerza", "-[[1d4]] PV"),
        ("| 1 | Nada |\n| 2 | -2 a Fuerza |\n| 3 | +1 PV |", "-2 a Fuerza", "+1 PV"),
        ("1\tNada\n2\t-2 a Fuerza\n3\t-1 PV", "-2 a Fuerza", "-1 PV"),
        ("1 - Nada\n2 - Un lobo\n3 - 10 monedas", "Un lobo", "10 monedas"),
        ("1-Nada\n2-5 lobos\n3-1 oso", "5 lobos", "1 oso"),
        ("Nada; 1 lobo; 2 lobos", "1 lobo", "2 lobos"),
    ],
)
def test_a_number_that_starts_a_rows_text_stays_in_it(typed, second, third):
    dice, rows = read_table(typed)
    assert dice == "1d3"
    assert [(it.span, it.text) for it in rows] == [("1", "Nada"), ("2", second), ("3", third)]


def test_a_range_among_dashed_rows_is_still_a_range():
    _, rows = read_table("1 - Nada\n2-5 - Lobos\n6 - 10 monedas")
    assert [(it.span, it.text) for it in rows] == [
        ("1", "Nada"),
        ("2-5", "Lobos"),
        ("6", "10 monedas"),
    ]
