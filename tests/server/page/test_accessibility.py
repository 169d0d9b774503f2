"""Every kind of page, in each game's look and both themes, checked by axe-core; and page weight."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support.people import DESKTOP, button

AXE = Path(__file__).parents[3] / "node_modules" / "axe-core" / "axe.min.js"
MOST_BYTES = 200_000

EVERY_POST = (
    "/story The long night",
    "# Dusk\nA *cold* wind, and [a map](https://example.org).\n> Quoted\n- Who is there?",
    "/ooc Back soon",
    "/whisper Ana: Behind you.",
    "/blind 2d6 dif 7",
    "/sum 4d6kh3",
    "/undo",
    "/as Ana: /me draws",
    "/as Ana: /sum 6d10>=6f1 dif 2",
    "/ask Ana: 2d6 dif 9",
    "/deadline 1 d",
)


def findings(person):
    """Serious and critical ones, in both themes. Nothing may be wider than the screen, either."""
    if not AXE.exists():
        pytest.skip("axe-core is not installed: run npm ci.")
    page, found = person.page, []
    expect(page.locator("[aria-disabled], [aria-busy]")).to_have_count(0)
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text())
    for theme in ("dark", "light"):
        page.emulate_media(color_scheme=theme, reduced_motion="reduce")
        found += [
            (theme, each["id"], node["html"][:160], node["failureSummary"])
            for each in page.evaluate("axe.run({ resultTypes: ['violations'] })")["violations"]
            for node in each["nodes"]
            if each["impact"] in ("serious", "critical")
        ]
    boxes = page.locator("html, #scroller, #panel > *, .dock")
    too_wide = "(all) => all.filter((it) => it.scrollWidth > it.clientWidth + 1).map((it) => it.id)"
    return found + boxes.evaluate_all(too_wide)


@pytest.mark.parametrize("game", ["cthulhutech", "werewolf", "generic"])
def test_the_table(table, game):
    marta, ana = table(game, "Ana")
    marta.say(*EVERY_POST)
    if game != "generic":
        marta.say("/npc Thug:", "/task Hatch: dif 8 needed 3", "/combat Ana against Thug")
    marta.unfold("Ask for a roll")
    marta.say("/odds 2d6 dif 7")
    expect(marta.reply.locator(".chart")).to_be_visible()
    assert findings(marta) == []

    button(ana.page, "Whisper, rolls, picture and more").click()
    ana.write("/nonsense")
    expect(ana.trouble).to_be_visible()
    ana.text.fill("/")
    expect(ana.page.get_by_role("listbox", name="Suggestions")).to_be_visible()
    assert findings(ana) == []
    for panel in ("sheet", "turns"):
        ana.open(panel)
        assert findings(ana) == []


def test_the_pages_around_it(server, person):
    marta = person("Marta")
    marta.page.goto(server.owner_link)
    assert findings(marta) == []
    marta.sign(server.owner_link).create_table("The crypt", "werewolf")
    link, table = marta.invitation(), marta.page.url.split("?")[0]
    marta.say("A cold wind.")
    marta.page.locator(".tabs [data-show=rail]").click()
    marta.page.locator("[popovertarget=menu]").click()
    assert findings(marta) == []
    addresses = [f"{server.url}/{path}" for path in ("", "account", "people", "nowhere")]
    for address in (
        *addresses,
        f"{table}/invitations",
        f"{table}/delete",
        f"{table}/search?words=wind",
    ):
        marta.page.goto(address)
        assert findings(marta) == []
    stranger = person("Sol")
    for address in (link, f"{server.url}/login"):
        stranger.page.goto(address)
        assert findings(stranger) == []


def test_a_cold_load_is_light(table, person, record_property):
    marta, ana = table("cthulhutech", "Ana")
    deeds = [f"/me does thing {n}, at some length.\n/sum 8d10" for n in range(25)]
    marta.say("\n".join(deeds[:20]), "\n".join(deeds[20:]))
    address = ana.page.url
    cold = person("Ana", DESKTOP, storage_state=ana.context.storage_state())
    requests, frames = [], []
    cold.page.on("requestfinished", lambda request: requests.append(request))
    cold.page.on("websocket", lambda it: it.on("framereceived", lambda data: frames.append(data)))
    cold.page.goto(address)
    expect(button(cold.panel, "Strength")).to_be_visible()
    cold.answered()
    assert cold.log.locator(".post").count() >= 50
    moved = sum(sum(each.sizes().values()) for each in requests)
    moved += sum(len(frame.encode()) for frame in frames)
    record_property("bytes", moved)
    assert moved <= MOST_BYTES
