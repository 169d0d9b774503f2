"""Passing an invitation on, and knowing from where it will open."""

import pytest
from playwright.sync_api import expect

from tests.support.people import button
from tirada.server.page.reach import reach_of


@pytest.mark.parametrize(
    ("reach", "hosts"),
    [
        ("computer", "localhost:8000 127.0.0.1 [::1]:8000 0.0.0.0:8000 mesa.localhost"),
        ("network", "192.168.1.20:8000 10.0.0.2 [fd00::1] portatil:8000 portatil.local"),
        ("anywhere", "mesa.example.org 93.184.216.34 notlocalhost.org"),
    ],
)
def test_an_address_tells_how_far_it_reaches(reach, hosts):
    assert {reach_of(f"http://{host}/join/x") for host in hosts.split()} == {reach}


def test_a_link_that_works_only_here_says_so(table):
    [marta] = table("generic")
    button(marta.page, "Invite players").click()

    expect(marta.page.get_by_role("note")).to_contain_text("only on this computer")
    expect(marta.page.get_by_role("note")).to_contain_text("--share")
    expect(marta.page.locator(".qr")).to_have_count(0)


def test_a_public_link_is_shared_and_shown_as_a_code(stand_in, start_server, person):
    server, marta = start_server("--share"), person("Marta")
    page = marta.page
    page.add_init_script("navigator.share = async (what) => { window.shared = what }")
    site, _, token = server.owner_link.partition("/setup/")
    marta.sign(f"{server.url}/setup/{token}").create_table("The crypt", "generic")
    button(page, "Invite players").click()

    button(page, "Share").click()
    page.get_by_text("QR code").click()

    link = page.get_by_label("For players").input_value()
    assert link.startswith(f"{site}/join/")
    assert page.evaluate("shared") == {"title": "The crypt", "url": link}
    expect(page.locator(".qr")).to_be_visible()
    expect(page.get_by_role("note")).to_have_count(0)
