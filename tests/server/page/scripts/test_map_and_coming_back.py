"""A scene's map, and what helps a member who is away or on another device."""

from io import BytesIO

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.support.people import button


def a_map():
    Image.new("RGB", (800, 600), "darkseagreen").save(file := BytesIO(), "PNG")
    return {"name": "map.png", "mimeType": "image/png", "buffer": file.getvalue()}


def touch(person, *steps):
    """Each step is where every finger is."""
    session = person.page.context.new_cdp_session(person.page)
    for kind, fingers in zip(["Start", *["Move"] * len(steps)], steps, strict=False):
        points = [{"x": x, "y": y, "id": id} for id, (x, y) in enumerate(fingers)]
        session.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def test_markers_move_by_touch_and_by_keyboard_and_a_hidden_one_stays_with_the_gm(table):
    gm, ana = table("generic", "Ana")
    slow = []
    gm.page.route("**/map.js", lambda request: slow.append(request))
    button(gm.open("desk"), "Map").click()
    gm.panel.locator("#map-picture").set_input_files(a_map())
    expect(gm.panel.locator(".map")).to_be_visible()  # though its script has not come
    slow.pop().continue_()
    form = gm.panel.locator("form", has_text="Or a place")
    form.locator("input").first.fill("Trap")
    form.get_by_label("Hidden").check()
    gm.tap(form, "Add")
    gm.say("/marker Well: 900 100", "/map scale 100")

    ana.page.locator("#to-map button").click()
    ana.tap(ana.panel, "Put Ana on the map")
    ground, hers = ana.panel.locator(".ground"), ana.panel.locator("[data-move]")
    expect(ground.locator("> img")).to_have_js_property("naturalWidth", 800)
    expect(hers).to_be_visible()
    assert "Trap" not in ana.page.content()
    box, width = hers.bounding_box(), ground.bounding_box()["width"]
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    touch(ana, [(x, y)], [(x + 20, y)], [(x + width / 5, y)])
    expect(ana.panel).to_contain_text("40 m, east")
    for _ in range(5):
        hers.press("ArrowRight")
    expect(ana.panel).to_contain_text("30 m, east")
    expect(gm.panel.locator(".marker", has_text="Ana")).to_have_attribute("data-x", "600")
    gm.say("/marker Well: 1000 750")
    well = ana.panel.locator(".marker", has_text="Well")
    expect(well).to_have_attribute("data-x", "1000")
    expect(well.locator(".name")).to_be_in_viewport(ratio=0.9)
    touch(ana, [(150, y + 90), (200, y + 90)], [(125, y + 90), (225, y + 90)])
    assert ground.bounding_box()["width"] > 1.8 * width


def test_whoever_comes_back_is_told_the_gist_and_goes_to_it(table):
    gm, ana = table("generic", "Ana")
    address = ana.page.url
    ana.page.goto("about:blank")
    gm.say(
        "/xp Ana: 2", "/npc Shadow: hidden", "@Ana, a letter comes for you.", "/scene The bridge"
    )
    gm.say("\n".join(["/ooc And on"] * 8), "/ask Ana: 1d6")
    ana.page.goto(address)
    ana.connected()
    recap = ana.page.locator("#recap")
    expect(recap.locator("h3")).to_have_text(
        ["Waiting for you", "Mentions and whispers", "New scenes", "Your characters"]
    )
    expect(recap).not_to_contain_text("Shadow")
    recap.get_by_role("link", name="mention").click()
    expect(ana.log.locator(".sought")).to_contain_text("a letter comes")


def keeps(words):
    return lambda answer: "/draft" in answer.url and words in answer.text()


def test_a_draft_follows_its_writer_and_two_at_once_are_both_kept(table, regulars, person):
    _, phone = table("generic", "Ana")
    with phone.page.expect_response(keeps("Once upon")):
        phone.text.fill("Once upon")
    laptop = regulars.seat(person("Ana"))
    expect(laptop.text).to_have_value("Once upon")
    with laptop.page.expect_response(keeps("a time")):
        laptop.text.fill("Once upon a time")
    phone.text.fill("Once, twice")
    expect(phone.page.locator("#unsent")).to_contain_text("Once upon a time")
    expect(phone.text).to_have_value("Once, twice")
    with phone.page.expect_response(lambda it: "/draft" in it.url and not it.text()):
        phone.page.locator(".entry button").click()
    laptop.page.reload()
    expect(laptop.text).to_have_value("")


def test_a_player_leaves_an_action_ready_and_says_that_they_are_away(table):
    gm, ana, bruno = table("generic", "Ana", "Bruno")
    gm.say("/turns Bruno, Ana")
    ana.text.fill("I dive for cover [[1d1]].")
    ana.tap(ana.page, "Leave it ready")
    expect(ana.page.locator("#status")).to_contain_text("For your turn: I dive")
    bruno.tap(bruno.page.locator("#status"), "turn")
    expect(bruno.post("I dive").locator(".inline-roll b")).to_have_text("1")

    ana.from_menu("I will be away")
    day = ana.page.evaluate("new Date(Date.now() + 5e8).toISOString().slice(0, 10)")
    ana.panel.get_by_label("I am back on").fill(day)
    ana.panel.get_by_label("played by").select_option(label="Bruno")
    ana.tap(ana.panel, "Save")
    expect(gm.page.locator("#people")).to_contain_text("Bruno stands in")
    expect(bruno.page.locator("#status .badge")).to_be_visible()


@pytest.mark.parametrize("game", ["werewolf", "cthulhutech"])
def test_an_attack_is_left_ready_with_its_form(table, game):
    gm, ana = table(game, "Ana")
    gm.say("/npc Wolf", "/combat Ana against Wolf", "/turns Wolf, Ana", "/turns now Wolf")
    ana.text.fill("I leap.")
    ana.tap(ana.status, "Leave it ready")
    ana.tap(ana.status, "Leave it ready")
    expect(ana.reply.get_by_label("First you say")).to_have_value("I leap.")
    expect(ana.reply.get_by_label("Target")).to_be_in_viewport()
    ana.tap(ana.reply, "Ready the attack")
    expect(ana.reply.locator("form")).to_have_count(0)
    expect(ana.status).to_contain_text("For your turn: I leap. · attack Wolf (")
    ana.tap(ana.status, "Discard")

    ana.open("turns")
    group = ana.unfold("Ready an attack by Ana")
    expect(group.locator(".preview")).to_contain_text("%")
    ana.tap(group, "Ready the attack")
    expect(gm.log).not_to_contain_text("attacks Wolf")
    gm.say("/next")
    ana.back_to_log()
    expect(ana.status).not_to_contain_text("For your turn")
    expect(ana.log).not_to_contain_text("given back")
    expect(ana.log.locator(".post", has_text="attacks Wolf")).to_be_visible()
