"""The editor says what it is doing, and neither loses a rewrite nor saves a cancelled one."""

import pytest
from playwright.sync_api import expect

from tests.server.page.scripts.test_drafts import Link, moves
from tests.support.people import button


@pytest.fixture
def rewriting(table):
    """Ana has rewritten her post in the editor, and not saved it."""
    marta, ana = table("generic", "Ana")
    link = Link(ana)
    ana.say("The door is shut.")
    ana.act_on(ana.post("shut"), "Edit")
    editor = ana.page.locator("#editor")
    editor.get_by_role("textbox").fill("The door is open.")
    return marta, ana, editor, link


def test_saving_offline_says_so_and_waits(rewriting):
    marta, _, editor, link = rewriting
    link.cut()
    button(editor, "Save").click()
    expect(editor.get_by_role("status")).to_contain_text("Offline")

    link.is_up = True

    expect(editor).to_be_hidden()
    expect(marta.post("is open")).to_be_visible()


def test_cancelling_takes_back_a_save_that_was_waiting(rewriting):
    marta, ana, editor, link = rewriting
    link.cut()
    button(editor, "Save").click()
    button(editor, "Cancel").click()

    link.is_up = True
    ana.say("Back again.")

    expect(marta.post("Back again.")).to_be_visible()
    expect(marta.post("The door is open")).to_have_count(0)


def test_escape_asks_before_dropping_a_rewrite(rewriting):
    _, ana, editor, _ = rewriting
    question = ana.page.locator("#confirm")
    for _ in range(2):
        ana.page.keyboard.press("Escape")
        expect(question).to_contain_text("Discard your changes?")
        button(question, "Cancel").click()
        expect(editor.get_by_role("textbox")).to_have_value("The door is open.")

    ana.page.keyboard.press("Escape")
    ana.confirm()
    expect(editor).to_be_hidden()

    ana.act_on(ana.post("shut"), "Edit")
    expect(editor).to_be_visible()
    ana.page.keyboard.press("Escape")
    expect(editor).to_be_hidden()
    expect(question).to_be_hidden()


def test_the_end_of_the_scene_leaves_the_editor_open(rewriting):
    marta, ana, editor, _ = rewriting
    moves(marta, "/scene Tower", "Tower")
    expect(ana.status.locator(".sequel")).to_be_attached()
    ana.tap(editor, "Save")
    expect(ana.post("The door is open")).to_be_visible()
