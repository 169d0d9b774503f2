"""Importing a log by taps, on a phone."""

from playwright.sync_api import expect

from tests.server.page.test_accessibility import findings
from tests.support import old_logs as samples
from tests.support.people import button


def choose(page, name, text):
    file = {"name": name, "mimeType": "text/plain", "buffer": text.encode()}
    page.get_by_label("The chat's file").set_input_files(file)


def test_a_log_is_seen_imported_read_and_taken_out(table):
    gm, ana = table("werewolf", "Ana")
    page = gm.page
    link = gm.open("desk").get_by_role("link", name="Import old logs")
    link.click()
    page.set_viewport_size({"width": 360, "height": 740})
    choose(page, "cut.json", samples.DISCORD[:-40])
    expect(page.locator("#problem")).to_contain_text("cut short")

    choose(page, "result.json", samples.TELEGRAM_ACCOUNT)
    page.get_by_label("El faro · messages").select_option("everyone")
    expect(page.get_by_label("Íñigo · messages")).to_be_visible()
    expect(page.locator("[data-chats]", has_text="Abuela")).to_be_hidden()

    chat = "Título\n3/4/21, 21:05 - Marta: La <b>niebla</b>\n3/4/21, 21:06 - Anita: /tiro 3d6\n"
    choose(page, "WhatsApp Chat with El faro.txt", chat)
    page.get_by_label("Which day is 3/4/2021?").select_option("dmy")
    page.get_by_label("Anita · messages").select_option(label="Ana")
    expect(page.locator("#omitted")).to_contain_text("Título")
    assert findings(gm) == []
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    button(page, "Import").click()
    expect(page.locator("#about")).to_contain_text("Messages imported: 2")

    expect(ana.page.locator("#scenes")).to_contain_text("El faro · 2021-04-03")
    ana.page.goto(page.get_by_role("link", name="Read").evaluate("link => link.href"))
    expect(ana.connected().post("La <b>niebla</b>")).to_be_visible()
    expect(ana.post("/tiro 3d6")).to_contain_text("Ana")

    button(page, "Take it out").click()
    page.locator("#confirm [value=yes]").click()
    expect(page.get_by_role("link", name="Read")).to_have_count(0)
    expect(ana.post("niebla")).to_have_count(0)
