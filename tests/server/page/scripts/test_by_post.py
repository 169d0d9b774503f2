"""A slow campaign: scenes, long posts, catching up, and being told."""

import json
import re

from PIL import Image
from playwright.sync_api import expect

from tests.support.people import button
from tests.support.servers import eventually


def picture_at(path):
    Image.new("RGB", (64, 48), "teal").save(path)
    return path


def has_loaded(image):
    expect(image).to_have_js_property("naturalWidth", 64)


def test_a_long_post_survives_a_reload_and_goes_to_its_recipients(table, tmp_path):
    marta, ana, kerr, sol = table("generic", "Ana", "Kerr", "Sol")
    page = ana.page
    button(page, "Whisper, rolls, picture and more").click()
    ana.text.fill("The *first* part.\n\nThe second.")
    page.locator("#recipients").get_by_label("Kerr").check()
    page.get_by_label("Rolls, one a line").fill("1d20 (climb)\n2d6 (fall)")
    page.get_by_label("Off-topic note").fill("Away until Monday")
    (tmp_path / "notes.png").write_text("no picture")
    page.locator("#picture").set_input_files(tmp_path / "notes.png")
    expect(ana.trouble).to_contain_text("notes.png")
    page.locator("#picture").set_input_files(picture_at(tmp_path / "map.png"))
    page.get_by_role("textbox", name="Caption").fill("The map")
    has_loaded(page.locator("#attached img"))  # a reload would cut the upload short

    page.reload()
    button(page, "Preview").click()
    expect(page.locator("#draft-preview em")).to_have_text("first")
    button(page, "Send").click()
    for each in (marta, kerr):
        expect(each.log.locator(".whispered")).to_have_count(5)
    has_loaded(kerr.log.get_by_alt_text("The map"))
    expect(kerr.log.locator(".off_topic")).to_contain_text("Away until Monday")
    sol.answered()
    expect(sol.log.locator(".post:not(.notice)")).to_have_count(0)

    button(page, "Stop whispering").click()
    ana.open("sheet").get_by_label("Change the portrait").set_input_files(tmp_path / "map.png")
    has_loaded(ana.panel.locator("img.avatar"))
    ana.say("Hello, all.")
    has_loaded(sol.post("Hello, all.").locator("img.avatar"))


def test_editing_removing_and_undoing(table):
    marta, ana = table("generic", "Ana")
    ana.say("I open the **dor**.", "/roll 1d6 (kick)")
    ana.act_on(ana.post("I open"), "Edit")
    editor = ana.page.get_by_label("The post's text")
    expect(editor).to_have_value("I open the **dor**.")
    editor.fill("I open the **door**.")
    ana.tap(ana.page.locator("#editor"), "Save")
    expect(ana.post("I open")).to_contain_text("edited")
    expect(ana.post("I open")).not_to_contain_text("the dor")
    expect(marta.post("I open").locator(".versions")).to_contain_text("the dor")

    marta.tap(marta.panel, "Undo")
    expect(ana.log.locator(".struck")).to_contain_text("kick")
    marta.act_on(marta.post("I open"), "Remove")
    marta.confirm()
    expect(ana.log.locator(".removed")).to_contain_text("The GM removed this post.")
    expect(marta.post("I open")).to_have_count(0)


def test_parallel_scenes_and_following_the_story(server, table, person):
    marta, ana, kerr = table("generic", "Ana", "Kerr")
    sol = person("Sol").join(marta.invitation("spectator"))
    marta.say("/character Rook: Ana")
    with marta.page.expect_navigation():
        marta.write("/parallel The cellar: hidden Ana, Rook")
    marta.say("Something stirs.", "/turns Rook, Ana", "/deadline 2 d")
    expect(ana.page.locator("#unread")).to_have_text(re.compile(r"^[45] unread"))
    expect(ana.page.locator("#toast")).to_contain_text("It is Rook's turn")
    kerr.answered()
    assert "cellar" not in kerr.page.content()

    ana.page.goto(server.url)
    expect(ana.page.locator(".tables")).to_contain_text("Your turn")
    ana.page.get_by_role("link", name="The crypt").click()
    expect(ana.page.locator(".titles")).to_contain_text("The cellar")
    expect(ana.status).to_contain_text("The deadline is in 47 hours")
    ana.page.get_by_label("Speak as").select_option(label="Rook")
    ana.say("Who is there?")
    expect(marta.post("Who is there?").locator(".speaker")).to_have_text("Rook")

    marta.go_to_scene("First scene")
    sol.say("What a cliffhanger.")
    expect(kerr.log.locator(".off_topic")).to_contain_text("What a cliffhanger.")
    sol.write("/roll 1d6")
    expect(sol.trouble).to_contain_text("spectator")
    kerr.text.fill("Half a thought")
    with kerr.page.expect_navigation():
        marta.write("/scene The roof")
    expect(kerr.page.locator(".titles")).to_contain_text("The roof")
    expect(kerr.text).to_have_value("Half a thought")
    kerr.page.go_back()
    expect(kerr.status.get_by_role("link", name="Follow the story")).to_be_visible()


