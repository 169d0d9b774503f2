"""Making a character, buying a level and using a power, by tapping on a phone."""

from playwright.sync_api import expect

from tests.support.people import button


def rate(person, **traits):
    for trait, level in traits.items():
        dots = person.panel.get_by_role("slider", name=trait, exact=True)
        dots.locator("i").nth(level - 1).tap()
    person.answered()


def budget(person, key):
    return person.panel.locator(f"[data-key=budget-{key}] > summary")


def test_a_garou_is_made_approved_and_raised(table):
    marta, ana = table("werewolf", "Ana")
    marta.say("/gift library: Dew, level 1, cost 1 Gnosis, effect +2 dice to Stealth")
    ana.tap(ana.open("sheet"), "Make the character step by step")
    for choice in ("Lupus", "Theurge", "Wendigo"):
        ana.tap(ana.panel, choice)
    ana.tap(ana.panel, "Next")
    expect(ana.panel.get_by_text("Step 2 of 6")).to_be_in_viewport()
    rate(ana, Perception=5, Intelligence=5)
    expect(budget(ana, "mental")).to_contain_text("uses 5 free (10 left)")
    expect(budget(ana, "physical")).to_contain_text("5 left")
    ana.page.reload()
    ana.connected().open("sheet")
    expect(budget(ana, "mental")).to_contain_text("uses 5 free")
    ana.tap(ana.panel, "Next")
    rate(ana, Stealth=2, Technology=1)
    expect(budget(ana, "knowledges")).to_be_in_viewport()
    ana.tap(ana.panel, "Next")
    ana.tap(ana.panel.locator("form:visible"), "Add")
    rate(ana, Glory=1)
    expect(budget(ana, "renown")).to_contain_text("renown is above 3")
    ana.tap(ana.panel, "Next")
    ana.tap(ana.panel, "Next")
    expect(ana.panel).to_contain_text("To put right: renown is above 3")

    marta.open("sheet").get_by_role("button", name="Ana").click()
    marta.tap(marta.panel, "Renown", exact=True)
    ana.tap(ana.panel, "Send to the GM")
    marta.tap(marta.panel, "Approve", exact=True)
    expect(ana.panel.get_by_role("img", name="5 of 5").first).to_be_visible()

    marta.open("desk")
    button(marta.panel, "End of the episode").click()
    marta.panel.get_by_label("Experience").fill("5")
    marta.tap(marta.panel, "Award")
    ana.tap(ana.unfold("Experience"), "Stealth 3 · 4 xp")
    marta.unfold("Waiting for your approval")
    marta.tap(marta.panel, "Approve", exact=True)
    expect(ana.unfold("Ledger").get_by_role("row").nth(1)).to_have_text("Stealth 31−41")

    ana.tap(ana.unfold("Dew"), "Use", exact=True)
    ana.say("/roll Dexterity + Stealth")
    expect(ana.log.locator(".card")).to_contain_text("Dew")
    marta.say("/damage Ana: 1 aggravated", "/roll 1d6")
    marta.act_on(marta.post("aggravated").last, "Undo this step")
    expect(ana.open("sheet").locator(".identity")).to_contain_text("Unhurt")
