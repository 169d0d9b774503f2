"""The notebook on a real server and both databases: editing, versions, links, files and erasure."""

import gzip
import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import select

from tests.support.groups import PASSWORD
from tests.support.notebooks import Pages, unzipped, zipped
from tests.support.samples import picture_file
from tests.support.site import Table
from tirada.store.db import schema
from tirada.table.model.records import Member

pytestmark = pytest.mark.parametrize(
    "unhurried_site", ["sqlite", "postgres"], indirect=True, scope="module"
)

LIGHTHOUSE = "Está apagado.\n\n:::gm\nHay un cadáver.\n:::\n\nTiene una puerta."


@pytest.fixture
def table(site):
    return Table(site)


def people(table):
    return [Pages(table, name) for name in ("Marta", "Ana", "Kerr")]


def archive_of(table):
    return table.gm.http.get(f"{table.api}/archive").content


def log_of(table):
    stored = select(schema.entries.c.data).where(schema.entries.c.table_id == table.id)

    async def read():
        return await table.site.services.database.read(lambda it: "".join(it.scalars(stored)))

    return table.site.run(read())


def test_edits_at_once_all_stay_and_so_does_the_gms_passage(table):
    gm, ana, kerr = people(table)
    id = gm.create("El faro", LIGHTHOUSE, audience="everyone")
    base = ana.text(id)
    assert base == "Está apagado.\n\nTiene una puerta."
    edits = [
        (gm, LIGHTHOUSE, LIGHTHOUSE.replace("un cadáver", "dos cadáveres")),
        (ana, base, f"Ana vino.\n\n{base}"),
        (kerr, base, base.replace("una puerta", "una reja")),
    ]
    with ThreadPoolExecutor() as pool:
        saved = list(pool.map(lambda it: it[0].change(id, base=it[1], text=it[2]), edits))

    assert not any(each["clashed"] for each in saved)
    assert (
        gm.text(id)
        == "Ana vino.\n\nEstá apagado.\n\n:::gm\nHay dos cadáveres.\n:::\n\nTiene una reja."
    )
    late = ana.change(id, base=base, text=base.replace("una puerta", "un portón"))
    assert late["clashed"]
    assert late["text"].endswith("Tiene una reja.\nTiene un portón.")
    assert (len(gm.versions(id)), len(ana.versions(id))) == (5, 4)


def test_a_player_reads_only_the_versions_that_were_theirs_to_read(table):
    gm, ana, _ = people(table)
    id = gm.create("Lucía", "Es la asesina.")
    gm.rewrite(id, "la asesina", "médica")
    table.say("Marta", "/compartir Lucía")
    ana.rewrite(id, "médica", "forense")
    assert ana.versions(id) == ["Es forense.", "Es médica."]
    gm.rewrite(id, "forense.", "forense. Miente.")
    gm.rewrite(id, "Miente.", ":::gm Miente. :::")
    assert ana.versions(id) == ["Es forense."]
    assert len(gm.versions(id)) == 5

    diary = ana.create("Diario", "Odio al máster.")
    ana.rewrite(diary, "Odio al máster", "Todo bien")
    borrowed = {"as": table.id_of(Member, "Ana"), "part": "table"}
    table.say("Ana", "Miro mi @Diario")
    for path in ("", "/notebook", f"/notebook/{diary}", "/chronicle"):
        seen = table.gm.http.get(table.path + path, params=borrowed).text
        assert "Todo bien" not in seen
        assert f"/{diary}" not in seen.replace(f'value="{table.path}/notebook/{diary}', "")
    ana.change(diary, audience="gm")
    assert gm.versions(diary) == ["Todo bien."]


