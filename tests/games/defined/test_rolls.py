"""The rolls of the bundled files and of the manual's game, and their odds against brute force."""

import pytest

import tirada
from tests.support.enumeration import chances, every_roll
from tests.support.tabletop import Table, check_transcript, shown
from tirada import library
from tirada.games.defined import BUNDLED, DefinedGame, editing
from tirada.language import Refusal
from tirada.table.drafting.draft import Draft
from tirada.table.rolls.reading.roll_text import read_attempt


@pytest.mark.parametrize(
    ("game", "text", "faces", "total", "band"),
    [
        ("d20", "+5 dif 15", [10], 15, "success"),
        ("d20", "1d20+5 dc 15", [9], 14, "failure"),
        ("d20", "+5 dif 15 ventaja", [3, 12], 17, "success"),
        ("d20", "+5 dif 15 desventaja", [3, 12], 8, "failure"),
        ("d20", "+5 dif 15 adv dis", [12], 17, "success"),
        ("d20", "+0 dif 30 ataque", [20], 20, "critical"),
        ("d20", "+9 dif 5 ataque", [1], 10, "fumble"),
        ("d20", "+0 dif 30", [20], 20, "failure"),
        ("d20", "1d20+1d4+3 ventaja", [5, 9, 2], 14, None),
        ("d20", "2d6+3", [1, 2], 6, None),
        ("percentile", "60", [10, 1], 1, "critical"),
        ("percentile", "60", [1, 2], 12, "extreme"),
        ("percentile", "60", [3, 10], 30, "hard"),
        ("percentile", "60", [6, 10], 60, "regular"),
        ("percentile", "60", [9, 6], 96, "failure"),
        ("percentile", "40", [9, 6], 96, "fumble"),
        ("percentile", "60", [10, 10], 100, "fumble"),
        ("percentile", "60%", [3, 10], 30, "hard"),
        ("percentile", "1d100<=60", [3, 10], 30, "hard"),
        ("percentile", "d% vs 60", [7, 10], 70, "failure"),
        ("percentile", "1d100 dif 60 bonus 1", [7, 2, 10], 20, "hard"),
        ("percentile", "1d100", [70], 70, None),
        ("percentile", "1d100+5", [70], 75, None),
        ("percentile", "d%", [70], 70, None),
        ("percentile", "60 bonus 1", [10, 7, 10], 70, "failure"),
        ("percentile", "60 bonus 1", [10, 7, 5], 5, "extreme"),
        ("percentile", "60 penalty 2", [10, 4, 2, 5], 45, "regular"),
        ("fate", "+2 dif 3", [1, 1, 1, 1], 6, "style"),
        ("fate", "+2 dif 3", [1, 1, 0, 0], 4, "success"),
        ("fate", "+2 dif 3", [1, 1, -1, 0], 3, "tie"),
        ("fate", "4dF+2 dif 3", [0, 0, 0, 0], 2, "failure"),
        ("pbta", "+1", [4, 5], 10, "strong"),
        ("pbta", "-1", [4, 4], 7, "weak"),
        ("pbta", "2d6+1", [1, 4], 6, "miss"),
        ("blades", "3", [6, 2, 6], 6, "critical"),
        ("blades", "2", [6, 2], 6, "full"),
        ("blades", "3d6", [4, 2, 1], 4, "partial"),
        ("blades", "0", [6, 3], 3, "bad"),
        ("blades", "0", [6, 6], 6, "full"),
        ("werewolf5", "6 rabia 2 dif 3", [10, 1, 1, 2, 10, 3], 4, "critical"),
        ("werewolf5", "6 rabia 2 dif 3", [6, 7, 8, 2, 1, 3], 3, "success"),
        ("werewolf5", "6 rabia 2 dif 3", [6, 7, 8, 9, 1, 2], 4, "brutal"),
        ("werewolf5", "3 dif 3", [6, 1, 1], 1, "failure"),
        ("werewolf5", "3 dif 3", [5, 1, 1], 0, "total_failure"),
    ],
)
def test_a_bundled_roll(game, text, faces, total, band):
    rolled = tirada.roll(text, game, faces)
    assert (rolled.total, rolled.band, list(rolled.dice)) == (total, band, faces)


@pytest.mark.parametrize("game", BUNDLED)
def test_a_bundled_file_is_short(game):
    assert len(DefinedGame.bundled(game).text.splitlines()) < 150


@pytest.mark.parametrize(
    ("game", "text"),
    [
        ("d20", "+3 dif 12 ataque ventaja"),
        ("percentile", "45 penalty 1"),
        ("percentile", "70 bonus 1"),
        ("fate", "+1 dif 2"),
        ("pbta", "+1"),
        ("blades", "0"),
        ("blades", "3"),
        ("werewolf5", "3 rabia 2 dif 2"),
        (None, "4"),
        (None, "2 equipo 1 dif 2"),
        (None, "duelo +1"),
    ],
)
def test_odds_are_those_of_every_roll(game, text, cinders, tmp_path):
    if game is None:
        (game := tmp_path / "cinders.toml").write_text(cinders, "utf-8")
    table = Table("generic")
    state = type(table.state)(library.game_or_file(str(game)), table.state.records)
    view = table.view_of("Marta")
    draft = Draft(state, view.member, view.scene, table.sources)
    attempt = read_attempt(draft, text)

    def roll(dice):
        draft.dice = dice
        return state.game.rolls.throw(draft, None, attempt).roll

    rolls, odds = list(every_roll(roll, most_dice=5)), tirada.odds(text, str(game))
    unrolled = 1 - sum(chance for _, chance in rolls)  # long explosions
    assert unrolled < 0.003
    for found, key in ((odds.bands, lambda it: it.band.key), (odds.totals, lambda it: it.total)):
        counted = chances(rolls, key)
        assert all(0 <= found[it] - counted.get(it, 0) <= unrolled for it in {*found, *counted})


