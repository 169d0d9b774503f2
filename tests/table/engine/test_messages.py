"""Messages of several lines, their limits, and changing a post."""

import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.tabletop import Table, shown
from tests.table.panels.test_panels import demo_table
from tirada.games import GAMES, game_named
from tirada.language import Language, Refusal, fold
from tirada.library import FAIR_DICE
from tirada.table.engine import dispatch
from tirada.table.engine.transcript import Transcript
from tirada.table.model import codec
from tirada.table.model.posts import Prose
from tirada.table.model.records import Floor
from tirada.table.secrecy import gate


@pytest.fixture
def table():
    return Table("cthulhutech", "Ana", "Bruno")


def test_a_gm_message_is_taken_line_by_line(table):
    played = table.say("Marta", "-----\nLlueve.\n\nMucho.\n----- (Ana)")
    assert shown(played, table.member("Bruno")).splitlines() == [
        "-- Marta takes the floor.",
        "Marta (GM): Llueve.",
        "",
        "Mucho.",
        "-- The floor goes to Ana.",
    ]


def test_one_bad_line_refuses_the_whole_message(table):
    before = table.state
    assert table.attempt("Marta", "---\nLlueve.\n/tiro 1d10\n--- (Nadie)", dice=[4]).refusal
    assert table.state is before and list(table.dice.left) == [4]


def test_a_whisper_covers_the_whole_message(table):
    played = table.say("Marta", "/susurro Ana: uno\n---\ndos\n/ooc tres\n/tiro 1d6", dice=[4])
    assert len(played.seen_by(table.member("Ana"))) == 3
    assert played.seen_by(table.member("Bruno")) == []
    assert table.view_of("Ana").here(Floor) is None


def test_undo_strikes_an_attached_roll_and_leaves_the_text(table):
    text, roll = table.say("Ana", "Salto.\n/tiro 2d10").changes
    table.say("Marta", "/deshacer")
    assert (table.posts[text.post.id].struck, table.posts[roll.post.id].struck) == (False, True)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("a" * 20_001, "limit is 20000"),
        ("/tiro " + "1+" * 250 + "1", "at most 500"),
        ("/tiro 1001d10", "1000"),
        ("/ooc hola\n" * 51, "at most 50"),
        ("hola\x00", "U+0000"),
        ("hola\ud800", "U+D800"),
        (" \n ", "empty"),
        ("Hola\n/prob 2d10", "message of its own"),
        ("/ficha Fuerza " + "9" * 5000, "too large"),
        ("/como Ana: " * 9 + "hola", "At most 3"),
    ],
    ids=range(10),
)
def test_a_limit_is_named(table, text, reason):
    assert reason in str(table.attempt("Ana", text).refusal).replace(",", "")


def test_old_tasks_make_room_and_open_ones_do_not(table):
    for number in range(200):
        table.say("Marta", f"/tarea T{number}: dif 8")
    assert "at most 200 open tasks" in str(table.attempt("Marta", "/tarea Otra: dif 8").refusal)
    table.say("Ana", "/tiro 1d10 tarea T7", dice=[9])
    table.say("Marta", "/tarea Otra: dif 8")
    assert "not a known task" in str(table.attempt("Ana", "/tiro 1d10 tarea T7").refusal)


def test_a_message_at_the_limit_is_posted(table):
    assert len(table.say("Ana", "a" * 20_000).changes[0].post.card.text) == 20_000


def test_only_the_author_edits_and_only_the_gm_sees_the_history(table):
    text, roll = (each.post.id for each in table.say("Ana", "Salto.\n/tiro 2d10").changes)
    assert "only your own" in str(table.attempt("Marta", f"/editar #{text} Tropiezo.").refusal)
    assert "rolls never change" in str(table.attempt("Ana", f"/editar #{roll} 20").refusal)
    table.say("Ana", f"/editar #{text} Vuelo.\n/tiro 9d10")
    cards = {
        n: gate.post_for(table.state, table.member(n), table.posts[text]).card
        for n in ("Marta", "Bruno")
    }
    assert cards["Bruno"] == Prose("speech", "Vuelo.\n/tiro 9d10", edited=True)
    assert cards["Marta"].earlier == ("Salto.",)


@pytest.mark.parametrize(("length", "edits", "named"), [(10, 50, "50"), (19_000, 9, "200000")])
def test_a_post_keeps_only_so_many_versions_and_so_much_text(table, length, edits, named):
    post = table.say("Ana", "a" * length).changes[0].post.id
    for number in range(edits):
        table.say("Ana", f"/editar #{post} {number:0{length}}")

    refusal = table.attempt("Ana", f"/editar #{post} {'b' * length}").refusal
    assert named in str(refusal).replace(",", "")


def test_the_gm_removes_text_but_never_a_roll(table):
    text, roll = (each.post.id for each in table.say("Ana", "Insulto.\n/tiro 2d10").changes)
    assert table.attempt("Bruno", f"/borrar #{text}").refusal
    assert "never removed" in str(table.attempt("Marta", f"/borrar #{roll}").refusal)
    assert "Insulto" not in shown(table.say("Marta", f"/borrar #{text}"), table.member("Bruno"))


def test_a_post_that_one_may_not_see_is_as_unknown_as_none(table):
    secret = table.say("Ana", "/secreta 2d10").changes[0].post.id
    for command in ("/revelar #{}", "/editar #{} x"):
        refusals = {
            str(table.attempt("Bruno", command.format(id)).refusal) for id in (secret, "zzz")
        }
        assert refusals == {"There is no such post."}


