"""What is written and not yet posted reaches only the scene and the readers that it was for."""

import re
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests.support.people import PASSWORD, button
from tests.support.servers import eventually


class Link:
    """One tab's socket, which can be cut as a sleeping phone's is."""

    def __init__(self, person):
        self.is_up, self._sockets = True, []
        person.page.route_web_socket("**/socket?*", self._connect)
        person.page.reload()
        person.connected()

    def cut(self):
        self.is_up = False
        while self._sockets:
            self._sockets.pop().close()

    def _connect(self, socket):
        if self.is_up:
            socket.connect_to_server()
            self._sockets.append(socket)
        else:
            socket.close()


def cut_off(person):
    link = Link(person)
    link.cut()
    return link


@contextmanager
def held_back(person, pattern):
    """Those requests of theirs wait until the block ends. Gives the list of them."""
    routes = []
    person.page.route(pattern, lambda route: routes.append(route))
    yield routes
    eventually(lambda: person.page.title() and routes)  # Playwright hears only during a call
    for route in routes:
        route.continue_()
    person.page.unroute(pattern)


def second_tab(person):
    tab = person.context.new_page()
    tab.goto(person.page.url)
    expect(tab.locator("body[data-connected]")).to_be_attached()
    return tab


def arrives(person, scene):
    expect(person.page.locator(".titles p")).to_have_text(scene)
    return person.connected()


def moves(gm, line, scene):
    gm.write(line)
    arrives(gm, scene)


def test_a_tab_left_open_sends_nothing_as_the_next_account(server, table):
    marta, ana, _ = table("generic", "Ana", "Kerr")
    link = cut_off(ana)
    ana.write("/whisper gm: I am the traitor")
    ana.context.request.post(f"{server.url}/login", form={"name": "Kerr", "password": PASSWORD})

    with ana.page.expect_navigation():
        link.is_up = True
    ana.connected().write("Kerr here.")

    expect(marta.post("Kerr here")).to_be_visible()
    expect(marta.post("traitor")).to_have_count(0)


def test_logging_out_forgets_drafts_where_the_browser_would_not(server, table):
    [marta] = table("generic")
    marta.text.fill("A secret plan")
    marta.page.goto(f"{server.url}/account")
    marta.page.route("**/logout", lambda route: route.fulfill(body="no Clear-Site-Data"))

    with marta.page.expect_navigation():
        marta.page.locator("form[action='/logout'] button").click()

    assert marta.page.evaluate("localStorage.length") == 0


def test_a_line_behind_a_move_to_a_hidden_scene_is_not_posted_in_the_open(table):
    marta, _, kerr = table("generic", "Ana", "Kerr")
    link = cut_off(marta)
    marta.write("/parallel Cellar: hidden Ana")
    marta.write("Kerr is the traitor.")
    link.is_up = True

    arrives(marta, "Cellar")
    expect(marta.text).to_have_value("Kerr is the traitor.")
    expect(marta.trouble).to_contain_text("before changing scene")
    kerr.answered()
    expect(kerr.post("traitor")).to_have_count(0)


def test_a_line_written_while_the_hidden_scene_loads_is_not_posted_in_the_open(table):
    marta, _, kerr = table("generic", "Ana", "Kerr")
    with held_back(marta, "**/t/*?scene=*"):
        marta.say("/parallel Cellar: hidden Ana")
        marta.write("Kerr is the traitor.")

    expect(arrives(marta, "Cellar").text).to_have_value("Kerr is the traitor.")
    kerr.answered()
    expect(kerr.post("traitor")).to_have_count(0)


def test_a_page_that_never_left_goes_on_once_it_is_used_again(table):
    marta, ana = table("generic", "Ana")
    marta.page.route("**/t/*?scene=*", lambda route: route.abort("connectionfailed"))
    marta.write("/parallel Cellar: hidden Ana")
    expect(marta.trouble).to_contain_text("cannot be reached")

    marta.write("Still here.")
    expect(marta.trouble).to_contain_text("before changing scene")
    marta.say(marta.text.input_value())

    expect(ana.post("Still here")).to_have_count(1)


def test_a_waiting_line_is_sent_though_storage_was_cleared(table):
    marta, ana = table("generic", "Ana")
    link = cut_off(ana)
    ana.write("Written on the train")
    ana.page.evaluate("localStorage.clear()")
    link.is_up = True

    expect(marta.post("train")).to_have_count(1)


