"""Properties of how a line is read, and of what a refusal offers instead."""

import pickle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support import taps
from tests.support.tabletop import Table, seeded_dice
from tirada.language import Language
from tirada.table.system.game import game_of

SEEDED = settings(derandomize=True, deadline=None, max_examples=150)
SHEETS = {
    "generic": "/ooc no sheets",
    "cthulhutech": "/ficha Ana: Intelecto 7, Informática 3, Especialidad Informática 1",
    "werewolf": "/ficha Ana: Destreza 3, Sigilo 2, Alerta 1, Voluntad 5",
}
TERMS = {
    "generic": "+2d6 +1d20 -1d4 +3 -1 +1d6",
    "cthulhutech": "+3d10 +1d10 -1d10 +5 -2 +1d6 +Informática +Intelecto",
    "werewolf": "+3d10 +2d10 +1d10 +4 +2 -1 +Destreza +Sigilo +Alerta +Voluntad +1d6",
}
POOLS = {
    "generic": ["2d6+1"],
    "cthulhutech": ["3d10+4", "Informática"],
    "werewolf": ["7", "Destreza + Sigilo"],
}
OPTIONS = {
    "generic": ["dif 8", "secreta", "oculta", "+2", "-1"],
    "cthulhutech": [
        "dif 16",
        "dif dura",
        "secreta",
        "tiempo x2",
        "límite",
        "drama 2",
        "auto",
        "+2",
    ],
    "werewolf": [
        "dif 8",
        "Dificultad: 4",
        "oculta",
        "voluntad",
        "especialidad",
        "auto",
        "-1",
        "necesarios 9",
    ],
}
WRAPS = " ({})", " # {}", " (trepar, {})", " # {}; trepar", " (trepar) ({})", " # trepar ({})"


def seated(game):
    table = Table(game, "Ana", "Bruno")
    table.say("Marta", SHEETS[game])
    return table


def odds_of(game, roll):
    """The whole distribution, since dice that are listed in another order are drawn so too."""
    played = seated(game).attempt("Ana", f"/prob {roll}")
    return None if played.refusal else played.reply


@pytest.mark.parametrize("game", TERMS)
@SEEDED
@given(st.data())
def test_the_order_of_terms_never_changes_a_result(game, data):
    terms = data.draw(st.lists(st.sampled_from(TERMS[game].split()), min_size=2, max_size=4))
    ending = data.draw(st.sampled_from(["", " dif 7", " (trepar)"]))
    orders = terms, data.draw(st.permutations(terms))
    first, second = (odds_of(game, " ".join(each).lstrip("+") + ending) for each in orders)
    # `5 + voluntad` is asked about, though `Voluntad + 5` is plain.
    assert first == second or ("+Voluntad" in terms and None in (first, second))


def outcome_of(game, roll):
    table = seated(game)
    table.dice = seeded_dice(5)
    played = table.attempt("Ana", f"/tiro {roll}")
    posts = [each.post for each in played.changes]
    rolls = [(it.faces, it.total, it.difficulty) for post in posts for it in post.card.rolls()]
    sheet = table.sheet("Ana") if game_of(table.state).sheets else None
    return played.refusal, (rolls, [post.audience for post in posts], sheet)


@pytest.mark.parametrize("game", OPTIONS)
@SEEDED
@given(st.data())
def test_no_label_holds_what_would_have_changed_a_result(game, data):
    pool, option = (data.draw(st.sampled_from(each[game])) for each in (POOLS, OPTIONS))
    wrap, case = data.draw(st.sampled_from(WRAPS)), data.draw(st.sampled_from([str, str.upper]))
    _, meant = outcome_of(game, f"{pool} {option}")

    refusal, got = outcome_of(game, pool + wrap.format(case(option)))

    if refusal and (offered := refusal.suggestions(Language.SPANISH)):
        _, got = outcome_of(game, offered[0].line.removeprefix("/tiro "))
    assert got == meant


AMBIGUOUS = [
    ("generic", "Ana", "/tiro 5+2d6>=6"),
    ("generic", "Ana", "/tiro 1d20 (+2)"),
    ("generic", "Ana", "/tirp 1d20"),
    ("generic", "Marta", "/paralela Cripta oculta: Ana"),
    ("generic", "Marta", "/escena Cripta, oculta Ana"),
    ("cthulhutech", "Ana", "/tiro 3d10+5 (evitar el daño)"),
    ("cthulhutech", "Ana", "/tiro Informatik dif 12"),
    ("cthulhutech", "Ana", "/arma Rifle daño 2, Puntería"),
    ("werewolf", "Ana", "/tiro 5d10! dif 7 (trepar)"),
    ("werewolf", "Marta", "/pedir Ana: secreta 5 d7"),
    ("werewolf", "Ana", "/prob Destreza + Sigilo + voluntad dif 8"),
    ("werewolf", "Ana", "/tiro Resistencia dif 7 (a ver si absorbo algo)"),
    ("werewolf", "Marta", "/como Ana: /ficha Fuerza 2, Voluntad: -1, Pelea 1"),
    ("werewolf", "Ana", "/arma Daga de plata, Pelea, daño +1"),
]


@pytest.mark.parametrize("language", Language)
@pytest.mark.parametrize(("game", "member", "line"), AMBIGUOUS)
def test_each_reading_that_is_offered_is_accepted(game, member, line, language):
    refusal = pickle.loads(pickle.dumps(seated(game).attempt(member, line).refusal))
    offered = refusal.suggestions(language)
    assert offered
    for each in offered:
        seated(game).say(member, each.line)


def test_a_suggestion_keeps_the_rest_of_its_message():
    message = "/susurro máster: miro\n\n/como Ana:  /tiro 5 d7 (buscar 5 d7) \ny me voy"
    first, _ = seated("werewolf").attempt("Ana", message).refusal.suggestions(Language.SPANISH)
    assert first.line == message.replace("5 d7", "5 dif 7", 1)


@pytest.mark.parametrize(
    ("message", "line"),
    [
        (
            "Salto /tiro Destreza + Sigilo dif 7 y corro.",
            '/as "Ana": /tiro Destreza + Sigilo dif 7',
        ),
        ("!roll 2d6", '/as "Ana": /roll 2d6'),
        ("/w Bruno: mira /tiro 3.", '/as "Ana": /whisper @"Bruno": /tiro 3'),
        ("/w gm /me busca /tiro 3", '/as "Ana": /whisper gm: /tiro 3'),
    ],
)
def test_a_roll_inside_a_post_is_offered_to_its_author_in_the_same_voice(message, line):
    table = seated("werewolf")
    played = table.say("Ana", message)
    assert played.rolls(table.member("Marta")) == []
    assert list(taps.taps(played.reply, None)) == [line]
    rolled = table.say("Ana", line)
    assert rolled.changes[0].post.audience == played.changes[0].post.audience


@pytest.mark.parametrize("text", ["y/o 3", "//tiro 3", "/ooc se usa /tiro 3", "http://a.b/r 3"])
def test_no_roll_is_offered_for_other_slashes(text):
    assert seated("werewolf").say("Ana", text).reply == ()
