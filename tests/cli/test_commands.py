"""The command line and the library, as their users call them."""

import json
import subprocess
import sys
from fractions import Fraction

import pytest

import tirada

TRANSCRIPT = """\
@game cthulhutech
@gm Marta
@player Raynor
@player Kerr
<Marta> /pnj Sectario: Agilidad 9, Pelea 2
<Raynor> /ficha Intelecto 7, Informática 3
@dice 3 4 8  5
<Raynor> /secreta Informática dif complicada
<Raynor> /drama
<Raynor> /tiro Informática
@dice 6 6
<Marta> /como Sectario: /tiro Pelea dif 20
"""


def run(*arguments, lang="en_GB.UTF-8"):
    command = [sys.executable, "-m", "tirada", *map(str, arguments)]
    env = {"LANG": lang, "PYTHONUTF8": "1"}
    return subprocess.run(command, capture_output=True, encoding="utf-8", env=env, check=False)


def objects(*arguments):
    result = run(*arguments, "--json")
    assert (result.returncode, result.stderr) == (0, "")
    return [json.loads(line) for line in result.stdout.splitlines()]


@pytest.fixture
def transcript(tmp_path):
    path = tmp_path / "evening.txt"
    path.write_text(TRANSCRIPT, "utf-8")
    return path


def test_a_roll_in_json():
    assert objects(
        "roll", "4d10+5 dif media (chequeo)", "--game", "cthulhutech", "--dice", "6,4,4,2"
    ) == [
        {
            "kind": "framewerk",
            "dice": [6, 4, 4, 2],
            "total": 13,
            "difficulty": 12,
            "outcome": "success",
            "label": "chequeo",
            "reading": 8,
        }
    ]


def test_json_keeps_its_letters_in_an_ascii_terminal():
    command = [sys.executable, "-m", "tirada", "roll", "1d6 (daño)", "--json"]
    output = subprocess.check_output(command, env={"PYTHONUTF8": "1", "PYTHONIOENCODING": "ascii"})
    assert json.loads(output)["label"] == "daño"


def test_a_roll_may_start_with_a_minus():
    assert objects("roll", "-1d6", "+", "10", "--dice", "4")[0]["total"] == 6


def test_odds_in_json_are_exact():
    (odds,) = objects("odds", "3d10+5", "--game", "cthulhutech")
    assert odds["outcomes"] == {"fumble": "7/250"}
    assert sum(map(Fraction, odds["totals"].values())) == 1


def test_the_language_is_the_locales_unless_it_is_given():
    assert "de éxito" in run("odds", "2d6 dif 8", lang="es_ES.UTF-8").stdout
    assert "to succeed" in run("odds", "2d6 dif 8", "--lang", "en", lang="es_ES.UTF-8").stdout
    assert "to succeed" in run("odds", "2d6 dif 8", lang="Estonian_Estonia").stdout
    assert "No existe el juego" in run("roll", "1d6", "--game", "go", "--lang", "es").stderr


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (["roll", "2d6+"], "position 5"),
        (["roll", "2d6+3 &"], "“&” at position 7"),
        (["roll", "2d6 (daño"], "position 5 is never closed"),
        (["roll", "3d10 (dif)", "--game", "cthulhutech"], "needs a number"),
        (["roll", "2d6", "--dice", "1"], "ran out"),
        (["roll", "2d6", "--dice", "1,2,3"], "left over"),
        (["roll", "2d6", "--dice", "1,7"], "cannot show 7"),
        (["roll", "2d6", "--dice", "uno"], "whole numbers"),
        (["roll", "1d10+6 dif 6", "--game", "werewolf"], "ambiguous"),
        (["roll", "Fuerza", "--game", "werewolf"], "sheet"),
        (["odds", "61d10", "--game", "cthulhutech"], "60"),
        (["play", "missing.txt"], "Cannot read missing.txt"),
    ],
)
def test_bad_input_exits_2_with_one_message(arguments, reason):
    result = run(*arguments)
    assert (result.returncode, result.stdout) == (2, "")
    assert reason in result.stderr and len(result.stderr.splitlines()) == 1


