"""Typing: completion, help, live odds, bad input, and text that must stay text."""

from playwright.sync_api import expect

from tests.support.people import button

MARKUP = "<img src=x onerror=alert(1)><script>alert(2)</script>"
ODD_NAME = "<i>O'Hara & co</i>"


def test_completion_help_and_odds(table):
    [marta] = table("cthulhutech")
    keyboard, options = marta.page.keyboard, marta.page.locator("#suggestions li")
    marta.say("/npc Old Warden: Computers 2")
    marta.text.press_sequentially("/com")
    expect(options.first).to_contain_text("/combat")
    marta.text.fill("/as old w")
    expect(options).to_have_text(["Old Warden"])
    keyboard.press("Tab")
    keyboard.type(": /ro")
    keyboard.press("ArrowDown")
    keyboard.press("Enter")
    keyboard.type("compu")
    options.click()
    keyboard.type(" dif 8")
    expect(marta.text).to_have_value("/as Old Warden: /roll Computers dif 8")
    expect(marta.page.locator("#chance summary").first).to_contain_text("81% to succeed")
    keyboard.press("Enter")
    expect(marta.log.locator(".card .die")).to_have_count(2)
    expect(marta.page.locator("#chance")).to_be_empty()

    marta.say("/odds 2d6 dif 7")
    expect(marta.reply.locator(".chart rect.marked")).to_have_count(6)
    marta.say("/ayuda suma")
    button(marta.reply, "/sum 4d6kh3").click()
    keyboard.press("Enter")
    expect(marta.log.locator(".card").last.locator(".die.dropped")).to_have_count(1)
    expect(marta.reply).to_be_hidden()


def test_bad_input_is_explained_to_its_sender_and_the_draft_stays(table):
    marta, ana = table("generic", "Ana")
    for typed, reason in (
        ("/rol 2d6", "/roll"),
        ("/roll 2d6 +", "position"),
        ("/odds 2d", "position"),
        ("x" * 20_001, "20000"),
    ):
        ana.write(typed)
        expect(ana.trouble).to_contain_text(reason)
        expect(ana.text).to_have_value(typed)
        expect(ana.reply).to_be_hidden()
    ana.say("That is all.")
    expect(marta.log.locator(".post:not(.notice) .content")).to_have_text(["That is all."])
    expect(marta.trouble).to_be_hidden()


def test_what_users_write_stays_text(server, person):
    marta = person("Marta").sign(server.owner_link).create_table(MARKUP, "cthulhutech")
    odd = person(ODD_NAME).join(marta.invitation())
    odd.say(MARKUP, f"/roll 2d6 # {MARKUP}", "[x](javascript:alert(3)) ![y](http://127.0.0.1:9/y)")
    odd.say(f"/whisper Marta: **{MARKUP}**")
    marta.say(f'/ask "{ODD_NAME}": 1d6 # {MARKUP}', f"/task {ODD_NAME}: dif 8")
    expect(odd.status).to_contain_text(MARKUP)
    expect(marta.post(MARKUP)).to_have_count(4)
    expect(marta.page.locator("h1")).to_have_text(MARKUP)
    expect(odd.open("sheet").locator("h2")).to_have_text(ODD_NAME)
    marta.tap(marta.open("desk"), ODD_NAME, exact=True)
    expect(odd.status).to_contain_text(f"{ODD_NAME} has the floor")

    injected = "img[src], body script, [href^=javascript], i:text-is('O\\'Hara & co')"
    for page in (marta.page, odd.page):
        expect(page.locator(injected)).to_have_count(0)
    for path in (marta.page.url.split("?")[0] + "/search?words=script", server.url):
        marta.page.goto(path)
        expect(marta.page.locator("main")).to_contain_text(MARKUP)
        expect(marta.page.locator(injected)).to_have_count(0)


def test_a_line_outlives_its_page_and_is_posted_once(server, table):
    marta, ana = table("generic", "Ana")
    address = ana.page.url
    server.kill()
    ana.write("/roll 1d20 (first)")
    ana.write("/rol 1d20 (second)")
    ana.write("Third")
    ana.page.goto("about:blank")
    server.start()
    ana.page.goto(address)
    expect(marta.post("Third")).to_have_count(1)
    expect(marta.post("first")).to_have_count(1)
    expect(ana.text).to_have_value("/rol 1d20 (second)")
    expect(ana.trouble).to_contain_text("/roll")


def test_a_whisper_to_someone_who_has_left_is_not_said_aloud(table):
    marta, ana, kerr = table("generic", "Ana", "Kerr")
    button(ana.page, "Whisper, rolls, picture and more").click()
    ana.page.locator("#recipients").get_by_label("Kerr").check()
    marta.say("/kick Kerr", "/retire Kerr")
    expect(kerr.page.locator("#problem")).to_be_visible()
    ana.write("It was me.")
    expect(ana.trouble).to_contain_text("Kerr")
    expect(ana.text).to_have_value("It was me.")


def test_a_refused_whisper_does_not_take_another_to_its_own_readers(server, table):
    _, ana, kerr, eva = table("generic", "Ana", "Kerr", "Eva")

    server.kill()
    ana.whisper_to("Kerr")
    ana.write("/rol 1d6")
    ana.whisper_to("Eva")
    ana.text.fill("Kerr is the traitor.")
    server.start()
    expect(ana.trouble).to_contain_text("/roll")
    expect(ana.unsent).to_contain_text("Whisper to Kerr")

    ana.say(ana.text.input_value())
    expect(eva.post("traitor")).to_be_visible()
    kerr.answered()
    expect(kerr.post("traitor")).to_have_count(0)


def test_a_roll_whose_answer_is_lost_is_not_rolled_again(table):
    marta, ana = table("generic", "Ana")
    sent = []

    def cut_after_the_first_line(browser):
        server = browser.connect_to_server()

        def forward(frame):
            if '"type":"send"' in frame:
                sent.append(frame)
                server.on_message(browser.send if len(sent) > 1 else lambda _: browser.close())
            server.send(frame)

        server.on_message(browser.send)
        browser.on_message(forward)

    ana.page.route_web_socket("**/socket?*", cut_after_the_first_line)
    ana.page.reload()
    ana.connected().say("/roll 1d1000 (once)")
    marta.answered()
    assert len(sent) == 2
    for each in (marta, ana):
        expect(each.post("once")).to_have_count(1)
