"""Setting up a bot, and linking a scene and an account, in the page."""

import pytest
from playwright.sync_api import expect

from tests.support.chats.discord import Discord
from tests.support.chats.pointing import point_at
from tests.support.chats.telegram import Telegram
from tests.support.people import button
from tests.support.site import Table, running_site
from tirada.server.http.requests import SESSION_COOKIE


@pytest.fixture(params=[Discord, Telegram], ids=lambda kind: kind.name)
def site_and_chat(request, tmp_path, monkeypatch):
    with running_site(tmp_path / "data") as site:
        running = request.param().running()
        chat = site.run(running.__aenter__())
        point_at(chat.name, chat.url, monkeypatch.setattr)
        yield site, chat
        site.run(running.__aexit__(None, None, None))


def test_from_a_token_to_a_line_at_the_table(site_and_chat, person):
    site, chat = site_and_chat
    table, home, service = Table(site), f"http://{site.address}", chat.name.title()

    def opened(who, path):
        visitor = person(who.name)
        visitor.context.add_cookies([{"name": SESSION_COOKIE, "value": who.secret, "url": home}])
        visitor.page.goto(home + path)
        return visitor

    def send_line(visitor, user, *where):
        site.run(chat.say(user, visitor.page.locator(".copyable input").input_value(), *where))

    owner = opened(site.person("Inés", is_owner=True), "/server")
    section = owner.page.locator(f"#{chat.name}")
    for token, outcome in ((chat.token + "x", "does not accept"), (chat.token, "Connected as")):
        section.locator("[name=token]").fill(token)
        button(section, "Save").click()
        expect(section).to_contain_text(outcome)
        assert chat.token not in owner.page.content()
    button(section, "Send a test").click()
    expect(owner.page.locator("main")).to_contain_text("First link your account")

    gm = opened(table.gm, table.path).connected()
    gm.from_menu("Discord and Telegram")
    button(gm.page, f"Link to a {service}").click()
    send_line(gm, 11)
    site.run(chat.shows("La cripta"))
    gm.page.get_by_role("link", name="I have sent it").click()
    expect(gm.page.locator("main")).to_contain_text(f"{service} · Los jueves")

    ana = opened(table["Ana"], table.path).connected()
    ana.from_menu("Discord and Telegram")
    expect(ana.page.locator("main")).to_contain_text("Los jueves")
    expect(button(ana.page, "Unlink")).to_have_count(0)
    ana.page.get_by_role("link", name="Link my account").click()
    button(ana.page, "Link my account").click()
    send_line(ana, 12, 12)
    site.run(chat.tells(12, "here you are"))
    ana.page.get_by_role("link", name="I have sent it").click()
    button(ana.page.locator(f"#{chat.name}"), "Send a test").click()
    site.run(chat.tells(12, "This is a test"))
    ana.page.goto(home + table.path)
    site.run(chat.say(12, "Abro la puerta"))
    expect(ana.post("Abro la puerta")).to_be_visible()

    button(gm.page, "Unlink").click()
    gm.confirm()
    expect(gm.page.locator("main")).to_contain_text("No scene of this table is linked")
    assert chat.faults == []