@pytest.mark.parametrize(("sequel", "carried"), [("Crypt", True), ("First scene", False)])
def test_a_hidden_scenes_draft_follows_the_story_only_among_the_same_readers(
    table, sequel, carried
):
    marta, ana = table("generic", "Ana")
    moves(marta, "/scene Road", "Road")
    moves(marta, "/parallel Cellar: hidden Ana", "Cellar")
    arrives(ana, "Road").go_to_scene("Cellar")
    ana.text.fill("I poison the cup")

    moves(marta, f"/scene {sequel}", sequel)
    if not carried:
        ana.status.locator(".sequel").click()

    expect(arrives(ana, sequel).text).to_have_value("I poison the cup" if carried else "")


def test_a_draft_left_in_a_hidden_scene_is_pointed_out(table):
    marta, ana = table("generic", "Ana")
    moves(marta, "/scene Road", "Road")
    moves(marta, "/parallel Cellar: hidden Ana", "Cellar")
    arrives(ana, "Road").go_to_scene("Cellar").text.fill("I poison the cup")
    moves(marta, "/scene First scene", "First scene")
    ana.status.locator(".sequel").click()

    arrives(ana, "First scene").go_to_scene(re.compile("Cellar.*draft"))
    expect(ana.text).to_have_value("I poison the cup")


def test_a_line_for_a_scene_that_ended_meanwhile_comes_back_in_the_next(table):
    marta, ana = table("generic", "Ana")
    link = cut_off(ana)
    ana.write("Written on the train")
    moves(marta, "/scene Tower", "Tower")
    link.is_up = True

    expect(arrives(ana, "Tower").text).to_have_value("Written on the train")


def test_a_hidden_scenes_line_comes_back_only_there(table):
    marta, ana = table("generic", "Ana")
    moves(marta, "/scene Road", "Road")
    moves(marta, "/parallel Cellar: hidden Ana", "Cellar")
    link = cut_off(arrives(ana, "Road").go_to_scene("Cellar"))
    ana.write("I poison the cup")
    moves(marta, "/scene First scene", "First scene")
    link.is_up = True

    expect(arrives(ana, "First scene").trouble).to_contain_text("kept as a draft")
    expect(ana.text).to_have_value("")


def test_refused_lines_come_back_in_their_order(table):
    marta, ana = table("generic", "Ana")
    link = cut_off(ana)
    for text in ("One", "Two", "Three"):
        ana.write(text)
    marta.say("---")
    link.is_up = True

    expect(ana.unsent.locator("p")).to_have_text(["Two", "Three"])
    expect(ana.text).to_have_value("One")


def test_refused_lines_keep_their_own_voice_and_audience(table):
    marta, ana, kerr = table("generic", "Ana", "Kerr")
    link = cut_off(ana)
    ana.page.get_by_label("Do", exact=True).check()
    ana.write("draws her knife")
    ana.write("Who goes there?")
    ana.whisper_to("Kerr")
    ana.write("Run.")
    marta.say("---")
    link.is_up = True
    expect(ana.unsent).to_have_count(2)
    marta.say("---")

    ana.page.reload()
    ana.connected().say(ana.text.input_value())
    expect(ana.unsent.last).to_contain_text("Whisper to Kerr")
    ana.tap(ana.unsent.first, "Send again")
    button(ana.unsent, "Edit").click()
    ana.say("Run, now.")

    expect(ana.unsent).to_have_count(0)
    expect(kerr.post("knife")).to_have_class("post action")
    expect(kerr.post("Who goes there?")).to_have_class("post speech")
    expect(kerr.post("Run, now.")).to_have_class("post speech whispered")


def test_a_roll_that_one_tab_gave_back_is_not_sent_by_another(table):
    marta, ana = table("generic", "Ana")
    link = cut_off(ana)
    ana.write("/roll 1d1000 (once)")
    marta.say("---")
    tab = second_tab(ana)
    expect(tab.locator("#text")).to_have_value("/roll 1d1000 (once)")
    marta.say("---")
    tab.locator(".entry button").click()
    expect(marta.post("once")).to_have_count(1)

    link.is_up = True
    ana.say("Back again.")

    expect(marta.post("Back again")).to_be_visible()
    expect(marta.post("once")).to_have_count(1)


def test_two_tabs_share_one_draft(table):
    _, ana = table("generic", "Ana")
    tab = second_tab(ana)

    ana.text.fill("I open the door")
    expect(tab.locator("#text")).to_have_value("I open the door")
    tab.locator(".entry button").click()
    expect(ana.text).to_have_value("")
