"""`tirada sheet`."""

import json
from pathlib import Path

import pytest

from tests.support.servers import run_tirada


def test_it_shows_what_was_and_was_not_understood(tmp_path):
    file = tmp_path / "ana.txt"
    file.write_text("Ana\nPercepción 7\nSuerte 2\nDrama 3", "utf-16")
    shown = run_tirada("sheet", file, "--game", "cthulhutech").stdout
    assert shown.startswith("Ana\nUnderstood:\n  Perception 7\n  Drama 3\nLeft out:\n  Suerte 2 — ")
    sheet = json.loads(run_tirada("sheet", file, "--game", "cthulhutech", "--json").stdout)
    assert (sheet["name"], sheet["traits"]["perception"], sheet["drama"]) == ("Ana", 7, 3)
    assert (sheet["damage"], sheet["dead"], sheet["xp"]) == (0, False, 0)
    assert [each["text"] for each in sheet["not_understood"]] == ["Suerte 2"]


def test_its_json_can_be_read_again(tmp_path):
    sample = Path(__file__).with_name("samples") / "garou.txt"
    first = run_tirada("sheet", sample, "--game", "werewolf", "--json").stdout
    (file := tmp_path / "again.json").write_text(first, "utf-8")
    assert json.loads(first)["willpower"] == 3
    assert run_tirada("sheet", file, "--game", "werewolf", "--json").stdout == first


def test_a_generic_sheet_takes_the_traits_that_it_names(tmp_path):
    (file := tmp_path / "sheet").write_text("Fuerza 3")
    sheet = json.loads(run_tirada("sheet", file, "--game", "generic", "--json").stdout)
    assert (sheet["traits"], sheet["not_understood"]) == ({"Fuerza": 3}, [])


@pytest.mark.parametrize(
    ("content", "game", "reason"),
    [
        ("{", "werewolf", "malformed"),
        ("Fuerza 3\n" * 600_000, "werewolf", "5 MB"),
    ],
    ids=["malformed", "too large"],
)
def test_bad_input_exits_with_one_message(tmp_path, content, game, reason):
    (file := tmp_path / "sheet").write_text(content)
    done = run_tirada("sheet", file, "--game", game, "--json")
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert reason in done.stderr
