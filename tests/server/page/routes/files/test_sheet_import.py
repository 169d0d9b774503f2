"""Importing and exporting a sheet in a real browser."""

import json
from urllib.parse import urljoin

from playwright.sync_api import expect

from tests.formats.sheets.making import workbook
from tests.server.page.test_accessibility import findings
from tests.support.people import button


def link(person, name):
    return person.open("sheet").get_by_role("link", name=name)


def upload(page, data):
    page.get_by_label("choose a file").set_input_files(
        {"name": "ficha.csv", "mimeType": "text/csv", "buffer": data}
    )
    button(page, "See what is understood").click()


def test_a_player_pastes_a_sheet_sees_it_saves_it_and_exports_it(table):
    gm, ana = table("werewolf", "Ana")
    page = ana.page
    link(ana, "Import").click()
    assert findings(ana) == []
    page.get_by_label("Paste the sheet").fill(
        "Fuerza ●●●○○\nTribu: <1> & co\nPelae 2\nExperiencia 9\n" + "largo" * 30
    )
    button(page, "See what is understood").click()
    expect(page.locator("#understood .tag")).to_have_text(["Strength 3", "Tribe <1> & co"])
    expect(page.locator("#omitted")).to_contain_text("Did you mean Pelea?")
    expect(page.locator("#omitted")).to_contain_text("Only the GM sets Experience.")
    assert findings(ana) == []
    gm.answered()
    expect(gm.post("Strength 3")).to_have_count(0)

    button(page, "Save to Ana's sheet").click()
    expect(gm.post("Strength 3")).to_have_count(1)
    with page.expect_download() as download:
        link(ana.connected(), "Export").click()
    sheet = json.loads(download.value.path().read_text("utf-8"))
    assert download.value.suggested_filename == "Ana.json"
    assert (sheet["traits"]["strength"], sheet["tribe"], sheet["xp"]) == (3, "<1> & co", 0)


def test_files_and_who_may_send_and_fetch_them(table):
    gm, ana, kerr = table("cthulhutech", "Ana", "Kerr")
    page = ana.page
    addresses = [
        urljoin(page.url, link(ana, name).get_attribute("href")) for name in ("Import", "Export")
    ]
    assert [kerr.page.request.get(each).status for each in addresses] == [403, 403]
    assert kerr.page.request.post(addresses[0], form={"text": "Fuerza 3"}).status == 403
    assert [gm.page.request.get(each).status for each in addresses] == [200, 200]
    assert gm.page.request.get(addresses[0].replace("character=", "character=x")).status == 404

    page.goto(addresses[0])
    upload(page, bytes(range(256)))
    expect(page.get_by_role("alert")).to_contain_text("not a text file")
    upload(page, b" " * (5 * 1024 * 1024 + 1))
    expect(page.get_by_role("alert")).to_contain_text("5 MB")
    too_long = page.request.post(addresses[0], multipart={"text": " " * 5_600_000})
    assert (too_long.status, "5 MB" in too_long.text()) == (413, True)
    upload(page, "Percepción;7".encode("cp1252"))
    expect(page.locator("#understood")).to_contain_text("Perception 7")

    upload(page, workbook({"Ficha": [["Percepción", 8], ["Esquivar", "Adepto"]]}))
    expect(page.locator("#understood .tag")).to_have_text(["Perception 8", "Dodge 3"])

    gm.say("/lock Ana")
    button(page, "Save to Ana's sheet").click()
    expect(page.locator("main")).to_contain_text("locked")
    assert page.request.get(addresses[1]).json()["traits"]["perception"] == 5