def test_the_gm_sees_the_table_as_a_player_does(table):
    marta, ana, _ = table("generic", "Ana", "Kerr")
    marta.say("/whisper Kerr: You know her.", "/private 1d20 (ambush)", "Dusk falls.")
    marta.page.get_by_role("link", name="See the table as Ana").click()
    expect(marta.page.locator(".borrowed")).to_contain_text("as Ana")
    marta.connected()
    ana.say("/blind 1d20 (listen)")
    expect(marta.log.locator(".blind")).to_contain_text("only the GM sees the result")
    ana.answered()
    theirs = ana.log.locator(".content").all_inner_texts()
    assert marta.log.locator(".content").all_inner_texts() == theirs
    expect(marta.text).to_be_hidden()


def test_a_scene_opens_at_the_first_unread_post_and_pages_both_ways(table):
    marta, ana = table("generic", "Ana")

    def narrate(numbers):
        for start in range(0, len(numbers), 40):
            marta.say("\n".join(f"/me Linea {number}." for number in numbers[start : start + 40]))

    def unread():
        return "unread" in ana.context.request.get(ana.home).text().split("<main")[1]

    narrate(range(80))
    expect(ana.post("Linea 79.")).to_be_in_viewport()
    eventually(lambda: not unread())
    ana.page.goto(ana.home)
    narrate(range(80, 200))
    ana.page.reload()
    expect(ana.page.locator(".tables")).to_contain_text("99+ unread")
    ana.page.get_by_role("link", name="The crypt").click()
    expect(ana.page.locator("#first-unread + .post")).to_contain_text("Linea 80.")
    expect(ana.post("Linea 80.")).to_be_in_viewport()

    scroller = ana.page.locator("#scroller")
    top = scroller.evaluate(
        """(it) => {
          it.scrollTop = 0;
          return it.querySelector(".post").getBoundingClientRect().bottom;
        }"""
    )
    expect(ana.post("Linea 30.")).to_be_attached()
    box = ana.post("Linea 75.").bounding_box()
    assert abs(box["y"] + box["height"] - top) < 2

    marta.say("/me Linea 200.")
    for last in (179, 200):
        scroller.evaluate("(it) => it.scrollTop = it.scrollHeight")
        expect(ana.post(f"Linea {last}.")).to_be_attached()
    shown = [
        int(re.search(r"\d+", text)[0]) for text in ana.log.locator(".prose").all_inner_texts()
    ]
    assert shown == list(range(shown[0], 201))

    ana.from_menu("Search")
    ana.page.get_by_label("Words to find").fill("LÍNEA 7")
    ana.page.keyboard.press("Enter")
    ana.page.locator(".hit", has_text="Linea 7.").get_by_role("link").click()
    expect(ana.log.locator(".sought")).to_contain_text("Linea 7.")
    expect(ana.log.locator(".sought")).to_be_in_viewport()
    button(ana.page, "Jump to the latest").click()
    expect(ana.post("Linea 200.")).to_be_in_viewport()


def watch_notices(scope):
    """Polling `getNotifications` would not do: Chromium drops any that it is about to show."""
    scope.evaluate(
        """() => {
          const show = ServiceWorkerRegistration.prototype.showNotification;
          self.shown = [];
          ServiceWorkerRegistration.prototype.showNotification = async function (title, options) {
            await show.call(this, title, options);
            self.shown.push(options.body);
          };
        }"""
    )
    return lambda: scope.evaluate("self.shown")


def test_notices_in_the_tab_and_from_the_browser(table):
    marta, ana = table("generic", "Ana")
    ana.context.grant_permissions(["notifications"])
    # There is no push service here, and asking Chromium's own would leave this machine.
    ana.page.evaluate("() => { PushManager.prototype.subscribe = () => Promise.reject() }")
    ana.from_menu("Notify me on this device")
    expect(ana.page.locator("#toast")).to_contain_text("while the table is open")

    # Playwright hears of events only during a call to the browser.
    worker = eventually(lambda: ana.page.title() and ana.context.service_workers)[0]
    in_page, in_worker = watch_notices(ana.page), watch_notices(worker)

    ana.page.evaluate(
        """() => {
          Object.defineProperty(document, "hidden", { value: true });
          document.hasFocus = () => false;
        }"""
    )
    marta.say("/whisper Ana: Behind you.")
    expect(ana.page).to_have_title("(1) Marta whispered to you · The crypt · Tirada")
    assert eventually(in_page) == ["Marta whispered to you"]

    devtools, registrations = ana.context.new_cdp_session(ana.page), []
    devtools.on(
        "ServiceWorker.workerRegistrationUpdated",
        lambda event: registrations.extend(event["registrations"]),
    )
    devtools.send("ServiceWorker.enable")
    eventually(lambda: in_page() and registrations)
    pushed = {"title": "The crypt", "body": "It is Ana's turn", "url": "/", "tag": "other"}
    pushed["stop"] = {"title": "Stop these notices", "url": "/unsubscribe/none"}
    devtools.send(
        "ServiceWorker.deliverPushMessage",
        {
            "origin": ana.home,
            "registrationId": registrations[0]["registrationId"],
            "data": json.dumps(pushed),
        },
    )
    assert eventually(in_worker) == ["It is Ana's turn"]
