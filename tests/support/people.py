"""People in front of real browsers, who find their way by what the page says."""

import os
import re
import shutil
from pathlib import Path
from urllib.parse import urljoin

from playwright.sync_api import expect

PASSWORD = "a long password"
DESKTOP = {"viewport": {"width": 1366, "height": 820}}
PHONE = {"viewport": {"width": 360, "height": 700}, "is_mobile": True, "has_touch": True}
PATIENCE = int(os.environ.get("TIRADA_PATIENCE_MS", 30_000))
NO_CHROMIUM = "No Chromium: put one on PATH, or its path in TIRADA_CHROMIUM."

_FEATURES_OFF = (
    # Each window would start processes for its address bar, which double what a person costs.
    *("WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "SpareRendererForSitePerProcess"),
    # This list replaces Playwright's. These call Google, or get in the way of its input.
    *("AimEnabled", "MediaRouter", "NetworkTimeServiceQuerying", "OptimizationHints"),
    *("PreconnectToSearch", "HttpsUpgrades", "PaintHolding", "DestroyProfileOnBrowserClose"),
    "AvoidUnnecessaryBeforeUnloadCheckSync",
)

# What Chromium itself logs of a refusal, or of a server that a test has killed.
_FROM_THE_NETWORK = re.compile(
    r"status of 4\d\d|net::ERR_(CONNECTION|INTERNET)_|WebSocket is closed before"
)

_IN_STEP = """async () => {
  const socket = await import(document.querySelector("[href$='/connection.js']").href);
  const isSending = () => Object.keys(localStorage).some((key) => key.includes(":outbox:"));
  const roundTrip = () => new Promise((done) => {
    for (const event of ["pong", "opened"]) socket.on(event, done);
    socket.send({ type: "ping" });
  });
  while (isSending()) await roundTrip();
  await roundTrip();
}"""

expect.set_options(timeout=PATIENCE)


def launch_chromium(playwright):
    """None when there is no browser to be had."""
    on_path = (shutil.which(name) for name in ("chromium", "chromium-browser", "google-chrome"))
    own = playwright.chromium.executable_path
    candidates = (os.environ.get("TIRADA_CHROMIUM"), *on_path, Path(own).exists() and own)
    path = next(filter(None, candidates), None)
    flags = [f"--disable-features={','.join(_FEATURES_OFF)}"]
    return path and playwright.chromium.launch(executable_path=path, args=flags)


class Person:
    def __init__(self, browser, name, device=PHONE, locale="en-GB", **options):
        self.name = name
        self.errors = []
        self.context = browser.new_context(locale=locale, **device, **options)
        self.context.set_default_timeout(PATIENCE)
        self.context.on("console", self._note)
        self.context.on("weberror", lambda found: self.errors.append(found.error.stack))
        self.page = page = self.context.new_page()
        self.log = page.locator("#log")
        self.text = page.locator("#text")
        self.status = page.locator("#status")
        self.trouble = page.locator("#trouble")
        self.panel = page.locator("#panel")
        self.reply = page.locator("#reply")
        self.unsent = page.locator("#unsent li")
        self.builder = page.locator(".builder")

    @property
    def home(self):
        """The address of the list of tables, on the server that they are at."""
        return urljoin(self.page.url, "/")

    def _note(self, message):
        """A violation of the content security policy is logged as an error too."""
        if message.type == "error" and not _FROM_THE_NETWORK.search(message.text):
            self.errors.append(message.text)

    def sign(self, link, password=PASSWORD):
        """Fill in the form of an owner's link, an invitation or the login."""
        self.page.goto(link)
        self.page.locator("[name=name]").fill(self.name)
        self.page.locator("[name=password]").fill(password)
        with self.page.expect_navigation():
            self.page.locator("main button").click()
        return self

    def join(self, link):
        return self.sign(link).connected()

    def connected(self):
        expect(self.page.locator("body[data-connected]")).to_be_attached()
        return self

    def create_table(self, name, game):
        form = self.page.locator("details:has([name=game])")
        if form.get_attribute("open") is None:
            form.locator("summary").click()
        form.locator("[name=name]").fill(name)
        form.locator(f"[value={game}]").check()
        form.locator("button").click()
        return self.connected()

    def invitation(self, role="player"):
        page = self.page
        page.locator("[popovertarget=menu]").click()
        page.locator("#menu a[href*=invitations]").click()
        known = {each.input_value() for each in page.locator(".copyable input").all()}
        with page.expect_navigation():
            page.locator(f"button[value={role}]").click()
        [link] = {each.input_value() for each in page.locator(".copyable input").all()} - known
        page.locator("a.back").click()
        self.connected()
        return link

    def write(self, text):
        """Send it, without waiting for an answer."""
        self.back_to_log()
        self.text.fill(text)
        self.page.locator(".entry button").click()

    def say(self, *messages):
        for message in messages:
            self.write(message)
            self.answered()

    def whisper_to(self, *names):
        """Choose who the next messages are for. With no names, everyone."""
        if not self.page.locator("#extras").is_visible():
            self.page.locator("#show-extras").click()
        for chip in self.page.locator("#recipients label").all():
            chip.locator("input").set_checked(chip.inner_text() in names)

    def answered(self):
        """Nothing that they sent is unanswered or was refused, and they have all the news."""
        self.connected()
        self.page.evaluate(_IN_STEP)
        assert not self.trouble.is_visible(), self.trouble.inner_text()

    def tap(self, within, name, exact=False):
        button(within, name, exact).click()
        self.answered()

    def back_to_log(self):
        if self.page.locator("body").get_attribute("data-view") != "log":
            self.page.locator(".tabs [data-show=log]").click()

    def open(self, panel):
        self.page.locator(f".tabs [data-panel={panel}]").click()
        keys = (
            "[data-key^=sheet], [data-key=characters]"
            if panel == "sheet"
            else f"[data-key={panel}]"
        )
        expect(self.panel.locator(f"> :is({keys})")).to_be_visible()
        return self.panel

    def unfold(self, title):
        """The group of the panel that has that title, open."""
        heading = self.page.locator("> summary > .name").get_by_text(title, exact=True)
        group = self.panel.locator("details.group").filter(has=heading).first
        if group.get_attribute("open") is None:
            group.locator("> summary").click()
        return group

    def from_menu(self, name):
        self.page.locator("[popovertarget=menu]").click()
        self.page.locator("#menu").get_by_text(name, exact=True).click()

    def go_to_scene(self, name):
        if not self.page.locator("#scenes").is_visible():
            self.page.locator(".tabs [data-show=rail]").click()
        with self.page.expect_navigation():
            self.page.locator("#scenes").get_by_role("link", name=name).click()
        return self.connected()

    def post(self, text):
        return self.log.locator(".post", has_text=text)

    def act_on(self, post, action):
        post.get_by_role("button", name="Post options").click()
        self.page.locator("#post-menu").get_by_role("button", name=action).click()

    def confirm(self):
        self.page.locator("#confirm [value=yes]").click()


def button(within, name, exact=False):
    return within.get_by_role("button", name=name, exact=exact)
