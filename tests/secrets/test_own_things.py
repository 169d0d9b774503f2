"""What a member keeps to themselves reaches no GM, in an archive or in a borrowed view."""

import gzip
import json
import random

import pytest

from tests.support.notebooks import Pages, unzipped
from tests.support.samples import picture_file
from tests.support.site import Table
from tirada.table.model.pages import Page
from tirada.table.model.records import Member


@pytest.fixture
def table(site):
    return Table(site)


def download(table, name="Marta"):
    return table[name].http.get(f"{table.api}/archive").content


def restored(table, archive):
    """The GM's notebook at the copy."""
    answer = table.gm.http.post("/api/v1/archives", content=archive)
    assert answer.is_success, answer.text
    copy = Pages(table, "Marta")
    copy.api = f"/api/v1/tables/{answer.json()['id']}"
    return copy


def whole(pages):
    return {title: (it, pages.text(it["id"])) for title, it in pages.listed().items()}


@pytest.mark.parametrize("name", ["Ana", "Luz"])
def test_nothing_that_another_member_keeps_changes_the_archive(table, name):
    table.seat("Luz", "gm")
    Pages(table, "Marta").create("Mío", "Del máster.", audience="author")
    [post] = table.say("Marta", "Llueve.")
    table.say("Marta", "/turnos Kerr, Ana")
    before, hers = download(table), Pages(table, name)

    picture, _ = (table.upload(name, picture_file()) for _ in range(2))
    id = hers.create("Diario", f"Odio esto. ![](img:{picture})", audience="author")
    hers.rewrite(id, "esto", "la lluvia")
    hers.change(id, title="Confesiones", aliases=["Zarza"])
    gone = hers.create("Borrador", audience="author")
    for line in (f"/recortar #{post['id']} Zarza", f"/recortar #{post['id']} Borrador"):
        table.say(name, line)
    hers.remove(gone)
    for line in ("/macro Vieja: 1d4", "/macro quitar Vieja", "/macro Traición: Lo apuñalo."):
        table.say(name, line)
    table.say("Ana", "/reservar Dudo.")
    table.say("Ana", "/reservar Huyo.")

    assert gzip.decompress(download(table)) == gzip.decompress(before)
    assert list(restored(table, before).listed()) == ["Mío"]
    own = unzipped(table[name].http.get("/account/data").content)
    kept = json.loads(own[f"tables/{table.id}/table.json"])
    assert kept["macros"] == {"Traición": "Lo apuñalo."}
    assert kept["prepared"] == ["Huyo."] * (name == "Ana")
    for files in (own, unzipped(hers.export())):
        assert any(b"Odio la lluvia" in each for each in files.values())
        assert any(picture in path for path in files)


def test_a_shared_page_is_archived_from_when_it_was_shared(table):
    gm, ana, kerr = (Pages(table, name) for name in ("Marta", "Ana", "Kerr"))
    [post] = table.say("Marta", "Llueve.")
    old, new = (table.upload("Ana", picture_file()) for _ in range(2))
    id = ana.create("Rencores", f"Odio ![](img:{old})")
    ana.change(id, title="Notas", base=ana.text(id), text=f"Bien ![](img:{new})")
    table.say("Ana", f"/recortar #{post['id']} Notas")
    ana.change(id, audience="everyone")
    taken_back = ana.create("Teorías", "conjetura", audience="everyone")
    kerr.rewrite(taken_back, "conjetura", "certeza")
    ana.change(taken_back, audience="author")

    text = gzip.decompress(archive := download(table)).decode()
    assert [it for it in ("Rencores", "Odio", old, "conjetura", "certeza") if it in text] == []
    copy = restored(table, archive)
    assert whole(copy) == whole(gm) and copy.versions(id) == gm.versions(id)
    assert copy.http.get(f"{copy.api}/pictures/{new}").is_success
    assert "Llueve" in copy.http.get(f"/t/{copy.api.rpartition('/')[2]}/notebook/{id}").text
    own = unzipped(ana.http.get("/account/data").content)
    assert any(b"certeza" in each for each in own.values())


def test_whatever_happens_to_pages_an_archive_restores_what_its_gm_saw_and_no_more(table):
    gm, ana = Pages(table, "Marta"), Pages(table, "Ana")
    chance, ids, written, seen = random.Random(3), [], set(), ""
    for step in range(100):
        word = f"w{step}w"
        written.add(word)
        changes = {"title": word, "text": word, "audience": chance.choice(["author", "gm"])}
        edit = dict(chance.sample(sorted(changes.items()), chance.randint(1, 3)))
        if len(ids) < 3:
            ids.append(ana.create(word, word))
        elif step % 11 == 0:
            ana.remove(ids.pop(chance.randrange(3)))
        elif step % 7 == 0:
            ana.remove(chance.choice(ids), "/versions")
        else:
            id = chance.choice(ids)
            ana.change(id, **edit, **({"base": ana.text(id)} if "text" in edit else {}))
        seen += repr(whole(gm))
        if step % 20 == 19:
            text = gzip.decompress(archive := download(table)).decode()
            assert [it for it in written if it in text and it not in seen] == []
            assert whole(copy := restored(table, archive)) == whole(gm)
            assert gzip.decompress(copy.http.get(f"{copy.api}/archive").content).decode() == text


def test_a_page_that_turns_private_during_a_download_stops_there(site, table):
    ana = Pages(table, "Ana")
    id = ana.create("Notas", "abierto", audience="everyone")
    session = site.run(site.services.tables.session_at(table.gm.login, table.id))
    chunks = site.services.archives.export(session)

    async def rest(most=None):
        return await anext(chunks) if most else b"".join([each async for each in chunks])

    start = site.run(rest(1))
    ana.change(id, audience="author", base="abierto", text="cerrado")
    ana.remove(id, "/versions")
    archive = start + site.run(rest())
    assert b"cerrado" not in gzip.decompress(archive)
    assert restored(table, archive).listed() == {}
    assert id in table.state.all(Page)


def test_a_borrowed_view_has_no_macro_or_prepared_action(table):
    table.say("Marta", "/turnos Kerr, Ana\n/macro mesa Todos: 1d6")
    table.say("Ana", "/macro Zarzamora: 1d6")
    table.say("Ana", "/reservar Arándano")

    def found(person, **query):
        socket = table.connect(person, **query)
        seen = person.http.get(table.path, params=query).text + repr(socket.greeting())
        seen += (panel := repr(socket.ask({"type": "watch", "panel": "macros"})))
        assert "New macro" in panel
        return [it in seen for it in ("/m &#34;Todos", "Zarzamora", "Arándano")]

    assert found(table["Ana"]) == [True, True, True]
    assert found(table.gm, **{"as": table.id_of(Member, "Ana")}) == [True, False, False]
