"""Sheets, rolls, Drama, tasks and house rules, by tapping."""

import re

from playwright.sync_api import expect

from tests.support.people import button


def dots(person, trait):
    return person.panel.get_by_role("slider", name=trait, exact=True).last


def test_a_roll_is_built_from_the_sheet_and_drama_changes_its_card(table):
    marta, ana = table("cthulhutech", "Ana")
    ana.open("sheet")
    dots(ana, "Intellect").locator("i").nth(6).tap()
    ana.unfold("All skills")
    dots(ana, "Computers").locator("i").nth(1).tap()
    ana.answered()
    dots(ana, "Computers").press("ArrowLeft")
    expect(button(marta.log, "3 changes to sheets")).to_be_visible()
    expect(marta.post("Computers 1")).to_be_hidden()
    button(marta.log, "3 changes to sheets").click()
    expect(marta.post("Computers 1")).to_be_visible()

    button(ana.panel, "Computers").first.tap()
    ana.builder.get_by_label("Difficulty").select_option("12")
    expect(ana.builder.locator(".chance summary").first).to_contain_text("60% to succeed")
    ana.builder.get_by_label("Difficulty").select_option("28")
    ana.tap(ana.builder, "Roll")

    card = ana.log.locator(".card")
    expect(card).to_be_visible()
    expect(card.locator(".working")).to_contain_text("Intellect 7")
    expect(card.locator(".die")).to_have_count(1)
    button(card, "Drama: one more die (10 left)").dblclick()
    expect(button(card, "Drama: one more die (9 left)")).to_be_enabled()
    ana.answered()
    marta.answered()
    expect(marta.log.locator(".card .die")).to_have_count(2)

    ana.tap(card, "Try again at difficulty 34")
    expect(card).to_have_count(2)
    expect(card.first.locator(".offer")).to_have_count(0)

    marta.open("desk")
    button(marta.panel, "End of the episode").click()
    marta.tap(marta.panel, "Dramatic")
    expect(marta.panel).to_contain_text("gets back 1 of 1")
    marta.panel.get_by_label("Experience").fill("3")
    marta.tap(marta.panel, "Award experience")
    marta.tap(marta.panel, "End the episode")
    expect(ana.log.locator(".heading")).to_have_text("End of episode 1")
    expect(ana.open("sheet")).to_contain_text("3 xp")


def test_an_asked_roll_arrives_as_a_button(table):
    marta, ana, kerr = table("cthulhutech", "Ana", "Kerr")
    form = marta.unfold("Ask for a roll").locator("form").first
    form.get_by_role("checkbox", name="Kerr").uncheck()
    form.get_by_label("Skill, attribute or dice").fill("Perception")
    form.get_by_label("Difficulty").select_option("12")
    expect(form.locator(".preview")).to_contain_text(re.compile(r"Ana.*% to succeed"))
    marta.tap(form, "Ask")

    expect(kerr.status).to_contain_text("Ana has a roll to make")
    expect(kerr.status.get_by_role("button")).to_have_count(0)
    expect(button(ana.log, "Roll · ")).to_be_visible()
    ana.tap(ana.status, "Roll Perception, difficulty 12")
    expect(kerr.log.locator(".card")).to_contain_text("diff. 12")
    expect(button(ana.log, "Roll · ")).to_have_count(0)
    expect(ana.status.get_by_role("button")).to_have_count(0)


def test_an_update_leaves_a_half_filled_form_as_it_was(table):
    marta, ana = table("cthulhutech", "Ana")
    task = marta.unfold("New extended task")
    task.get_by_label("Difficulty").fill("16")
    task.get_by_label("as a team").check()
    task.get_by_label("Name").fill("Force the")
    scrolled = marta.panel.locator(".scroll").evaluate("(it) => it.scrollTop = 120")
    ana.say("/ooc Back in a minute")
    other = marta.context.new_page()
    other.goto(marta.page.url)
    other.locator("#text").fill("/character Kerr: Ana")
    other.locator("#text").press("Enter")
    expect(button(marta.panel, "Kerr", exact=True)).to_be_attached()

    expect(task.get_by_label("Name")).to_be_focused()
    assert marta.panel.locator(".scroll").evaluate("(it) => it.scrollTop") == scrolled > 0
    marta.page.keyboard.type(" hatch")
    marta.tap(task, "Open the task")
    expect(ana.page.locator("#tasks")).to_contain_text(re.compile(r"Force the hatch\s+0 of 3"))
    expect(ana.log).to_contain_text("as a team")
    expect(task.get_by_label("Name")).to_have_value("")


def test_a_refused_dot_goes_back(server, table):
    _, ana = table("cthulhutech", "Ana")
    ana.open("sheet")
    server.kill()
    expect(ana.page.locator("#offline")).to_contain_text("Offline")
    dots(ana, "Strength").locator("i").last.tap()
    expect(ana.trouble).to_contain_text("cannot be reached")
    expect(dots(ana, "Strength").locator(".on")).to_have_count(5)
    server.start()
    expect(ana.trouble).to_be_hidden()


def test_turns_follow_the_order_ticked_and_removing_asks_first(table):
    marta, ana, _ = table("generic", "Ana", "Kerr")
    marta.open("turns")
    form = marta.unfold("Set turns")
    form.get_by_label("Kerr").check()
    form.get_by_label("Ana").check()
    marta.tap(form, "Set turns")
    expect(ana.status).to_contain_text("It is Kerr's turn")

    button(marta.panel, "End turns").click()
    marta.page.keyboard.press("Escape")
    marta.answered()
    expect(marta.status).to_contain_text("It is Kerr's turn")
    button(marta.panel, "End turns").click()
    marta.confirm()
    expect(ana.status).to_contain_text("The floor is open")


def test_players_read_the_house_rules_that_the_gm_changes(table):
    marta, ana = table("cthulhutech", "Ana")
    for each in (marta, ana):
        each.from_menu("House rules")
    marta.tap(marta.unfold("GM characters"), "open", exact=True)
    expect(ana.unfold("GM characters").locator(".note")).to_have_text("open")
    expect(ana.panel.get_by_role("button")).to_have_count(0)
