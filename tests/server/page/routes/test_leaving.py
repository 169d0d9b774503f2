"""Taking back one's words, and losing, handing over or giving up one's place."""

import zipfile

from playwright.sync_api import expect

from tests.support.people import PASSWORD, button


def test_a_player_removes_their_own_post_and_no_roll(table):
    marta, ana, kerr = table("generic", "Ana", "Kerr")
    ana.say("Regrettable.", "/roll 1d6")
    kerr.post("Regrettable.").get_by_role("button", name="Post options").click()
    expect(button(kerr.page.locator("#post-menu"), "Remove")).to_be_hidden()

    ana.act_on(ana.post("Regrettable."), "Remove")
    ana.confirm()

    for each in (marta, ana, kerr):
        expect(each.log.locator(".removed")).to_contain_text("Its author removed this post.")
        expect(each.log).not_to_contain_text("Regrettable.")
        expect(each.log.locator(".card")).to_have_count(1)


def test_a_removed_player_is_told_and_finds_their_draft_on_coming_back(table):
    marta, ana = table("generic", "Ana")
    ana.text.fill("Half a thought")
    marta.open("desk")
    button(marta.unfold("Members").get_by_role("group", name="Ana"), "Remove").click()
    expect(marta.page.locator("#question")).to_contain_text("links")
    marta.confirm()

    expect(ana.page.locator("#problem")).to_contain_text("The GM has removed you")
    expect(ana.page.get_by_label("What you had not sent")).to_have_value("Half a thought")

    ana.page.goto(marta.invitation())
    button(ana.page, "Take my seat").click()
    expect(ana.connected().text).to_have_value("Half a thought")


def test_a_spectator_starts_playing_by_a_link_and_takes_over_from_the_last_gm(
    server, table, person
):
    [marta] = table("generic")
    luz = person("Luz").join(marta.invitation("spectator"))
    luz.page.goto(marta.invitation())
    button(luz.page, "Start playing").click()
    luz.connected().say("I am in.")

    marta.from_menu("Leave the table")
    marta.confirm()
    marta.page.get_by_label("Luz").check()
    button(marta.page, "Hand it over and leave").click()
    marta.confirm()

    expect(marta.page.locator("main")).to_contain_text("You have none yet")
    expect(luz.page.locator(".tabs [data-panel=desk]")).to_be_visible()


def test_a_member_changes_their_name_takes_their_data_and_goes(server, table):
    marta, ana = table("generic", "Ana")
    ana.say("Regrettable.")
    ana.from_menu("My account")
    ana.page.get_by_label("Your name").fill("Anita")
    button(ana.page, "Change the name").click()
    expect(marta.log).to_contain_text("Ana is now called Anita.")

    with ana.page.expect_download() as download:
        ana.page.get_by_role("link", name="Download my data").click()
    with zipfile.ZipFile(download.value.path()) as bundle:
        assert any(b"Regrettable." in bundle.read(name) for name in bundle.namelist())

    ana.page.get_by_role("link", name="Delete my account").click()
    ana.page.get_by_label("Erase them").check()
    for password, outcome in (("a wrong one", "is wrong"), (PASSWORD, "has been deleted")):
        ana.page.get_by_label("Password").fill(password)
        button(ana.page, "Delete for good").click()
        ana.confirm()
        expect(ana.page.locator("main")).to_contain_text(outcome)
    expect(marta.log).not_to_contain_text("Regrettable.")
    assert ana.page.evaluate("localStorage.length") == 0


def test_the_owner_removes_an_account(server, table):
    marta, ana = table("generic", "Ana")
    marta.page.goto(f"{server.url}/people")
    marta.page.get_by_role("link", name="Delete Ana's account").click()
    marta.page.get_by_label("Type the account's name").fill("Ana")
    button(marta.page, "Delete for good").click()
    marta.confirm()

    expect(marta.page.get_by_role("heading", name="The server's accounts")).to_be_visible()
    expect(marta.page.locator("main")).not_to_contain_text("Ana")
    expect(button(ana.page, "Log in")).to_be_visible()


def test_a_notice_is_whole_on_a_phone(table):
    marta, ana = table("generic", "Ana")
    marta.say("/npc The warden of the seventh gate keeper of all its keys")
    ana.open("turns")
    marta.say("/as The warden of the seventh gate keeper of all its keys: /whisper Ana: Psst.")
    toast = ana.page.locator("#toast")
    expect(toast).to_contain_text("all its keys")
    assert toast.evaluate("it => it.scrollWidth <= it.clientWidth")
