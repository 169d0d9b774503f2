"""The chronicle as an EPUB, judged by the real epubcheck."""

import re
import shutil
import subprocess
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import pytest
from PIL import Image

from tests.support import old_logs
from tests.support.samples import picture_file
from tests.support.site import Table, running_site
from tirada.server.notebook import writing
from tirada.table.model.pages import Readers
from tirada.table.notebook.editing import Edit

AWKWARD = """# Título & <b>\uffff
[a](otra.html) [b](#nada) [c](http://) [d](https://a_b.example/x) [e](http://example.com/%zz#a#b)
[f](https://example.com/ñ?a=1&b=2 "g") <ana@example.com> [h](ftp://example.com)
[i](chapter-9-1.xhtml)

3. uno
> ~~dos~~ `tres`

```a"b
<cuatro>
```"""


@pytest.fixture(scope="module")
def download(tmp_path_factory):
    with running_site(tmp_path_factory.mktemp("book")) as site:
        table = Table(site, "werewolf")
        face, plan = (table.upload("Marta", picture_file(size=(n, 300))) for n in (200, 500))
        table.say("Marta", f"/historia El año <del> ñu\n/escena El faro\n/retrato Ana: img:{face}")
        table.say("Marta", f"/imagen img:{plan} El plano\n/pnj Farero\n/pnj Sombra: oculto")
        table.say("Marta", "/como Farero: Subid\n/como Sombra: Os espero")
        table.say("Ana", "Salto [[1d1+6]] metros hacia el @Faro.")
        table.say("Ana", "/ficha Fuerza 3\n/tiro Fuerza\n/me se agarra a la baranda")
        table.say("Kerr", AWKWARD)
        table.say("Marta", f"/mapa img:{plan}")
        table.say("Marta", f"/escena La cala\nAmanece.\n/mapa img:{face} oculto")
        gm = site.run(site.services.tables.session_at(table.gm.login, table.id))
        text = f"![Plano](img:{plan})\n\n|a|b|\n|-|-|\n|1|@Culpable|\n\n:::gm\nUn pasadizo\n:::"
        for edit in (
            Edit("Faro", f"{text}\n{AWKWARD}", readers=Readers(everyone=True)),
            Edit("Culpable", "El mayordomo"),
        ):
            site.run(writing.create(gm, edit, None))
        waves = [old_logs.discord_message(n + 1, "Eva", "Olas " * 5_000) for n in range(30)]
        for log in (old_logs.discord(waves), old_logs.FOUNDRY):
            table.gm.http.post(f"{table.path}/logs?everyone=0", content=log)

        def download(viewer, format="epub"):
            query = {"part": "table", "format": format}
            return (
                table[viewer].http.get(f"{table.path}/chronicle", params=query).raise_for_status()
            )

        yield download


def files_of(response):
    with ZipFile(BytesIO(response.content)) as book:
        return {name.removeprefix("book/"): book.read(name) for name in book.namelist()}


def test_it_passes_epubcheck(download, tmp_path):
    if (checker := shutil.which("epubcheck")) is None:
        pytest.skip("epubcheck is not installed")
    (book := tmp_path / "book.epub").write_bytes(download("Marta").content)
    with Path(checker).open("rb") as program:  # Debian's is the JAR itself
        command = ["java", "-jar", checker] if program.read(2) == b"PK" else [checker]
    verdict = subprocess.run([*command, "--failonwarnings", book], capture_output=True, text=True)
    assert verdict.returncode == 0, verdict.stderr


def test_it_has_a_cover_a_cast_chapters_and_the_notebook(download):
    files = files_of(download("Kerr"))
    assert Image.open(BytesIO(files["cover.jpg"])).size == (1200, 1800)
    assert re.findall('">(.*?)</a>', files["contents.xhtml"].decode()) == [
        *("Cast", "Imported log", "Imported log · 2021-03-14", "el-faro · 2021-03-14"),
        *("El año &lt;del&gt; ñu", "El faro", "La cala", "Notebook"),
    ]
    assert re.findall(b"<b>(.*?)</b>", files["cast.xhtml"]) == [b"Ana", b"Kerr", b"Farero"]
    assert b'<a class="page-link" href="page-1.xhtml">Faro</a>' in files["chapter-3-1.xhtml"]
    assert b"<img" in files["page-1.xhtml"]
    assert b"".join(files.values()).count(b"Olas") == 30 * 5_000
    assert "chapter-2-2.xhtml" in files


@pytest.mark.parametrize("secret", [b"Sombra", b"Es una trampa", b"pasadizo", b"mayordomo"])
def test_it_keeps_the_secrets(download, secret):
    books = (b"".join(files_of(download(viewer)).values()) for viewer in ("Marta", "Kerr"))
    assert [secret in book for book in books] == [True, False]


def test_a_roll_within_a_post_shows_its_result_in_the_sentence(download):
    sentence = "Salto [1d1+6: <strong>7</strong>] metros"
    assert sentence in download("Kerr", "html").text
    assert sentence.encode() in files_of(download("Kerr"))["chapter-3-1.xhtml"]
    assert r"Salto \[1d1+6: **7**\] metros" in download("Kerr", "md").text


def test_a_scene_opens_with_its_map_for_those_who_see_it(download):
    for viewer, shown in (("Marta", [True, True]), ("Kerr", [True, False])):
        files = files_of(download(viewer))
        assert [b"map</p>" in files[f"chapter-{n}-1.xhtml"] for n in (3, 4)] == shown
        assert download(viewer, "html").text.count("map</figcaption>") == sum(shown)


def test_a_rolls_parts_stay_apart_and_the_tables_notices_have_no_speaker(download):
    chapter = files_of(download("Kerr"))["chapter-3-1.xhtml"].decode()
    cards = "".join(re.findall('<div class="post card">.*?</div>', chapter))
    assert " · " in cards and "  " not in cards
    assert '<div class="post card"><p>This scene has a new map.' in cards
