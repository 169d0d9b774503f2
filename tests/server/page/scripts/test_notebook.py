"""The notebook, clocks and random tables, by taps on a phone."""

from playwright.sync_api import expect

from tests.server.page.scripts.test_map_and_coming_back import a_map
from tests.support.notebooks import zipped
from tests.support.people import button


def link(person, name):
    return person.page.get_by_role("link", name=name, exact=True).first


def fits(person):
    return person.page.evaluate("document.documentElement.scrollWidth <= 360")


def on_a_phone(gm):
    gm.page.set_viewport_size({"width": 360, "height": 700})
    return gm.page


def test_a_page_is_written_revealed_linked_edited_by_two_and_clipped_to(table):
    gm, ana = table("generic", "Ana")
    page, at_the_table = on_a_phone(gm), ana.page.url
    gm.from_menu("Notebook")
    link(gm, "New page").click()
    page.get_by_label("Title").fill("El faro viejo")
    text = page.locator("[name=text]")
    text.fill("# Historia\n\nLleva años apagado.\n\n| a | b |\n|:-:|--|\n| 1 | 2 |\n")
    page.locator("#add-picture").set_input_files(a_map())
    expect(page.locator("#save")).to_be_enabled()
    button(page, "For the GM only").click()
    page.keyboard.type("Hay un cadáver.")
    page.get_by_label("Only me").check()
    page.reload()
    expect(page.locator("#resumed")).to_be_visible()
    expect(page.get_by_label("Only me")).to_be_checked()
    assert fits(gm)
    button(page, "Preview").click()
    expect(page.locator("#page-draft .passage")).to_contain_text("cadáver")
    button(page, "Save").click()
    button(page, "Reveal to everyone").click()
    with page.expect_navigation():
        gm.confirm()
    assert fits(gm)

    link(ana, "Read the page").click()
    preview = ana.page.locator("#page-preview")
    expect(preview.locator("img")).to_have_js_property("naturalWidth", 800)
    assert "cadáver" not in ana.page.content()
    assert fits(ana)
    button(preview, "Close").click()
    ana.text.press_sequentially("Voy a @el faro v")
    ana.page.locator("#suggestions li", has_text="El faro viejo").click()
    ana.page.locator(".entry button").click()
    ana.act_on(ana.post("Voy a"), "Pin")
    ana.act_on(ana.post("Voy a"), "Clip to a page")
    ana.tap(ana.page.locator("#clipper"), "El faro viejo")
    expect(ana.reply).to_contain_text("clipped")
    assert fits(ana)
    link(ana, "El faro viejo").click()
    link(ana, "Open in the notebook").click()
    expect(ana.page.locator("#mentions")).to_contain_text("Voy a")
    assert fits(ana)
    button(ana.page.locator("#clips"), "Remove").click()
    expect(ana.page.locator("#clips")).to_have_count(0)

    for each in (gm, ana):
        link(each, "Edit").click()
    for each, word in ((gm, "roto"), (ana, "encendido")):
        box = each.page.locator("[name=text]")
        box.fill(box.input_value().replace("apagado", word))
        with each.page.expect_navigation():
            button(each.page, "Save").click()
    expect(ana.page.locator("main")).to_contain_text("Someone changed the same lines")
    expect(ana.page.locator(".page-text")).to_contain_text("roto. Lleva años encendido.")
    link(ana, "Versions").click()
    assert fits(ana)
    ana.page.locator(".page-list a").last.click()
    link(ana, "Bring this text back").click()
    button(ana.page, "Save").click()
    expect(ana.page.locator(".page-text")).to_contain_text("apagado")
    link(ana, "Notebook").click()
    expect(ana.page.locator("#pinned")).to_contain_text("Voy a")
    ana.page.get_by_text("Import and export").click()
    vault = {
        "name": "a.zip",
        "mimeType": "application/zip",
        "buffer": zipped({"Pistas/Llave.md": "x"}),
    }
    ana.page.locator("[type=file]").set_input_files(vault)
    button(ana.page, "Import").click()
    link(ana, "See the pages").click()
    expect(ana.page.locator(".page-list")).to_contain_text("Llave")
    assert fits(ana)
    link(ana, "New page").click()
    button(ana.page, "Link").click()
    button(ana.page.locator("#names"), "Llave").click()
    expect(ana.page.locator("[name=text]")).to_have_value("@Llave")

    link(gm, "Notebook").click()
    page.locator("a.back").click()
    button(gm.connected().open("desk"), "Map").click()
    gm.panel.locator("#map-picture").set_input_files(a_map())
    expect(gm.panel.locator(".map")).to_be_visible()
    gm.say("/marker El faro viejo: 500 300")
    ana.page.goto(at_the_table)
    ana.connected().page.locator("#to-map button").click()
    ana.panel.locator(".marker").tap()
    expect(preview).to_contain_text("apagado")


def test_clocks_and_random_tables_run_from_the_desk(table):
    gm, ana = table("generic", "Ana")
    on_a_phone(gm)
    gm.open("desk")
    for name, hidden in (("Alarma", False), ("Traición", True)):
        form = gm.unfold("Add another" if hidden else "Clocks and counters").locator("form").first
        form.get_by_label("Name").fill(name)
        form.get_by_label("Hidden from players").set_checked(hidden)
        gm.tap(form, "Start a clock")
        gm.open("desk")
    gm.tap(gm.unfold("Clocks and counters").get_by_role("group", name="Alarma"), "+1")
    expect(ana.page.locator("#tasks")).to_have_text("Alarma 1 / 6")
    gm.open("desk")
    gm.unfold("Random tables")
    form = gm.unfold("New table").locator("form")
    form.get_by_label("For").select_option(label="The whole table")
    form.get_by_label("Name").fill("Tiempo")
    form.get_by_label("Rows").fill("1-3 Lluvia fina\n4-6 Lluvia fuerte")
    assert fits(gm)
    gm.tap(form, "Save")
    ana.open("turns")
    ana.unfold("Random tables")
    ana.tap(ana.unfold("Tiempo"), "Roll in the open")
    ana.back_to_log()
    expect(ana.log).to_contain_text("Lluvia f")
    assert fits(ana)
