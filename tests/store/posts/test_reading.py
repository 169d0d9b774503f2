"""History, unread counts, catching up and search: right, and blind to what others keep secret."""

import random
import re

from tests.support.groups import prose
from tirada.language import Language
from tirada.render.text import blocks_text
from tirada.store.posts import catch_up, history, search
from tirada.store.posts.history import MANY_UNREAD, PAGE_SIZE
from tirada.table.secrecy.gate import post_for

WHISPER = "/susurro Ana: secreto"


def visible(table, name):
    scope = table.scope(name)
    posts = (post_for(scope.state, scope.reader, post) for post in table.model.posts.values())
    return [post for post in posts if post and post.scene == table.scene]


def position(table, name, post):
    return table.read(history.find, table.scope(name), post.id).position


def found(table, name, words, before=None, language=Language.SPANISH):
    while table.write(search.index_some, table.id):
        pass
    return table.read(search.search, table.scope(name), language, words, before)


def test_pages_are_full_and_add_up_to_what_the_reader_sees(table):
    for number in range(60):
        table.play("Marta", f"uno {number}", *[WHISPER] * (number % 4), f"dos {number}")
    scope, everything = table.scope("Kerr"), visible(table, "Kerr")

    pages = [table.read(history.page_before, scope, table.scene, None)]
    while pages[0].earlier:
        start = position(table, "Kerr", pages[0].posts[0])
        pages.insert(0, table.read(history.page_before, scope, table.scene, start))

    assert [post for page in pages for post in page.posts] == everything
    assert [len(page.posts) for page in pages[1:]] == [PAGE_SIZE, PAGE_SIZE]
    start = position(table, "Kerr", everything[0])
    onwards = table.read(history.page_after, scope, table.scene, start)
    assert (list(onwards.posts), onwards.later) == (everything[1 : PAGE_SIZE + 1], True)


def test_nothing_that_a_reader_gets_moves_when_others_keep_secrets(table):
    first = table.play("Marta", "a la vista")

    def all_that_kerr_gets():
        scope = table.scope("Kerr")
        return (
            table.read(history.page_after, scope, table.scene, position(table, "Kerr", first)),
            table.read(history.page_from_unread, scope, table.scene),
            table.read(history.unread_counts, scope),
            table.read(catch_up.cursor_now, scope),
            table.read(catch_up.changes_since, scope, catch_up.START),
            found(table, "Kerr", "secreto"),
        )

    before = all_that_kerr_gets()
    whisper = table.play("Marta", *[WHISPER] * (catch_up.MOST_CHANGES + 1))
    table.play("Marta", f"/editar #{whisper.id} otro secreto")
    table.play("Ana", "/secreta 1d6 (secreto)")
    table.play("Marta", "/paralela Sótano: oculta Ana", "un secreto")

    assert all_that_kerr_gets() == before
    assert table.read(history.find, table.scope("Kerr"), whisper.id) is None


def test_posts_newer_than_the_readers_state_are_left_for_later(table):
    scope = table.scope("Kerr")
    table.play("Marta", "después")

    assert prose(table.read(history.page_before, scope, table.scene, None).posts) == []


def test_a_revealed_roll_moves_to_the_end_and_an_edit_stays_in_place(table):
    edited = table.play("Ana", "borrador")
    roll = table.play("Ana", "/secreta 1d6")
    last = table.play("Kerr", "hola")
    cursor = table.read(catch_up.cursor_now, table.scope("Kerr"))
    table.play("Ana", "/revelar", f"/editar #{edited.id} en limpio")

    page = table.read(history.page_before, table.scope("Kerr"), table.scene, None)
    changes = table.read(catch_up.changes_since, table.scope("Kerr"), cursor)

    assert [post.id for post in page.posts[-3:]] == [edited.id, last.id, roll.id]
    assert [(it.post.id, it.fresh) for it in changes.seen] == [(roll.id, True), (edited.id, False)]


def test_catching_up_in_steps_gives_every_post_once_and_never_removed_text(table):
    regret = table.play("Ana", "me arrepiento")
    table.play("Marta", *[f"línea {n}\n/tiro 1d6\n/tiro 1d8" for n in range(100)])
    table.play("Marta", f"/borrar #{regret.id}")

    steps = [table.read(catch_up.changes_since, table.scope("Kerr"), catch_up.START)]
    while steps[-1].more:
        steps.append(table.read(catch_up.changes_since, table.scope("Kerr"), steps[-1].cursor))

    assert len(steps) == 2
    assert [it.post for step in steps for it in step.seen if it.fresh] == visible(table, "Kerr")
    assert "arrepiento" not in repr(steps)
    assert steps[-1].cursor == table.read(catch_up.cursor_now, table.scope("Kerr"))
    assert table.read(catch_up.changes_since, table.scope("Kerr"), "unknown") is None


