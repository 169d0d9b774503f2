"""Filling the library and taking from it, and a sheet's notes, in a real browser."""

import json

from playwright.sync_api import expect

from tests.server.page.test_accessibility import findings
from tests.support.people import button

ROWS = """Name\tType\tSkill\tDamage\tStrength\tWeapons
Boathook\tweapon\tMelee\tStrength + 2\t\t
Catfish\tcreature\t\t\t7\tBoathook
Stick\tweapon\tMeelee\t1\t\t
"""


def unfold(scope, title):
    group = scope.locator(f"details:has(> summary:has-text('{title}'))").last
    if group.get_attribute("open") is None:
        group.locator("> summary").click()
    return group


def test_rows_are_pasted_seen_saved_used_and_exported(table):
    gm, ana = table("werewolf", "Ana")
    page = gm.page
    gm.open("desk").get_by_role("link", name="Import or export the library").click()
    page.get_by_label("Paste the rows").fill(ROWS)
    button(page, "See what is understood").click()
    expect(page.locator("#omitted")).to_contain_text("Melee")
    expect(page.locator("#understood")).to_contain_text("Catfish (Strength 7, Boathook)")
    assert findings(gm) == []
    address = page.get_by_role("link", name="Export the library").evaluate("link => link.href")
    assert page.request.get(address).json()["entries"] == []
    button(page, "Save to the library").click()

    shelf = gm.connected().open("desk").locator("[data-key=library]")
    shelf.locator("> summary").click()
    form = unfold(shelf, "New armour")
    form.get_by_label("Name").fill("Coat")
    gm.tap(form, "Save")
    gm.tap(unfold(shelf, "Catfish"), "Edit")
    gm.reply.get_by_label("Strength").fill("9")
    gm.tap(gm.reply, "Save")
    expect(gm.post("Catfish (Strength 9, Boathook)")).to_have_count(1)
    expect(gm.reply).to_be_hidden()
    gm.tap(unfold(shelf, "Catfish"), "Bring into the scene")
    expect(ana.post("Catfish")).to_have_count(1)
    assert len(json.loads(page.request.get(address).text())["entries"]) == 3

    taking = unfold(ana.open("sheet"), "From the library")
    ana.tap(taking.locator("form").first, "Add")
    expect(gm.post("Boathook (Melee").last).to_contain_text("Ana")
    notes = ana.open("sheet").locator("[data-key='notes.title']")
    notes.locator("> summary").click()
    notes.locator("textarea").fill("Left-handed <b>\n/xp Ana: 9")
    ana.tap(notes, "Save")
    expect(notes.locator("p")).to_have_text(["Left-handed <b>", "/xp Ana: 9"])
    expect(unfold(notes, "Edit the notes").locator("textarea")).to_have_value(
        "Left-handed <b>\n/xp Ana: 9"
    )


def test_a_large_library_is_searched_on_a_phone(table):
    gm, ana = table("cthulhutech", "Ana")
    link = gm.open("desk").get_by_role("link", name="Import or export the library")
    rows = "Arma;Habilidad;Daño\n" + "".join(f"Arpón {n};Puntería;2\n" for n in range(300))
    saved = gm.page.request.post(
        link.evaluate("a => a.href"), multipart={"save": "1", "text": rows}
    )
    assert saved.ok
    taking = unfold(ana.open("sheet"), "From the library")
    taking.get_by_label("Weapons").fill("arpon 123")
    ana.tap(taking, "Search")
    found = unfold(ana.page.locator("[data-key=shelf]"), "Arpón 123")
    ana.tap(found, "Add to Ana")
    expect(gm.post("Arpón 123 (Marksman")).to_have_count(1)

    shelf = gm.panel.locator("[data-key=library]")
    shelf.locator("> summary").click()
    form = unfold(shelf, "New creature")
    form.get_by_label("Name").fill("Draga")
    form.get_by_label("It is a mecha").check()
    form.get_by_label("Weapons from the library").fill("Arpón 1, Arpón 2")
    gm.tap(form, "Save")
    expect(gm.post("Draga (Arpón 1, Arpón 2)")).to_have_count(1)
