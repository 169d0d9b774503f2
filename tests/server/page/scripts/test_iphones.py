"""What an iPhone does differently, acted out in Chromium."""

from playwright.sync_api import expect

from tests.support.people import button

KEYBOARD = """(covered) => {
  const height = { value: innerHeight - covered, configurable: true };
  Object.defineProperty(visualViewport, "height", height);
  visualViewport.dispatchEvent(new Event("resize"));
}"""


def test_menus_close_and_the_keyboard_covers_nothing(table):
    _, ana = table("generic", "Ana")
    menu, send = ana.page.locator("#menu"), ana.page.locator(".entry button")
    menu.evaluate("(menu) => { menu.popover = 'manual' }")  # the browser no longer closes it
    ana.page.locator("[popovertarget=menu]").tap()
    expect(menu).to_be_visible()
    ana.page.touchscreen.tap(5, 300)
    expect(menu).to_be_hidden()

    usual = send.bounding_box()["y"]
    ana.page.evaluate(KEYBOARD, 300)
    assert send.bounding_box()["y"] + send.bounding_box()["height"] <= 400 < usual
    ana.page.evaluate(KEYBOARD, 0)
    assert send.bounding_box()["y"] == usual


def test_the_enter_that_confirms_a_word_sends_nothing(table):
    [marta] = table("generic")
    marta.text.fill("Canción")
    marta.text.dispatch_event("keydown", {"key": "Enter", "keyCode": 229})
    marta.answered()
    expect(marta.text).to_have_value("Canción")

    marta.text.dispatch_event("keydown", {"key": "Enter", "keyCode": 13})
    expect(marta.post("Canción")).to_be_visible()


def test_a_rewrite_outlives_a_page_that_is_left_without_asking(table):
    marta, ana = table("generic", "Ana")
    ana.page.on("dialog", lambda question: question.accept())
    editor = ana.page.locator("#editor")
    ana.say("The door is shut.")
    ana.act_on(ana.post("shut"), "Edit")
    editor.get_by_role("textbox").fill("The door is open.")

    ana.page.reload()
    button(editor, "Save").click()

    expect(marta.post("The door is open.")).to_be_visible()
    expect(editor).to_be_hidden()
    ana.page.reload()
    ana.connected()
    expect(editor).to_be_hidden()