_NAMES = sorted(
    {f"/{n} " for game in GAMES.values() for c in game.commands for n in c.spanish}
    - {"/pronóstico "}
)
_WORDS = [
    *[
        "Ana",
        "Bruno",
        "Marta",
        "todos",
        "Fuerza",
        "Pelea",
        "Voluntad",
        "Raider",
        "Spawn",
        "Crab",
        "dif",
        "contra",
        "tarea",
        "con",
        "de",
        "fin",
        "no\n",
        "",
        "",
        "",
        "quitar",
        "añadir",
        "daño",
        "drama",
        "oculta",
        "necesarios",
        "ventaja",
        "tiempo",
        "x",
        "auto",
        "0",
        "1",
        "3",
        "10",
        "99999",
        "d",
        "d10",
        "img:a",
        "h\n",
        "",
        "",
        "",
        ":",
        ",",
        ";",
        "(",
        ")",
        "#",
        '"',
        "+",
        "-",
        "/",
        "=",
        ".",
        "²",
        "٣",
        "İ",
        "ß",
        "\u200b",
        "🎲",
        "---",
        "\n",
    ],
]
_LINES = st.builds(
    lambda name, words, joint: name + joint.join(words),
    st.sampled_from(_NAMES),
    st.lists(st.sampled_from(_WORDS) | st.text(max_size=3), max_size=7),
    st.sampled_from([" ", " ", ""]),
)


@pytest.mark.parametrize("game", GAMES)
@settings(max_examples=40)
@given(
    lines=st.lists(st.tuples(st.sampled_from(["Marta", "Ana"]), _LINES), min_size=30, max_size=30)
)
def test_any_line_is_played_or_refused(game, lines):
    table = demo_table(game)
    for name, text in lines:
        if any(member.name == name for member in table.state.records["member"].values()):
            played = table.attempt(name, text)
            shown(played, played.member, Language.SPANISH)
    assert [codec.decode_entry(codec.encode(entry)) for entry in table.log] == table.log


_PIECES = [
    "@game ",
    "@gm ",
    "@player ",
    "@dice ",
    "<A> ",
    "<B>",
    "A",
    "B",
    "werewolf",
    "3",
    "-",
    "#",
    "/t d6",
    "\n",
    "\n",
]


@given(st.lists(st.sampled_from(_PIECES) | st.text(max_size=2), max_size=20))
def test_any_transcript_is_played_or_refused(pieces):
    try:
        transcript = Transcript("@gm A\n" + "".join(pieces), game_named, FAIR_DICE)
    except Refusal as refusal:
        assert refusal.message("es").startswith("Línea ")
    else:
        assert all(number > 1 for number, _ in transcript.play())


def test_the_same_roll_is_read_again_when_its_table_changes():
    table = Table("cthulhutech", "Ana")
    line = "/tiro Buceo dif complicada"
    assert table.attempt("Ana", line).refusal
    table.say("Marta", "/habilidad Buceo: Agilidad")
    for difficulty in (15, 17):
        table.say("Marta", f"/regla difficulty.challenging {difficulty}")
        (roll,) = table.say("Ana", line).rolls(table.member("Ana"))
        assert roll.difficulty == difficulty
    assert Table("cthulhutech", "Ana").attempt("Ana", line).refusal


@pytest.mark.parametrize("marks", [9_000, 200_000])
def test_a_pile_of_accents_is_never_sorted_whole(table, monkeypatch, marks):
    """Sorting one takes the square of its height, with every table waiting."""
    normalize, lengths = unicodedata.normalize, []

    def measured(form, text):
        lengths.append(len(text))
        assert len(text) < 1_000
        return normalize(form, text)

    monkeypatch.setattr(unicodedata, "normalize", measured)
    text = "/me @Bruno" + "\u0301" * marks + "\u0316" * marks

    assert not dispatch.is_heavy(table.state, text)
    assert (table.attempt("Ana", text).refusal is None) == (len(text) <= dispatch.LONGEST_MESSAGE)
    assert sum(lengths) < 100_000
    assert fold(text) == "/me @bruno"


def test_a_long_message_is_composed_throughout(table):
    [change] = table.say("Ana", "an\u0303o e\u0301l" * 1_000).changes
    assert change.post.card.text == "año él" * 1_000


@pytest.mark.parametrize(
    ("lines", "told"),
    [
        (["/expulsar Ana"], "Marta removes Ana from the table."),
        (["/pnj Sombra: oculto", "/pnj Sombra: visible"], "Sombra appears."),
        (["/ficha Ana: Raza homínido", "/como Ana: /forma crinos"], "stays in Homid form."),
    ],
)
def test_the_table_is_told_what_happened(lines, told):
    table = Table("werewolf", "Ana", "Bruno")
    played = [table.say("Marta", line, dice=[2]) for line in lines]
    assert told in shown(played[-1], table.member("Bruno"))


def test_text_never_stays_behind_in_the_scene_that_its_message_leaves():
    table = Table("generic", "Ana", "Kerr")
    table.say("Marta", "/paralela Sótano: oculta Ana")

    refused = table.attempt("Ana", "/escena Sótano\nKerr es el traidor").refusal

    assert refused.phrase.key == "message.after_leaving"
    assert table.say("Ana", "Ahora vuelvo.\n/escena Sótano").seen_by(table.member("Kerr"))


def test_a_message_is_measured_again_once_its_letters_are_normalised():
    refused = Table("generic", "Ana").attempt("Ana", "\ufb2c" * 10_000).refusal

    assert refused.phrase.args["length"] == 30_000
