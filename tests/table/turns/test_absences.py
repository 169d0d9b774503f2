"""Being away: its date, who stands in, and its end."""

from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.tabletop import Table, shown
from tirada import Refusal
from tirada.language import Language
from tirada.render.text import blocks_text
from tirada.table.engine import timekeeping
from tirada.table.panels.fights import prepared
from tirada.table.syntax import dates
from tirada.table.turns import waiting

NOW = dates.noon_of((2026, 12, 30))


@pytest.mark.parametrize(
    "text",
    [
        *("2027-01-15", "15/1", "15-01-2027", "15.1.27", "1/15/2027", "15 de enero", "15 ENE"),
        *("15 de enero de 2027", "January 15th", "15th of Jan.", "16 días", "16d"),
    ],
)
def test_a_date_however_it_is_written(text):
    assert dates.read_date(text, NOW) == (2027, 1, 15)


@pytest.mark.parametrize("text", ["3/4", "31/2", "2020-01-01", "pronto", "0/0/0000", "9 xyz"])
def test_a_date_that_is_in_doubt_or_none_is_refused(text):
    with pytest.raises(Refusal):
        dates.read_date(text, NOW)


def test_tomorrow_and_a_week():
    found = [dates.read_date(each, NOW) for each in ("Mañana", "una semana", "1 de setiembre")]
    assert found == [(2026, 12, 31), (2027, 1, 6), (2027, 9, 1)]


def test_tomorrow_is_asked_about_while_madrid_and_mexico_are_on_different_days():
    with pytest.raises(Refusal, match=r"December 31.*January 1|31 December.*1 January"):
        dates.read_date("mañana", NOW + 14 * dates.DAY // 24)


@pytest.mark.parametrize(
    ("days", "text"),
    [
        *((5, it) for it in ("el lunes", "El próximo lunes", "el lunes que viene", "next Monday")),
        *((5, it) for it in ("lun.", "el lunes 4", "lunes, 4 de enero", "Mon 4/1", "el día 4")),
        *((3, "el sábado"), (7, "miércoles"), (2, "pasado mañana"), (7, "la semana que viene")),
        *((14, "dentro de dos semanas"), (30, "un mes"), (1, "the 31st"), (61, "mar 1")),
    ],
)
def test_a_weekday_or_a_span_in_words(days, text):
    assert dates.read_date(text, NOW) == dates.date_at(NOW + days * dates.DAY)


def test_a_weekday_is_refused_when_it_may_be_today_or_is_not_that_date():
    for text, now in (("miércoles", NOW - 1), ("martes 4 de enero", NOW), ("10", NOW)):
        with pytest.raises(Refusal):
            dates.read_date(text, now)
    table = Table("generic", "Ana", "Bruno")
    table.now = NOW
    assert "4 January" in shown(
        table.say("Ana", "/ausente hasta el lunes: Bruno"), table.member("Ana")
    )


@given(st.integers(0, 5 * 10**12))
def test_the_date_of_a_time_is_the_calendars(time):
    assert dates.date_at(time) == datetime.fromtimestamp(time // 1000, UTC).timetuple()[:3]


def test_a_stand_in_plays_the_character_until_that_day_and_gets_no_secret():
    table = Table("generic", "Ana", "Bruno", "Eva")
    table.now = NOW
    table.say("Ana", "/ficha Fuerza 3")
    table.say("Ana", "/ausente hasta el 15 de enero: Bruno")
    table.say("Marta", "/pedir Ana: 1d6 + Fuerza")

    def owes(name):
        return bool(waiting.owes(table.state, table.member(name)))

    assert (owes("Bruno"), owes("Ana"), owes("Marta")) == (True, False, False)
    assert table.attempt("Eva", "/como Ana: /responder").refusal
    played = table.say("Bruno", "/como Ana: /responder", dice=[2])
    assert [roll.total for roll in played.rolls(played.member)] == [5]
    assert table.say("Bruno", "Hola").changes[0].post.speaker.name == "Bruno"
    for secret in ("/susurro Ana: El oro", "/pedir Ana: secreta 1d6 (el oro)"):
        assert "oro" not in shown(table.say("Marta", secret), table.member("Bruno"))
    assert (owes("Bruno"), owes("Marta")) == (False, True)

    table.now = timekeeping.due_at(table.state)
    assert dates.date_at(table.now) == (2027, 1, 15)
    table.commit(timekeeping.tick(table.state, table.sources))
    assert table.attempt("Bruno", "/como Ana: Hola").refusal
    assert not table.view_of("Bruno").knows(table.character("Ana")) and owes("Ana")


def test_a_prepared_action_comes_back_when_its_scene_ends_and_cannot_play_for_ever():
    table = Table("generic", "Ana")
    table.say("Ana", "/macro Bucle: Otra vez\n/siguiente\n/reservar /m Bucle")
    table.say("Marta", "/pnj Lobo\n/turnos Lobo, Ana")
    table.say("Ana", "/reservar /m Bucle")
    ana = table.member("Ana")
    assert "given back" in shown(table.say("Marta", "/siguiente"), ana)
    table.say("Marta", "/siguiente")
    table.say("Ana", "/reservar Corro")
    assert "given back" in shown(table.say("Marta", "/escena El puente"), ana)


def test_an_attack_whose_target_has_left_comes_back_in_plain_words():
    table = Table("werewolf", "Ana")
    table.say("Marta", "/pnj Lobo\n/pnj Oso\n/combate Ana contra Lobo, Oso")
    table.say("Marta", "/turnos Oso, Ana, Lobo\n/turnos ahora Oso")
    table.say("Ana", '/reservar /attack "Lobo" with "punch"')
    table.say("Marta", "/turnos quitar Lobo\n/siguiente")
    told = blocks_text(prepared.waiting_actions(table.view_of("Ana")), Language.SPANISH)
    assert "No se ha jugado «atacar a Lobo (puñetazo)»" in told
