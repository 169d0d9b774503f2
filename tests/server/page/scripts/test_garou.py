"""A pack's life on a phone: its totem, armour, renown, the Umbra and a fight's manoeuvres."""

from playwright.sync_api import expect

from tests.support.people import button

GAROU = "/sheet Ana: Breed homid, Auspice ahroun, Dexterity 3, Brawl 2, Rage 4, Gnosis 4, Rank 1"


def test_what_the_gm_gives_shows_on_the_sheet(table):
    marta, ana = table("werewolf", "Ana")
    marta.say(f"{GAROU}, Glory 3, Honor 1, Wisdom 1, Current Rage 0", "/moon full", "/npc Guard:")
    marta.open("desk")
    marta.unfold("Packs")
    pack = marta.unfold("New pack")
    pack.get_by_label("Name", exact=True).fill("Bridge Dogs")
    pack.get_by_label("Totem", exact=True).fill("Magpie")
    pack.locator("select").first.select_option("dice")
    marta.tap(pack, "Save")
    marta.tap(marta.unfold("Bridge Dogs"), "Save")
    renown = marta.unfold("Renown")
    renown.get_by_label("Ana").check()
    renown.get_by_label("Points").fill("10")
    marta.tap(renown, "Give renown")
    marta.tap(renown, "Make permanent: Glory")
    marta.tap(renown, "Raise to rank 2")
    marta.tap(marta.unfold("Gauntlet and Umbra"), "4", exact=True)
    delirium = marta.unfold("The Delirium")
    delirium.get_by_label("Guard").check()
    marta.tap(delirium, "See how they react")
    expect(marta.log).to_contain_text("The Delirium takes Guard")

    ana.open("sheet")
    expect(ana.unfold("Pack")).to_contain_text("+1 di")
    expect(ana.unfold("Renown")).to_contain_text("Rank 3 still takes")
    armour = ana.unfold("Armour")
    new = ana.unfold("New armour")
    new.get_by_label("Name").fill("Vest")
    ana.tap(new, "Save")
    ana.tap(armour, "Take off Vest")
    expect(button(armour, "Put on Vest")).to_be_visible()
    spirit = ana.unfold("Umbra, moon and meditation")
    ana.tap(spirit, "Look at the moon")
    expect(marta.log).to_contain_text("0 → 4")
    ana.tap(ana.open("sheet"), "Enter the Umbra (dif 4)")
    expect(marta.log.locator(".card").last).to_contain_text("Magpie")


def test_a_burst_is_fired_and_a_kick_is_blocked(table):
    marta, ana = table("werewolf", "Ana")
    marta.say(GAROU, "/weapon Ana: Gun, Firearms, damage 0, automatic")
    marta.say("/npc Thug: Dexterity 2, Health levels 40", "/combat Ana against Thug")
    marta.say("/umbra Thug: in")
    expect(ana.open("turns")).to_contain_text("In the Umbra")
    marta.say("/umbra Thug: out")
    marta.say("/turns now Thug", "/as Thug: /attack Ana with kick")
    ana.say("/rage 1")
    ana.tap(ana.page, "Block (5 dice)")
    expect(ana.log.locator(".card").last).to_contain_text("Block")
    marta.say("/turns now Ana")
    form = ana.open("turns").locator("form", has=button(ana.page, "Attack"))
    form.get_by_text("More options").click()
    form.get_by_label("Rate of fire").select_option(label="burst")
    form.get_by_label("The target's cover").select_option(label="light cover")
    ana.tap(form, "Attack")
    expect(marta.log.locator(".card").last).to_contain_text("burst 3")