def test_a_name_links_only_for_those_who_know_its_page_and_the_page_says_where(table):
    gm, ana, _ = people(table)
    id = gm.create("Doctora Vega", "Cura.", aliases=["Lucía"], audience="some", members=["Ana"])
    ana.create("Notas", "Desconfío de @doctora vega.")
    table.say("Marta", "Llega @lucia, cansada. `@Lucía` a@Lucía")
    table.say("Marta", "/susurro Kerr: @Lucía te vigila")

    def links(name):
        return re.findall(r'class="page-link"[^>]*>([^<]*)', table[name].http.get(table.path).text)

    assert (links("Ana"), links("Kerr")) == (["Read the page", "lucia"], [])
    hers, his = (table[it].http.get(f"{table.path}/notebook/{id}").text for it in ("Ana", "Marta"))
    assert [it in hers for it in ("cansada", "Notas", "vigila")] == [True, True, False]
    assert [it in his for it in ("cansada", "Notas", "vigila")] == [True, False, True]


def links_in(table, name, path=""):
    html = table[name].http.get(table.path + path).text
    return re.findall(r'class="page-link" href="[^"]*/notebook/(\w+)[^>]*>(?!Read)([^<]*)', html)


def test_a_renamed_page_keeps_its_links_even_when_another_takes_its_title(table):
    gm, ana, _ = people(table)
    first = gm.create("Faro", audience="everyone")
    notes = ana.create("Notas", "Ir al @Faro.")
    table.say("Ana", "Subo al @faro")
    gm.change(first, title="Torre")
    table.say("Ana", "Bajo de la @Torre")
    gm.change(first, title="Ruina")

    assert links_in(table, "Kerr") == [(first, "faro"), (first, "Torre")]
    assert links_in(table, "Ana", f"/notebook/{notes}") == [(first, "Faro")]
    page = ana.http.get(f"{table.path}/notebook/{first}").text
    assert all(it in page for it in ("Subo al", "Bajo de la", "Notas"))
    assert b"[[Ruina|Faro]]" in unzipped(ana.export())["Lore/Notas.md"]
    second = gm.create("Faro", audience="everyone")
    table.say("Ana", "Veo otro @Faro")
    assert links_in(table, "Kerr") == [(first, "faro"), (first, "Torre"), (second, "Faro")]


def test_a_title_from_before_a_reveal_links_the_gms_pages_and_cannot_be_guessed(table):
    gm, ana, _ = people(table)
    culprit = gm.create("El asesino")
    gm.change(culprit, title="Jardinero")
    gm.change(culprit, title="Tomás", audience="everyone")
    house = gm.create("La casa", "La cuida el @Jardinero.", audience="everyone")
    guess = ana.create("Sospechas", "@El asesino")
    table.say("Ana", "¿Quién es @El asesino?")

    assert links_in(table, "Ana", f"/notebook/{house}") == [(culprit, "Jardinero")]
    assert links_in(table, "Ana") == links_in(table, "Ana", f"/notebook/{guess}") == []
    assert "asesino" not in ana.http.get(f"{table.path}/notebook/{culprit}").text
    assert list(ana.listed("asesino")) == ["Sospechas"]


def test_a_picture_is_seen_with_the_text_that_shows_it(table):
    gm, ana, _ = people(table)
    shown, secret = (table.upload("Marta", picture_file()) for _ in range(2))
    id = gm.create("Mapa", f"![](img:{shown})\n:::gm\n![](img:{secret})\n:::", audience="everyone")

    statuses = [ana.http.get(f"{table.api}/pictures/{it}").status_code for it in (shown, secret)]
    assert statuses == [200, 404]
    stolen = {"title": "Mío", "text": f"![](img:{secret})"}
    assert ana.http.post(f"{table.api}/pages", json=stolen).status_code == 400
    assert table.attempt(table["Ana"], f"/página Mío: ![](img:{secret})").status_code == 400
    ana.rewrite(id, "![]", "![La costa]")
    gm.remove(id)
    assert gm.http.get(f"{table.api}/pictures/{shown}").status_code == 404


