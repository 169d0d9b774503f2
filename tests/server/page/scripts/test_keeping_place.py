"""A reader keeps their place: at the end of the log, in their scene, or where they stopped."""

import pytest
from playwright.sync_api import expect

from tests.server.page.scripts.test_drafts import arrives, cut_off, moves
from tests.support.people import button


def test_the_log_follows_new_posts_while_a_long_draft_is_written(table):
    marta, ana = table("generic", "Ana")
    marta.say("\n\n".join(["The rain goes on."] * 30))
    expect(ana.post("The rain")).to_be_visible()
    ana.text.press_sequentially("I think about it for a good while, and then " * 2, delay=20)

    marta.say("\n\n".join(["Thunder."] * 5), "A shot rings out.")

    expect(ana.post("A shot rings out.")).to_be_in_viewport(ratio=1)


def away(person):
    """Gives the table's address, as the list of tables has it."""
    address = person.page.url.partition("?")[0]
    person.page.goto(address.partition("/t/")[0])
    return address


def test_a_player_comes_back_to_what_they_have_not_read_and_their_draft_goes_on(table):
    marta, ana = table("generic", "Ana")
    ana.text.fill("I open the chest")
    address = away(ana)
    marta.say("The floor gives way.")
    moves(marta, "/scene Pit", "Pit")
    marta.say("It is dark down here.")
    moves(marta, "/scene Tunnel", "Tunnel")

    ana.page.goto(address)
    expect(arrives(ana, "First scene").post("The floor gives way.")).to_be_in_viewport()
    expect(ana.text).to_have_value("I open the chest")

    ana.status.get_by_role("link", name="Follow the story").click()
    expect(arrives(ana, "Tunnel").text).to_have_value("I open the chest")
    expect(ana.page.locator("#scenes summary")).to_have_text("Ended (2) 3 unread")


def test_with_nothing_left_to_read_they_come_back_to_the_new_scene(table):
    marta, ana = table("generic", "Ana")
    ana.text.fill("I open the chest")
    address = away(ana)
    moves(marta, "/scene Pit", "Pit")

    ana.page.goto(address)

    expect(arrives(ana, "Pit").text).to_have_value("I open the chest")


def test_a_phone_that_slept_through_the_end_of_a_scene_shows_it_first(table):
    marta, ana = table("generic", "Ana")
    link = cut_off(ana)
    marta.say("The floor gives way.")
    moves(marta, "/scene Pit", "Pit")
    link.is_up = True

    expect(ana.status.locator(".sequel")).to_be_visible()
    ana.answered()
    expect(ana.post("The floor gives way.")).to_be_in_viewport()


@pytest.fixture
def hiding(table):
    """The GM is in a hidden scene, and awaited in the open one, which another tab shows."""
    marta, _ = table("werewolf", "Ana")
    marta.say("---")
    in_the_open = marta.page.url
    moves(marta, "/parallel Cellar: hidden Ana", "Cellar")
    return marta, lambda: marta.context.request.get(in_the_open)


def test_an_import_is_saved_in_the_scene_where_it_was_begun(hiding):
    marta, open_another_tab = hiding
    marta.open("sheet").get_by_role("button", name="Ana").first.click()
    marta.panel.get_by_role("link", name="Import").click()
    open_another_tab()
    marta.page.get_by_label("Paste the sheet").fill("Fuerza 4")
    button(marta.page, "See what is understood").click()
    button(marta.page, "Save to Ana's sheet").click()

    expect(arrives(marta, "Cellar").post("Strength 4")).to_have_count(1)


def test_no_way_back_to_the_table_changes_the_scene(hiding):
    marta, open_another_tab = hiding
    page = marta.page

    def search():
        page.get_by_role("searchbox").fill("nothing")
        page.get_by_role("main").get_by_role("button").click()

    def revoke():
        button(page, "Revoke").first.click()
        marta.confirm()

    sessions = [
        ("search", search),
        ("invitations", page.locator("button[value=spectator]").click),
        ("invitations", revoke),
        ("chronicle", None),
        ("delete", None),
    ]
    for name, use in sessions:
        page.locator("[popovertarget=menu]").click()
        page.locator(f"#menu a[href*='/{name}']").click()
        open_another_tab()
        if use:
            with page.expect_navigation():
                use()
        page.locator("a.back").click()
        arrives(marta, "Cellar")

    with page.expect_navigation():
        marta.from_menu("English")
    arrives(marta, "Cellar").page.locator(".top > a[href='/']").click()
    page.get_by_role("link", name="The crypt").click()
    arrives(marta, "Cellar")
