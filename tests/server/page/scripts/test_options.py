"""The options that are folded away, found and used on a phone."""

from playwright.sync_api import expect

from tests.support.people import button


def test_an_attack_and_a_defence_with_options(table):
    marta, ana = table("cthulhutech", "Ana")
    ana.say("/weapon Ana: Rifle, Marksman, damage 0, ranges 10/30/100/300", "/always accept")
    marta.say("/npc Thug: Vitality 999", "/combat Ana against Thug", "/turns now Ana")
    form = ana.open("turns").locator("form", has=button(ana.page, "Attack", exact=True))
    expect(form.get_by_label("Distance in metres")).to_be_hidden()
    form.get_by_text("More options").click()
    form.get_by_label("Distance in metres").fill("80")
    form.get_by_label("Modifier").fill("-3")
    ana.tap(form, "Attack")
    expect(marta.post("Ana attacks Thug")).to_contain_text("At long range")
    expect(marta.post("Ana attacks Thug")).to_contain_text("Modifier")

    marta.say("/turns now Thug", "/as Thug: /attack Ana")
    ana.back_to_log()
    ana.status.get_by_text("Defend with options").click()
    ana.status.get_by_role("combobox", name="Drama").select_option("2")
    expect(button(ana.status, "Defend", exact=True)).to_be_in_viewport(ratio=0.9)
    expect(button(ana.status, "Dodge")).to_be_hidden()
    ana.tap(ana.status, "Defend", exact=True)
    expect(ana.post("Thug attacks Ana")).to_contain_text("Drama +2")


def test_an_extended_action_from_the_builder(table):
    _, ana = table("werewolf", "Ana")
    ana.open("sheet")
    ana.builder.get_by_label("Traits or number of dice").fill("3")
    expect(ana.builder.get_by_role("combobox", name="Difficulty", exact=True)).to_be_visible()
    expect(ana.builder.get_by_label("Successes needed")).to_be_hidden()
    ana.builder.get_by_text("More options").click()
    expect(button(ana.builder, "Roll")).to_be_in_viewport(ratio=0.9)
    ana.builder.get_by_label("Successes needed").fill("9")
    ana.builder.get_by_label("What for").fill("Climb")
    ana.tap(ana.builder, "Roll")
    expect(ana.log.locator(".meter")).to_contain_text("Climb")
