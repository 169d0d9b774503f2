"""The page goes from scene to scene without loading again, and leaves each one's things there."""

import re

import pytest
from playwright.sync_api import expect

from tests.server.page.scripts.test_drafts import arrives, held_back, moves
from tests.server.page.test_accessibility import findings
from tests.support.people import button
from tests.support.samples import picture_file


@pytest.fixture
def seat(table):
    """As `table`, but the test fails if one of their pages loads again."""
    loads = []

    def seat(*arguments):
        people = table(*arguments)
        for each in people:
            each.page.on("domcontentloaded", lambda page: loads.append(page.url))
        return people

    yield seat
    assert loads == []


def test_everyone_follows_the_story_and_plays_on(seat):
    marta, ana = seat("generic", "Ana")
    marta.say("The door gives way.")
    expect(ana.post("The door")).to_be_in_viewport()
    before = ana.page.url
    ana.text.fill("Half a thought")

    moves(marta, "/scene The roof", "The roof")

    expect(arrives(ana, "The roof").text).to_have_value("Half a thought")
    assert before != ana.page.url == marta.page.url
    for each in (marta, ana):
        expect(each.post("The door")).to_have_count(0)
        expect(each.text).to_be_focused()
        expect(each.page.locator("#announcer")).to_contain_text("You are now in “The roof”")
    ana.say("What a view.")
    expect(marta.post("What a view.")).to_be_in_viewport()


def test_choosing_a_scene_and_going_back_and_forward(seat):
    marta, ana = seat("generic", "Ana")
    marta.say("Upstairs.")
    moves(marta, "/parallel Cellar: Ana", "Cellar")
    marta.say("Downstairs.")
    page, first = ana.page, ana.page.url
    expect(page).to_have_title(re.compile(r"^\(\d\) The crypt"))

    ana.go_to_scene("Cellar")
    expect(ana.post("Downstairs.")).to_be_in_viewport()
    expect(page.get_by_role("region", name="Cellar")).to_be_focused()
    expect(page).to_have_title("The crypt · Tirada")
    assert page.url == marta.page.url
    assert findings(ana) == []
    ana.text.fill("For the cellar")

    page.go_back()
    expect(arrives(ana, "First scene").post("Upstairs.")).to_be_in_viewport()
    expect(ana.text).to_have_value("")
    assert page.url == first

    page.go_forward()
    expect(arrives(ana, "Cellar").text).to_have_value("For the cellar")
    expect(page.locator("#scenes [aria-current]")).to_contain_text("Cellar")


def test_a_page_that_has_moved_shows_what_a_new_one_would(seat):
    marta, _ = seat("werewolf", "Ana")
    marta.say("/task Hatch: dif 8 needed 3", "/turns Ana")
    moves(marta, "/parallel Cellar: hidden Ana", "Cellar")
    outline = """() => [
      document.title,
      ...document.body.innerText.split("\\n"),
      ...[...document.querySelectorAll("a[href], form[action], [name=next]")].map(
        (it) => it.getAttribute("href") ?? it.getAttribute("action") ?? it.value,
      ),
    ]"""

    for scene in ("Off-topic", "First scene", "Cellar"):
        marta.go_to_scene(scene).answered()
        fresh = marta.context.new_page()
        fresh.goto(marta.page.url)
        for page in (fresh, marta.page):
            expect(page.locator("body[data-connected] #panel:not([aria-busy])")).to_be_visible()
            page.locator("#first-unread, #announcer p").evaluate_all(
                "(all) => all.forEach((it) => it.remove())"
            )
        assert marta.page.evaluate(outline) == fresh.evaluate(outline)
        fresh.close()


def test_a_notice_from_another_scene_leads_there(seat):
    marta, ana = seat("generic", "Ana")
    moves(marta, "/parallel Cellar: Ana", "Cellar")
    marta.say("/whisper Ana: Behind you.")

    ana.page.get_by_role("link", name="Marta whispered to you").click()

    expect(arrives(ana, "Cellar").post("Behind you.")).to_be_in_viewport()