def test_an_old_view_and_its_changes_make_the_same_view_as_a_fresh_read(table):
    chance, views, cursors = random.Random(1), {}, {}
    lines = ["hola", "/susurro Ana: psst", "/secreta 1d6", "/oculta 1d6", "/tiro 1d6", "/revelar"]
    lines += ["/deshacer", "/editar #{} otra cosa", "/borrar #{}"]
    for _ in range(300):
        name = chance.choice(["Marta", "Marta", "Ana", "Kerr"])
        line = chance.choice(lines).format(chance.choice(list(table.model.posts)[-8:]))
        table.model.play(table.model.member(name), line)  # many are refused, which is fine
        if chance.random() < 0.2:
            table.store()
            scope, view = table.scope(name), views.setdefault(name, {})
            changes = table.read(catch_up.changes_since, scope, cursors.get(name, catch_up.START))
            cursors[name] = changes.cursor
            for seen in changes.seen:
                if seen.fresh:
                    view.pop(seen.post.id, None)
                view[seen.post.id] = seen.post
            page = table.read(history.page_before, scope, table.scene, None)
            assert list(view.values()) == visible(table, name)
            assert list(page.posts) == visible(table, name)[-PAGE_SIZE:]

    posts = table.model.posts.values()
    assert all(any(getattr(it, flag) for it in posts) for flag in ("struck", "revealed", "removed"))


def test_unread_counts_others_posts_after_a_mark_that_only_moves_forwards(table):
    posts = [table.play("Marta", f"línea {number}") for number in range(10)]
    table.play("Kerr", "lo mío no cuenta")
    scope = table.scope("Kerr")
    assert table.read(history.unread_counts, scope)[table.scene] == 10

    for post in (posts[6], posts[2]):
        table.write(history.mark_read, table.read(history.marks_for, [(scope, {post.id})]))

    assert table.read(history.unread_counts, scope)[table.scene] == 3
    assert table.read(history.page_from_unread, scope, table.scene).first_unread == posts[7].id


def test_a_long_absence_opens_at_the_first_unread_post(table):
    table.play("Marta", *[f"línea {number}" for number in range(MANY_UNREAD + 20)])
    scope = table.scope("Kerr")

    page = table.read(history.page_from_unread, scope, table.scene)

    assert (prose(page.posts)[0], page.later) == ("línea 0", True)
    assert table.read(history.unread_counts, scope)[table.scene] == MANY_UNREAD


def test_search_ignores_accents_and_case_and_wants_every_word(table, other_table):
    table.play("Marta", "La CANCIÓN del río", "otra cancion", "Ñandú, кошка")
    roll = table.play("Ana", "/tiro 1d6 (Percepción)")
    other_table.play("Marta", "canción ajena")

    assert prose(found(other_table, "Kerr", "cancion").posts) == ["canción ajena"]
    assert prose(found(table, "Kerr", "cancion").posts) == ["otra cancion", "La CANCIÓN del río"]
    assert prose(found(table, "Kerr", "RIO canc").posts) == ["La CANCIÓN del río"]
    assert prose(found(table, "Kerr", "nandu КОШКА").posts) == ["Ñandú, кошка"]
    assert [post.id for post in found(table, "Kerr", "percepcion").posts] == [roll.id]


def test_search_finds_what_a_card_shows_its_reader_and_nothing_else(garou_table):
    table = garou_table
    own = table.play("Ana", "/tiro Percepción + Alerta")
    veiled = table.play("Marta", "/pnj Fomor: Sigilo 3", "/como Fomor: /tiro Destreza + Sigilo")
    table.play("Ana", "/oculta Astucia")

    def ids(*search, **options):
        return [post.id for post in found(table, *search, **options).posts]

    assert ids("Kerr", "alerta") == ids("Kerr", "alertness", language=Language.ENGLISH) == [own.id]
    assert ids("Kerr", "alertness") == ids("Kerr", "sigilo") == ids("Ana", "astucia") == []
    assert ids("Marta", "sigilo") == [veiled.id]
    for name in ("Marta", "Kerr"):
        shown = blocks_text(table.scope(name).show(veiled).card.layout(), Language.SPANISH)
        assert all(veiled.id in ids(name, word) for word in re.findall(r"\w+", shown))


def test_search_treats_query_syntax_as_text(table):
    table.play("Marta", "this or that")

    for typed in ('"this" OR*', "this:* & (or) | !'", "this\\ \x00 -or"):
        assert prose(found(table, "Kerr", typed).posts) == ["this or that"]
    assert found(table, "Kerr", "*'\"").posts == ()


def test_search_follows_edits_removals_and_blind_rolls(table):
    edited, removed = table.play("Ana", "gato"), table.play("Ana", "gato negro")
    table.play("Ana", "/oculta 1d6 (gato)")
    assert len(found(table, "Marta", "gato").posts) == 3
    table.play("Ana", f"/editar #{edited.id} perro")
    table.play("Marta", f"/borrar #{removed.id}")

    assert found(table, "Kerr", "gato").posts == ()
    assert prose(found(table, "Kerr", "perro").posts) == ["perro"]


def test_search_pages_back(table):
    table.play("Marta", *[f"eco {number}" for number in range(PAGE_SIZE + 2)])

    first = found(table, "Kerr", "eco")
    rest = found(table, "Kerr", "eco", position(table, "Kerr", first.posts[-1]))

    assert (first.earlier, prose(rest.posts), rest.earlier) == (True, ["eco 1", "eco 0"], False)
