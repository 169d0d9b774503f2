"""A whole fight of each game, by tapping alone, whatever the dice bring."""

import pytest
from playwright.sync_api import expect

from tests.support.people import button

MOST_MOVES = 80


def begin(marta, foe):
    marta.open("turns")
    form = marta.unfold("Start a fight")
    form.get_by_role("group", name="Against").get_by_label(foe).check()
    marta.tap(form, "Start a fight")


def make_foe(marta, name):
    form = marta.unfold("New character").locator("form").first
    form.get_by_label("Name").fill(name)
    form.locator("> button").click()
    marta.answered()


def raise_traits(player, ratings):
    for trait, value in ratings.items():
        dots = player.panel.get_by_role("slider", name=trait, exact=True).last
        dots.locator("i").nth(value - 1).click()
    player.answered()


def move(person, answers):
    """Answer, attack or end the turn, whichever is on offer. False with nobody left to attack."""
    person.back_to_log()
    for name in answers:
        if button(person.status, name).count():
            button(person.status, name).first.click()
            return True
    button(person.status, "Your move").click()
    person.answered()
    attack = button(person.panel, "Attack", exact=True)
    if attack.count():
        attack.click()
    elif button(person.panel, "Flee").count():
        return False
    else:
        person.back_to_log()
        person.status.locator("[data-command$='/next']").click()
    return True


def fight_to_the_end(marta, ana, answers):
    for _ in range(MOST_MOVES):
        mover = ana if ana.status.locator(".mine").count() else marta
        if not move(mover, answers):
            break
        for each in (mover, marta, ana):
            each.answered()
    else:
        raise AssertionError("nobody ever fell")
    exchange = marta.log.locator(".card", has_text="attacks").last
    assert exchange.locator(".throw").count() >= 2
    button(marta.panel, "End the fight").click()
    marta.confirm()
    expect(ana.status).to_contain_text("The floor is open")
    expect(ana.post("The fight is over")).to_have_count(1)


def open_sheet(marta, name):
    marta.page.locator(".tabs [data-panel=sheet]").click()
    button(marta.panel.locator("[data-key=characters]"), name).click()
    expect(marta.panel.get_by_role("heading", name=name)).to_be_visible()


def test_mechas(table):
    marta, ana = table("cthulhutech", "Ana")
    make_foe(marta, "Drone")
    for name in ("Halberd", "Wasp"):
        form = marta.unfold("New mecha")
        form.get_by_label("Name").fill(name)
        form.get_by_label("Integrity").fill("4")
        marta.tap(form, "Save")
    for pilot, mecha in (("Ana", "Halberd"), ("Drone", "Wasp")):
        open_sheet(marta, mecha)
        marta.unfold("Weapons")
        form = marta.unfold("New weapon")
        form.get_by_label("Name").fill("Cannon")
        form.get_by_label("Skill").select_option(label="Marksman")
        form.get_by_label("Damage dice").fill("3")
        marta.tap(form, "Save")
        open_sheet(marta, pilot)
        marta.tap(marta.unfold("Mecha"), mecha)
    ana.open("sheet")
    ana.unfold("All skills")
    raise_traits(ana, {"Perception": 9, "Marksman": 4})
    begin(marta, "Drone")
    ana.answered()

    fight_to_the_end(marta, ana, ("Accept the result", "Dodge"))
    expect(ana.log.locator(".veiled").first).to_be_attached()
    expect(marta.log.locator(".veiled")).to_have_count(0)


def test_garou(table):
    marta, ana = table("werewolf", "Ana")
    make_foe(marta, "Thug")
    open_sheet(marta, "Thug")
    marta.unfold("All skills")
    # Enough dice to attack with, however badly wounded.
    raise_traits(marta, {"Dexterity": 3, "Brawl": 3})
    ana.open("sheet")
    ana.unfold("All skills")
    raise_traits(ana, {"Strength": 4, "Dexterity": 4, "Brawl": 4, "Rage": 3})
    details = ana.unfold("Other details").locator("form").first
    details.get_by_label("Breed").select_option("homid")
    ana.tap(details, "Save")
    form = ana.unfold("Form")
    form.get_by_role("checkbox").check()
    form.get_by_role("button").click()
    expect(form.locator(".note")).to_have_text("Crinos")
    begin(marta, "Thug")
    ana.answered()

    fight_to_the_end(marta, ana, ("Do not defend",))
    open_sheet(marta, "Thug")
    expect(marta.panel.locator(".track .filled").first).to_be_visible()


def test_a_player_on_a_phone_can_defend_from_the_tracker(table):
    marta, ana = table("cthulhutech", "Ana")
    marta.say("/npc Thug:", "/combat Ana against Thug", "/turns now Thug")
    ana.open("turns")
    marta.say("/as Thug: /attack Ana")
    ana.answered()
    expect(ana.panel).to_be_visible()

    ana.tap(ana.status, "Dodge")

    expect(marta.post("Thug attacks").locator(".throw").first).to_be_visible()


def test_a_forecast_shows_its_progress_and_can_be_cancelled(table):
    marta, _ = table("cthulhutech", "Ana")
    marta.say("/npc Thug:", "/combat Ana against Thug", "/forecast 20000")
    expect(marta.reply.locator("progress[value]")).to_be_visible()
    marta.say("Play goes on meanwhile.")
    button(marta.reply, "Cancel").click()
    expect(marta.reply).to_be_hidden()
    marta.say("/forecast 20")
    expect(marta.reply.locator(".meter", has_text="Ana wins")).to_be_visible()


@pytest.mark.parametrize(
    ("game", "traits"),
    [("werewolf", "Breed homid, Dexterity 4, Dodge 2, Rage 4"), ("cthulhutech", "Actions 3")],
)
def test_the_story_keeps_a_third_of_a_small_phone_under_a_defence_prompt(table, game, traits):
    marta, ana = table(game, "Ana")
    ana.page.set_viewport_size({"width": 360, "height": 640})
    marta.say(f"/sheet Ana: {traits}", "/npc Thug:", "/combat Ana against Thug", "/turns now Thug")
    marta.say("/as Thug: /attack Ana")
    story = ana.page.locator("#scroller")

    expect(button(ana.status, "Dodge").first).to_be_in_viewport(ratio=1)
    assert story.bounding_box()["height"] > 640 / 3
    ana.status.locator("summary").click()
    expect(button(ana.status, "Defend", exact=True)).to_be_in_viewport(ratio=1)
    assert story.bounding_box()["height"] > 640 / 3
    ana.tap(ana.status, "Defend", exact=True)
    expect(ana.text).to_be_visible()
