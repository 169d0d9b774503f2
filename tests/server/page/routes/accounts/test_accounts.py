"""Getting in and out, and the pages around the table."""

import httpx
from playwright.sync_api import expect

from tests.support.people import PASSWORD, button


def test_links_stop_working_and_a_player_comes_back_from_another_device(server, table, person):
    owner_link = server.owner_link
    [marta] = table("generic")
    link = marta.invitation()
    ana = person("Ana").join(link)
    namesake = person("ana").sign(link, "a password of her own")
    expect(namesake.page.get_by_role("alert")).to_contain_text("ana", ignore_case=True)
    expect(namesake.page.get_by_label("Your name")).to_have_value("ana")

    marta.from_menu("Invitations")
    marta.context.grant_permissions(["clipboard-read", "clipboard-write"])
    button(marta.page, "Copy").click()
    expect(button(marta.page, "Copied")).to_be_visible()
    assert marta.page.evaluate("navigator.clipboard.readText()") == link
    button(marta.page, "Revoke").click()
    marta.confirm()
    expect(button(marta.page, "Revoke")).to_have_count(0)
    for spent in (link, owner_link):
        assert namesake.page.goto(spent).status == 404

    tablet = person("Ana").join(ana.page.url)
    tablet.from_menu("Español")
    expect(tablet.status).to_contain_text("Palabra libre")
    tablet.from_menu("Claro")
    expect(tablet.page.locator("html")).to_have_attribute("data-theme", "light")

    tablet.from_menu("Mi cuenta")
    tablet.page.get_by_label("Contraseña actual").fill(PASSWORD)
    tablet.page.get_by_label("Contraseña nueva").fill("another password")
    button(tablet.page, "Cambiar la contraseña").click()
    expect(tablet.page.get_by_role("status")).to_contain_text("Contraseña cambiada")
    expect(button(ana.page, "Log in")).to_be_visible()
    button(tablet.page, "Salir").click()
    expect(button(tablet.page, "Log in")).to_be_visible()
    tablet.sign(server.url)
    expect(tablet.page.get_by_role("alert")).to_contain_text("password")


def test_the_owner_decides_who_creates_tables_and_an_archive_comes_back(server, table, tmp_path):
    marta, ana = table("generic", "Ana")
    ana.say("For the record.")
    with marta.page.expect_download() as download:
        marta.from_menu("Download the whole table")
    download.value.save_as(tmp_path / "archive")
    ana.from_menu("Leave the table")
    ana.confirm()
    expect(ana.page.locator("main")).to_contain_text("Ask your GM for an invitation")

    marta.page.goto(server.url)
    marta.page.get_by_role("link", name="The server's accounts").click()
    button(marta.page, "Allow").click()
    expect(button(marta.page, "May create tables")).to_be_visible()
    ana.page.reload()
    ana.page.get_by_text("Bring a table from another server").click()
    archive = ana.page.get_by_label("The table's archive")
    archive.set_input_files(__file__)
    button(ana.page, "Import").click()
    expect(ana.page.get_by_role("alert")).to_contain_text("archive")
    archive.set_input_files(tmp_path / "archive")
    button(ana.page, "Import").click()
    expect(ana.page.get_by_role("status")).to_contain_text("the link to their seat")
    expect(ana.page.get_by_role("heading", name="Ana's seat")).to_be_visible()
    ana.page.locator("a.back").click()
    expect(ana.post("For the record.")).to_be_visible()


def test_a_token_is_shown_once_and_works_until_it_is_revoked(server, table):
    [marta] = table("generic")
    marta.from_menu("My account")
    marta.page.get_by_label("What it is for").fill("Dice bot")
    button(marta.page, "Create a token").click()
    token = marta.page.get_by_label("New token").input_value()

    def status():
        headers = {"Authorization": f"Bearer {token}"}
        return httpx.get(
            f"{server.url}/api/v1/tables", headers=headers, trust_env=False
        ).status_code

    assert status() == 200
    marta.page.goto(f"{server.url}/account")
    assert token not in marta.page.content()
    button(marta.page, "Revoke").click()
    marta.confirm()
    expect(marta.page.get_by_text("Dice bot")).to_have_count(0)
    assert status() == 401


def test_deleting_a_table_takes_its_name(server, table):
    marta, ana = table("generic", "Ana")
    ana.text.fill("Half a thought")
    marta.from_menu("Delete the table")
    for name, outcome in (("The vault", "The crypt"), ("the crypt", "You have none yet")):
        marta.page.get_by_label("Type the table's name").fill(name)
        button(marta.page, "Delete for good").click()
        with marta.page.expect_navigation():
            marta.confirm()
        expect(marta.page.locator("main")).to_contain_text(outcome)
    expect(ana.page.locator("#problem")).to_contain_text("has been deleted")
    expect(ana.page.get_by_label("What you had not sent")).to_have_value("Half a thought")


def test_a_player_who_opens_a_gms_link_is_told_why_nothing_changes(table):
    marta, ana = table("generic", "Ana")
    assert ana.page.goto(marta.invitation("gm")).status == 403
    expect(ana.page.locator("main")).to_contain_text("you already have another seat")


def test_making_someone_a_gm_is_asked_about_first(table):
    marta, ana = table("generic", "Ana")
    marta.say("/private 1d6 (ambush)")
    marta.open("desk")
    promote = button(marta.unfold("Members").get_by_role("group", name="Ana"), "GM")

    promote.click()
    expect(marta.page.locator("#question")).to_contain_text("every whisper")
    marta.page.keyboard.press("Escape")
    marta.answered()
    ana.answered()
    expect(ana.post("ambush")).to_have_count(0)

    promote.click()
    marta.confirm()
    expect(ana.post("ambush")).to_be_visible()
    expect(marta.page.locator("#people [data-name=Ana] small")).to_have_text("GM")