def test_rolling_loads_neither_the_server_nor_the_database():
    code = "import sys, atexit, tirada.cli; atexit.register(lambda: print(*sys.modules))"
    code += "; tirada.cli.main()"
    loaded = subprocess.check_output([sys.executable, "-c", code, "roll", "2d6"], text=True).split()
    heavy = ("tirada.server", "tirada.store", "sqlalchemy", "fastapi", "uvicorn", "sqlite3")
    assert "tirada.library" in loaded and not [name for name in loaded if name.startswith(heavy)]


def test_every_command_has_help_in_both_languages():
    assert "Hace una tirada" in run("--help", lang="es_ES.UTF-8").stdout
    assert "dados de verdad" in run("roll", "--help", "--lang=es").stdout
    assert "with real dice" in run("roll", "--help").stdout


def test_play_in_json(transcript):
    *lines, last = objects("play", transcript)
    assert [
        (each["line"], each["ok"], [roll["total"] for roll in each["rolls"]]) for each in lines
    ] == [
        (5, True, []),
        (6, True, []),
        (8, True, [15]),
        (9, True, [19]),
        (10, False, []),
        (12, True, [21]),
    ]
    assert "ran out" in lines[4]["error"]
    assert (last["sheets"]["Raynor"]["drama"], last["sheets"]["Sectario"]["traits"]["agility"]) == (
        9,
        9,
    )


def test_play_as_a_member_shows_only_what_they_may_see(transcript):
    *lines, last = objects("play", transcript, "--as", "kerr")
    assert [roll["dice"] for each in lines for roll in each["rolls"]] == [[]]
    assert [each["error"] for each in lines] == [None] * 6
    assert (
        last["sheets"]["Sectario"] == last["sheets"]["Raynor"] == {"level": "unhurt", "dead": False}
    )
    assert (
        run("play", transcript, "--as", "Kerr").stdout
        == "Sectario:\n  Total 21 at difficulty 20: Success\n"
    )


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_transcript_saved_on_windows(transcript, tmp_path, encoding):
    saved = tmp_path / "windows.txt"
    saved.write_bytes(TRANSCRIPT.replace("\n", "\r\n").encode(encoding))
    assert objects("play", saved) == objects("play", transcript)


def test_a_malformed_transcript_plays_nothing(transcript):
    transcript.write_text(TRANSCRIPT + "<Nadie> hola\n", "utf-8")
    result = run("play", transcript)
    assert (result.returncode, result.stdout) == (2, "")
    assert result.stderr.startswith("Line 13: Nadie is not at the table")


def test_forecast_from_a_transcript(transcript):
    transcript.write_text(
        TRANSCRIPT + "@dice 1 2\n<Marta> /combate Kerr contra Sectario\n", "utf-8"
    )
    result = json.loads(run("forecast", transcript, "--fights", "20", "--json").stdout)
    assert [side["names"] for side in result["sides"]] == [["Kerr"], ["Sectario"]]
    shares = [side["wins"] for side in result["sides"]] + [result["undecided"]]
    assert sum(share["chance"] for share in shares) == pytest.approx(1)


def test_the_library():
    rolled = tirada.roll("5 dif 7", game="werewolf", dice=[1, 1, 2, 3, 4])
    assert (rolled.kind, rolled.total, rolled.outcome) == (tirada.Kind.STORYTELLER, 0, "botch")
    assert tirada.odds("1d10 contra 1d10", game="cthulhutech").contest["tie"] == Fraction(1, 10)
    with pytest.raises(tirada.Refusal, match="position"):
        tirada.roll("2d6 (daño) + 1")
    assert sorted(tirada.__all__) == [
        "Kind",
        "OddsResult",
        "Outcome",
        "Refusal",
        "RollResult",
        "odds",
        "roll",
        "rolls",
    ]


@pytest.mark.parametrize("face", [2.5, "3", None])
def test_the_library_takes_only_whole_faces(face):
    with pytest.raises(tirada.Refusal, match="whole number"):
        tirada.roll("1d6", dice=[face])


def test_only_an_extended_action_has_odds_of_being_done():
    assert tirada.odds("5 dif 6", game="werewolf").done_within is None
    assert len(tirada.odds("5 dif 6 necesarios 4", game="werewolf").done_within) == 12