def test_whoever_ends_a_scene_sets_out_for_the_next_once(seat):
    [marta] = seat("generic")
    with held_back(marta, "**/t/*?scene=*") as requests:
        marta.say("/scene The roof")  # both the news and the answer have come
        expect(marta.status.locator(".sequel")).to_be_visible()

    arrives(marta, "The roof")
    assert len(requests) == 1
    marta.page.go_back()
    expect(arrives(marta, "First scene").status.locator(".sequel")).to_be_visible()


def test_the_last_scene_chosen_is_the_one_shown(seat):
    marta, _ = seat("generic", "Ana")
    moves(marta, "/parallel Cellar: Ana", "Cellar")
    with held_back(marta, "**/t/*?scene=*"):
        for name in ("Off-topic", "First scene"):
            marta.page.locator("#scenes").get_by_role("link", name=name).click()

    arrives(marta, "First scene").page.go_back()
    arrives(marta, "Cellar")


def test_what_was_begun_in_a_hidden_scene_stays_there(seat):
    marta, _, kerr = seat("generic", "Ana", "Kerr")
    moves(marta, "/parallel Cellar: hidden Ana", "Cellar")
    field = marta.unfold("Ask for a roll").get_by_role("textbox").first
    field.fill("poison")
    marta.say("/help")
    marta.whisper_to("Ana")
    marta.text.fill("The cup is poisoned")
    picture = {"name": "cup.png", "mimeType": "image/png", "buffer": picture_file()}

    with held_back(marta, "**/pictures?*"):
        marta.page.locator("#picture").set_input_files(picture)
        marta.go_to_scene("First scene")
        for left in (marta.reply, marta.page.locator("#attached")):
            expect(left).to_be_hidden()
        expect(marta.text).to_have_value("")
        expect(field).to_have_value("")
    marta.say("Nothing happens.")

    expect(kerr.log.locator(".post").last).to_contain_text("Nothing happens.")
    expect(kerr.log.locator(".picture")).to_have_count(0)
    expect(marta.go_to_scene("Cellar").text).to_have_value("The cup is poisoned")
    expect(marta.page.locator("#whispering")).to_contain_text("Ana")
    expect(marta.page.locator("#attached img")).to_be_visible()


def test_a_question_asked_in_one_scene_is_not_answered_in_another(seat):
    marta, _ = seat("generic", "Ana")
    moves(marta, "/parallel Cellar: hidden Ana", "Cellar")
    marta.say("A secret.")
    marta.act_on(marta.post("A secret."), "Remove")
    expect(marta.page.locator("#confirm")).to_be_visible()

    marta.page.go_back()

    expect(arrives(marta, "First scene").page.locator("#confirm")).to_be_hidden()
    expect(marta.go_to_scene("Cellar").post("A secret.")).to_be_visible()


def test_a_rewrite_is_saved_in_its_own_scene(seat):
    marta, ana = seat("generic", "Ana")
    moves(marta, "/parallel Cellar: hidden Ana", "Cellar")
    marta.say("A secret.")
    marta.act_on(marta.post("A secret."), "Edit")
    marta.page.get_by_label("The post's text").fill("A darker secret.")

    marta.page.go_back()
    arrives(marta, "First scene").tap(marta.page.locator("#editor"), "Save")

    expect(marta.post("secret")).to_have_count(0)
    expect(ana.go_to_scene("Cellar").post("A darker secret.")).to_be_visible()


def test_a_scene_that_cannot_be_reached_leaves_the_reader_where_they_were(seat):
    marta, _ = seat("generic", "Ana")
    moves(marta, "/parallel Cellar: hidden Ana", "Cellar")
    address = marta.page.url
    marta.page.route("**/t/*?scene=*", lambda route: route.abort("connectionfailed"))

    marta.page.go_back()

    expect(marta.trouble).to_contain_text("cannot be reached")
    expect(arrives(marta, "Cellar").page).to_have_url(address)


def test_a_page_drawn_in_another_language_is_loaded_whole(server, table):
    [marta] = table("generic")
    other_tab = marta.context.new_page()
    other_tab.goto(marta.page.url)
    other_tab.locator("[popovertarget=menu]").click()
    with other_tab.expect_navigation():
        button(other_tab, "Español").click()

    marta.page.locator("#scenes a").last.click()

    expect(marta.page.locator(".rail h2").first).to_have_text("Escenas")