def test_a_marker_stays_secret_when_its_page_is_renamed_or_removed(table):
    gm, ana, _ = people(table)
    id = gm.create("Guarida")
    table.say("Marta", f"/mapa img:{table.upload('Marta', picture_file())}\n/marcador Guarida")

    def seen(name):
        return table.attempt(table[name], "/mapa").json()["reply"]

    guess = ana.create("Guarida", audience="everyone")
    assert seen("Ana") == ""
    ana.change(guess, title="Otra cosa")
    gm.change(id, title="Cubil", audience="author")
    assert ("Cubil" in seen("Marta"), seen("Ana")) == (True, "")
    gm.remove(id)
    assert ("Cubil" in seen("Marta"), seen("Ana")) == (True, "")


def test_a_removed_page_is_in_no_archive_and_the_rest_come_back_from_one(table):
    gm, _, _ = people(table)
    gone, kept = gm.create("Zarzamora", "versión 0"), gm.create("El faro", "borrador")
    for number in range(25):
        gm.rewrite(gone, f"versión {number}", f"versión {number + 1}")
    gm.rewrite(kept, "borrador", LIGHTHOUSE)
    assert list(gm.listed("zarza")) == ["Zarzamora"]
    gm.remove(gone)
    gm.remove(kept, "/versions")

    archive = archive_of(table)
    assert not re.search("Zarzamora|versión|borrador", gzip.decompress(archive).decode())
    copy = gm.http.post("/api/v1/archives", content=archive).json()["id"]
    gm.api = f"/api/v1/tables/{copy}"
    assert (list(gm.listed("cadaver")), gm.versions(kept)) == (["El faro"], [LIGHTHOUSE])


@pytest.mark.parametrize("posts", ["keep", "erase"])
def test_a_deleted_account_takes_its_private_pages_and_with_its_posts_its_versions(table, posts):
    gm, ana, kerr = people(table)
    ana.create("Diario", "intimidad")
    table.say("Ana", "/macro Diario: una intimidad")
    ana.create("Teorías", "conjetura", audience="everyone")
    id = gm.create("El faro", LIGHTHOUSE, audience="everyone")
    ana.rewrite(id, "apagado", "embrujado")
    own = b"".join(unzipped(ana.http.get("/account/data").content).values()).decode()
    assert [it in own for it in ("intimidad", "embrujado", "cadáver")] == [True, True, False]

    form = {"password": PASSWORD, "posts": posts}
    assert ana.http.post("/account/delete", data=form).status_code == 303

    stored, keeps = log_of(table), posts == "keep"
    words = "Diario", "intimidad", "conjetura", "embrujado"
    assert [it in stored for it in words] == [False, False, keeps, keeps]
    assert kerr.text(id).startswith("Está embrujado" if keeps else "Está apagado")
    assert "cadáver" in gm.text(id)


def test_a_notebook_goes_out_as_a_folder_and_comes_back_the_same(site, table):
    gm, ana, _ = people(table)
    picture = table.upload("Marta", picture_file())
    text = f"Ver @el faro y @¿Quién? `@El faro`\n\n![Costa](img:{picture})"
    gm.create("El faro", LIGHTHOUSE, kind="place", audience="everyone", locked=True)
    gm.create("¿Quién?", text, aliases=["X: él"], audience="some", members=["Kerr"])

    files = unzipped(gm.export())
    assert set(files) == {"Places/El faro.md", "Lore/¿Quién.md", f"Attachments/{picture}.webp"}
    assert "> [!gm]\n> Hay un cadáver.\n" in files["Places/El faro.md"].decode()
    linking = files["Lore/¿Quién.md"].decode()
    assert "[[El faro|el faro]] y [[¿Quién|¿Quién?]] `@El faro`" in linking
    assert [b"cad" in it for it in unzipped(ana.export()).values()] == [False]

    other = Pages(Table(site), "Marta")
    assert other.bring_in(gm.export()) == {"added": 2, "updated": 0, "left_out": {}}

    def whole(pages):
        return [
            each | {"id": re.sub(r"img:\w+", "", pages.text(each["id"]))}
            for each in pages.listed().values()
        ]

    assert whole(other) == whole(gm)
    assert other.bring_in(gm.export())["added"] == 0


