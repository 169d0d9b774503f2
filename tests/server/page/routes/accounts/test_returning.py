"""Setting up mail, choosing notices and getting back in, in a browser."""

from urllib.parse import urljoin

from playwright.sync_api import expect

from tests.support.mailbox import mailbox
from tests.support.people import PASSWORD, button
from tests.support.servers import eventually


def go(person, path):
    person.page.goto(urljoin(person.page.url, path))
    return person.page


def test_a_member_gives_an_address_is_told_and_gets_back_in(server, table, person):
    marta, ana = table("generic", "Ana")
    at_the_table = marta.page.url
    with mailbox() as box:
        page = go(marta, "/server")
        page.get_by_label("SMTP server").fill("127.0.0.1")
        page.get_by_label("Port").fill(str(box.port))
        page.get_by_label("Encryption").select_option("none")
        page.get_by_label("Sender's address").fill("mesa@example.org")
        button(page.locator("form", has_text="SMTP server"), "Save").click()
        page.get_by_label("Send a test to").fill("marta@example.org")
        button(page, "Send a test").click()
        expect(page.get_by_role("status")).to_have_text("The test was sent.")
        assert len(box.take()) == 1

        ana.from_menu("Where and when to tell me")
        ana.page.get_by_label("Your e-mail address").fill("ana@example.org")
        ana.page.locator("[name=password]").fill(PASSWORD)
        button(ana.page, "Send me the link").click()
        expect(ana.page.get_by_role("status")).to_contain_text("We have sent you a link")
        go(ana, box.path())
        button(ana.page, "Confirm").click()
        expect(ana.page.get_by_role("heading")).to_have_text("Your address is confirmed.")
        go(ana, "/account/notices").get_by_label("A mention").uncheck()
        button(ana.page, "Save").click()
        expect(ana.page.get_by_label("A mention")).not_to_be_checked()
        ana.page.get_by_label("Time zone").scroll_into_view_if_needed()

        marta.page.goto(at_the_table)
        marta.connected().say("/whisper Ana: psst")
        eventually(lambda: box.letters)
        stranger = person("Nadie")
        stranger.page.goto(box.take()[0]["List-Unsubscribe"].strip("<>"))
        button(stranger.page, "Stop these notices").click()
        expect(stranger.page.get_by_role("heading")).to_contain_text("Done.")
        expect(go(ana, "/account/notices").get_by_label("A whisper")).not_to_be_checked()

        go(stranger, "/login").get_by_text("I forgot my password").click()
        stranger.page.get_by_label("Your name or e-mail").fill("ANA@example.org ")
        button(stranger.page, "E-mail me").click()
        eventually(lambda: box.letters)
        link = box.path()
    go(stranger, link).locator("[name=password]").fill("another long password")
    button(stranger.page, "Log in").click()
    expect(stranger.page.locator(".tables")).to_contain_text("The crypt")
    expect(go(ana, "/")).to_have_url(urljoin(at_the_table, "/login"))
    expect(go(ana, link).get_by_role("main")).to_contain_text("has been used")


def test_the_owners_link_and_a_devices_link_each_work_once(server, table, person):
    marta, ana = table("generic", "Ana")
    button(go(ana, "/account"), "Add another device").click()
    expect(ana.page.get_by_role("img", name="QR code")).to_be_visible()
    link, tablet = ana.page.locator(".copyable input").input_value(), person("Tablet")
    for _ in range(2):
        tablet.page.goto(link)
    button(tablet.page, "Log in").click()
    expect(tablet.page.locator("header nav")).to_contain_text("Ana")
    expect(go(tablet, link).get_by_role("main")).to_contain_text("has been used")

    button(go(ana, "/account"), "Add another device").click()
    unused = ana.page.locator(".copyable input").input_value()
    button(go(marta, "/people"), "A link for Ana").click()
    go(tablet, marta.page.locator(".copyable input").input_value())
    tablet.page.locator("[name=password]").fill("short")
    button(tablet.page, "Log in").click()
    expect(tablet.page.get_by_role("alert")).to_contain_text("password")
    tablet.page.locator("[name=password]").fill("another long password")
    button(tablet.page, "Log in").click()
    expect(tablet.page.locator(".tables")).to_be_visible()
    expect(go(tablet, unused).get_by_role("main")).to_contain_text("has been used")
