"""A short evening for a player in Firefox, and for one in WebKit, whose GM is in Chromium."""

import pytest
from playwright.sync_api import expect

from tests.support.other_browsers import firefox, webkit
from tests.support.people import PASSWORD

NOTE_ERRORS = """
window.errors = [];
for (const type of ["error", "unhandledrejection", "securitypolicyviolation"]) {
  addEventListener(type, (event) => errors.push(`${type}: ${event.message ?? event.reason}`));
}"""


@pytest.mark.parametrize("opened", [firefox, webkit])
def test_a_short_evening(table, opened, tmp_path):
    [marta] = table("werewolf")
    with opened(tmp_path) as ana:
        ana.go(marta.invitation())
        ana.type("[name=name]", f"Ana of {opened.__name__}")
        ana.type("[name=password]", PASSWORD)
        ana.click("main button")
        ana.shown("body[data-connected]")
        ana.run(NOTE_ERRORS)

        ana.type("#text", "Did you hear **that**?")
        ana.click(".entry button")
        expect(marta.log.locator(".speech strong")).to_have_text("that")
        marta.say("Something moves.")
        ana.shown("#log .narration", "Something moves.")
        ana.type("#text", "/roll 6 diff 7 (listen)")
        ana.click(".entry button")
        expect(marta.post("listen").locator(".die")).to_have_count(6)
        ana.shown("#log .card", "listen")

        ana.click("#log .speech .actions")
        ana.click("#post-menu button", "Edit")
        ana.type("#editor textarea", " Hush.")
        ana.click("#editor button", "Save")
        expect(marta.post("Hush.")).to_be_visible()

        ana.click("[popovertarget=menu]")
        ana.click("#menu [data-panel=rules]")
        ana.shown("#panel [data-key=rules]")
        marta.say("/scene The tower")
        ana.shown(".titles p", "The tower")
        ana.type("#text", "Half a thought")
        assert ana.run("return errors") == []
        assert ana.run("return document.documentElement.scrollWidth <= innerWidth")

        ana.go(marta.page.url)
        ana.shown("body[data-connected]")
        assert ana.run("return document.querySelector('#text').value") == "Half a thought"
