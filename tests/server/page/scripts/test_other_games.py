"""A game's file in the editor, rolls inside a post, and the buttons above the composer."""

import re

from playwright.sync_api import expect

from tests.support.people import button


def test_a_gm_edits_the_game_and_a_player_rolls_by_it(table):
    gm, ana = table("generic", "Ana")
    gm.open("desk").get_by_role("link", name="Game file").click()
    button(gm.page, "Powered by the Apocalypse").click()
    source = gm.page.get_by_label("The game, in TOML")
    expect(gm.page.locator("#sample-odds")).to_contain_text("Strong hit")
    text = source.input_value().replace('"Nerve"', '"Grit"')
    source.fill(text.replace("total >= 7", "totl >= 7"))
    expect(gm.page.locator("#problem")).to_contain_text(re.compile(r"Line \d+.*totl"))
    source.fill(text)
    expect(gm.page.locator("#sample-sheet")).to_contain_text("Grit")
    button(gm.page, "Save and play by it").click()
    gm.connected()

    ana.say("/sheet Grit 2")
    sheet = ana.open("sheet")
    button(sheet, "Grit").first.click()
    expect(sheet.locator(".builder .preview")).to_contain_text("%")
    ana.tap(sheet.locator(".builder"), "Roll")
    expect(gm.post("Grit").last.locator(".outcome")).to_have_text(re.compile("hit|Miss"))


def test_a_roll_in_a_post_shows_its_result_there_and_opens_to_its_card(table):
    gm, ana = table("generic", "Ana")
    ana.say("I jump the fence [[1d1+6 dc 5]] and run.")
    for person in (gm, ana):
        expect(person.post("fence").locator(".inline-roll b")).to_have_text("7 · Success")
        expect(person.log.locator(".throw")).to_be_hidden()
    ana.log.locator(".inline-roll").click()
    expect(ana.log.locator(".throw")).to_be_visible()
    gm.say("/undo")
    expect(ana.log.locator(".inline-roll b")).to_have_class("undone")


def test_macros_and_recent_rolls_are_buttons_that_keep_their_secrecy(table):
    _, ana, bruno = table("generic", "Ana", "Bruno")
    ana.from_menu("Macros")
    ana.panel.get_by_label("Name").fill("Sword")
    ana.panel.get_by_label("What it does").fill("I swing!\n1d1 + ?{Bonus|2}")
    ana.tap(ana.panel, "Save")
    ana.back_to_log()
    shortcuts, reply = ana.page.locator("#shortcuts"), ana.page.locator("#reply")
    ana.tap(shortcuts, "Sword")
    reply.get_by_label("Bonus").fill("40")
    ana.tap(reply, "Run")
    expect(bruno.log.locator(".total")).to_have_text("41")

    ana.say("/private 1d1+8")
    ana.page.reload()
    ana.connected()
    ana.tap(shortcuts, "Again")
    expect(ana.log.locator(".secret .total")).to_have_text(["9", "9"])
    bruno.answered()
    expect(bruno.log.locator(".total")).to_have_count(1)
    expect(bruno.page.locator("#shortcuts")).to_be_hidden()
