"""A form sends what it shows, and the odds beside it are those of the roll to come."""

from playwright.sync_api import expect

from tests.support.people import button


def attack_form(person):
    return person.open("turns").locator("form", has=button(person.page, "Attack", exact=True))


def test_an_open_attack_form_follows_a_house_rule(table):
    marta, ana = table("werewolf", "Ana")
    marta.say("/sheet Ana: Dexterity 1, Brawl 1", "/npc Thug:", "/combat Ana against Thug")
    marta.say("/turns now Ana")
    preview = attack_form(ana).locator(".preview")
    expect(preview).to_contain_text("65% to hit")
    marta.say("/rule Natural weapon difficulty punch 10")
    expect(preview).to_contain_text("17% to hit")


def test_buying_a_rage_action_keeps_the_target(table):
    marta, ana = table("werewolf", "Ana")
    marta.say("/sheet Ana: Breed homid, Strength 1, Dexterity 2, Wits 4, Brawl 1, Rage 4")
    marta.say("/npc Thug:", "/npc Boss: Stamina 9")
    marta.say("/combat Ana against Thug, Boss", "/turns now Ana")
    target = attack_form(ana).get_by_label("Target")
    target.select_option(label="Boss")
    ana.tap(ana.panel, "Attack", exact=True)
    expect(ana.open("turns")).to_contain_text("0 of 1 left")
    ana.tap(ana.panel, "One more action with Rage")
    expect(target).to_have_value('"Boss"')


def test_a_name_with_a_comma_or_quotes_is_saved_as_it_was_written(table):
    _, ana = table("werewolf", "Ana")
    ana.open("sheet")
    ana.unfold("Weapons")
    for name in ("Colt .45, old", 'The "Judge", $& co'):
        form = ana.unfold("New weapon")
        form.get_by_label("Name").fill(name)
        form.get_by_role("spinbutton").first.fill("4")
        ana.tap(form, "Save")
        expect(ana.unfold(name).get_by_label("Name")).to_have_value(name)


def test_an_emptied_tribe_stays_empty(table):
    _, ana = table("werewolf", "Ana")
    ana.say("/sheet Breed homid, Tribe Fianna")
    ana.open("sheet")
    form = ana.unfold("Other details").locator("form").first
    expect(form.get_by_label("Tribe")).to_have_value("Fianna")
    form.get_by_label("Tribe").fill("")
    ana.tap(form, "Save")
    expect(form.get_by_label("Tribe")).to_have_value("")
    ana.page.reload()
    expect(ana.connected().open("sheet")).not_to_contain_text("Fianna")


def test_an_asked_roll_shows_its_odds_and_what_spending_does_to_them(table):
    marta, ana = table("werewolf", "Ana")
    marta.say("/sheet Ana: Perception 1, Alertness 1, Willpower 4")
    marta.say("/ask Ana: Perception + Alertness dif 6")
    expect(button(ana.status, "Roll Perception")).to_contain_text("65%")
    card = ana.log.locator(".post", has=button(ana.page, "Roll · 65%"))
    card.locator("summary").first.click()
    expect(card.locator(".preview")).to_contain_text("65%")
    card.get_by_label("Willpower").check()
    expect(card.locator(".preview")).to_contain_text("100%")


def test_the_gm_declares_an_enemys_actions_before_it_is_attacked(table):
    marta, ana = table("cthulhutech", "Ana")
    marta.say("/npc Thug: Actions 2", "/combat Ana against Thug", "/turns now Ana")
    marta.open("turns")
    marta.tap(marta.panel, "2 (")
    ana.say("/attack Thug")
    expect(marta.panel).to_contain_text("2 of 2 left")