def play_by(table, text):
    view = table.view_of("Marta")
    draft = Draft(table.state, view.member, view.scene, table.sources)
    table.commit(editing.save(draft, text, draft.state.game.at(draft).definition.version))


def test_the_manuals_game_is_pushed_once_and_a_new_file_leaves_old_rolls_alone(cinders):
    table = Table("generic", "Ana")
    play_by(table, cinders)
    rolled = table.say("Ana", "/tiro Vigor equipo 2", dice=[3, 3, 1, 4])
    assert "Echoes 1" in shown(rolled, rolled.member).replace(":", "")
    [pushed] = table.say("Ana", "/repetir forzar", dice=[6, 2, 6]).rolls(rolled.member)
    assert (pushed.total, pushed.band.key, table.sheet("Ana")["tracks"]["soot"]) == (
        2,
        "success",
        1,
    )
    assert table.attempt("Ana", "/repetir forzar", dice=[6]).refusal

    table.say("Ana", "/tiro Ingenio", dice=[2, 5, 1])
    [chosen] = table.say("Ana", "/repetir lucky 5", dice=[6]).rolls(rolled.member)
    assert (chosen.total, table.sheet("Ana")["tracks"]["luck"]) == (1, 2)

    table.say("Ana", "/tiro Ingenio", dice=[2, 5, 1])
    posts = dict(table.posts)
    play_by(table, cinders.replace("count(all = 6)", "count(all >= 5)"))
    assert posts.items() <= table.posts.items()
    assert table.attempt("Ana", "/repetir forzar", dice=[6, 6]).refusal


def test_a_track_that_a_power_costs_cannot_be_taken_out(cinders):
    table = Table("generic", "Ana")
    play_by(table, cinders)
    table.say("Marta", "/poder Ana: Chispa, coste 1 Suerte, efecto +1 dados")
    with pytest.raises(tirada.Refusal, match="Chispa"):
        play_by(table, cinders.replace("luck =", "fate =").replace("luck = -1", "fate = -1"))


def test_a_sheet_rolls_takes_conditions_and_sets_an_order():
    check_transcript("""
@game d20
@gm Marta
@player Ana
<Ana> /ficha Destreza 16, Sigilo 1, Nivel 5
#> Ana: proficiency 3, armour_class 13, hit_points 10
<Marta> /pedir Ana: Sigilo dif 15
@dice 9
<Ana> /responder
#> rolls: 15 success vs 15
<Marta> /estado Ana: Mareada, efecto -1 dados
@dice 18 4
<Ana> /tiro Destreza dif 10
#> rolls: 7 failure (2d)
#> says: Mareada
<Marta> /daño Ana: 4
#> Ana: hit_points 6
<Marta> /pnj Ogro: Fuerza 19
@dice 10
<Marta> /como Ogro: /tiro Fuerza dif 12
#> rolls: 14 success
#> Ana does not see: Strength
@dice 10 12
<Marta> /iniciativa Ana, Ogro
#> turn: Ana
""")


def test_a_generic_sheet_is_free_form():
    check_transcript("""
@game generic
@gm Marta
@player Ana
<Ana> /ficha Fuerza 3, Oficio: herrera
#> Ana: Fuerza 3
@dice 9
<Ana> /tiro 1d20 + Fuerza dif 12
#> rolls: 12 success
""")


@pytest.mark.parametrize(
    ("key", "reason"), [("wits", "defined.no_such_field"), ("gear", "defined.option_gone")]
)
def test_an_asked_roll_does_not_use_what_the_file_has_lost(cinders, key, reason):
    table = Table("generic", "Ana")
    play_by(table, cinders)
    table.say("Ana", "/ficha Ingenio 4")
    table.say("Marta", "/pedir Ana: Ingenio equipo 2")
    play_by(table, cinders.replace(key, "other"))
    assert table.attempt("Ana", "/tiro").refusal.phrase.key == reason
    play_by(table, cinders)
    played = table.say("Ana", "/tiro", dice=[6] * 6)
    assert [each.total for each in played.rolls(played.member)] == [6]


def test_the_track_that_a_power_heals_stays_though_the_power_does_not_name_it(cinders):
    table, harmless = Table("generic", "Ana"), cinders.replace(", takes_damage = true", "")
    play_by(table, cinders)
    table.say("Ana", "/poder Ana: Venda, efecto cura 2")
    with pytest.raises(Refusal) as refused:
        play_by(table, harmless)
    assert refused.value.phrase.args == {"key": "health", "power": "Venda"}