def test_an_obsidian_vault_comes_in_with_its_secrets_kept(table):
    gm, ana, _ = people(table)
    note = (
        "---\r\naliases:\r\n  - Lucía\r\ntags: [asesina]\r\n---\r\n"
        "Vive en [[Faro|su casa]]. %%finge\r\n> [!gm]\r\n\r\nmiente%%\r\n\r\n"
        "> [!secret]- Ojo\r\n> veneno %%y%% más\r\narsénico\r\n\r\n"
        "![[foto.png|300]] ![](https://example.com/a.png) ![[rota.png]] [el faro](../Faro.md)"
    )
    files = {
        "Campaña/PNJs/Vega.md": note.encode("utf-8-sig"),
        "Campaña/Faro.md": "Aquí vive [[Vega|Lucía]], años atrás.".encode("cp1252"),
        "Campaña/Viejo/Faro.md": "otro",
        "Campaña/Largo.md": "x" * 200_001,
        "Campaña/img/foto.png": picture_file(),
        "Campaña/img/rota.png": b"no",
        "Campaña/.obsidian/app.json": "{}",
    }
    outcome = gm.bring_in(zipped(files))

    assert set(outcome["left_out"]) == {"Campaña/Largo.md", "Campaña/img/rota.png"}
    listed = gm.listed()
    assert (list(listed), ana.listed()) == (["Faro", "Faro (Viejo)", "Vega"], {})
    vega, faro = listed["Vega"], listed["Faro"]["id"]
    assert (vega["kind"], gm.text(faro)) == ("person", "Aquí vive @Lucía, años atrás.")
    gm.change(vega["id"], audience="everyone")
    assert re.sub(r"img:\w+", "img", ana.text(vega["id"])) == (
        "Vive en su casa (@Faro).\n\n![](img) [](https://example.com/a.png)  el faro (@Faro)"
    )
    assert all(
        it in gm.text(vega["id"]) for it in ("asesina", "finge", "Ojo", "veneno", "arsénico")
    )
    assert gm.bring_in(zipped({"Faro.md": "Se cayó."}), update=True)["updated"] == 1
    assert len(gm.versions(faro)) == 2
    before = table.state
    for data in (b"", zipped(files)[:-30], zipped({"a.pdf": "x"})):
        assert gm.http.post(f"{table.api}/notebook", content=data).status_code == 400
    assert table.state is before


def test_a_page_at_the_limit_is_saved_and_one_past_it_is_refused(table):
    gm, _, _ = people(table)
    id = gm.create("Larga", "ñ" * 200_000)
    answer = gm.http.patch(
        f"{table.api}/pages/{id}", json={"base": gm.text(id), "text": "ñ" * 200_001}
    )
    assert "200000" in answer.json()["error"]["message"]
    assert gm.http.get(f"{table.path}/notebook/{id}").text.count("ñ") >= 200_000


@pytest.mark.parametrize("format", ["html", "md"])
def test_the_whole_games_chronicle_ends_with_the_pages_that_its_viewer_reads(table, format):
    gm, _, _ = people(table)
    gm.create("El faro", f"{LIGHTHOUSE} <script>", audience="everyone")
    gm.create("La guarida", "Bajo tierra.")
    table.say("Marta", "Veis @El faro")

    def found(**query):
        text = table.gm.http.get(f"{table.path}/chronicle", params={"format": format, **query}).text
        return [it in text for it in ("una puerta", "cadáver", "guarida", "<script>")]

    assert found(part="table") == [True, True, True, False]
    assert found(part="table", **{"as": "everyone"}) == [True, False, False, False]
    assert found(part="episode:1") == [False] * 4


def test_a_page_of_several_lines_is_started_from_the_table(table):
    gm, ana, _ = people(table)
    table.say("Marta", f"/página El faro: {LIGHTHOUSE}")
    table.say("Marta", "/compartir El faro")
    id = gm.listed()["El faro"]["id"]
    assert gm.text(id) == LIGHTHOUSE
    assert ana.text(id) == "Está apagado.\n\nTiene una puerta."
