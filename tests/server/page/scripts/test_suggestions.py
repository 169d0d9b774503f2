"""What a refusal suggests, and a roll spoken in a post, are one tap away."""

from playwright.sync_api import expect

from tests.server.page.test_accessibility import findings
from tests.support.people import button


def test_a_suggestion_is_sent_as_the_same_character_to_the_same_readers(table):
    marta, ana, kerr = table("generic", "Ana", "Kerr")
    marta.say("/character Nube: Ana")
    ana.page.locator("#speaker").select_option(label="Nube")
    ana.whisper_to("Marta")
    ana.write("I creep closer.\n/roll 1d20 (+2)")
    expect(ana.text).to_have_value("I creep closer.\n/roll 1d20 (+2)")
    assert findings(ana) == []

    button(ana.trouble, "1d20+2", exact=True).dblclick()
    ana.answered()

    expect(ana.text).to_have_value("")
    expect(ana.page.locator("#whispering")).to_contain_text("Marta")
    expect(marta.post("I creep closer.").locator(".speaker")).to_have_text("Nube")
    expect(marta.log.locator(".card.whispered")).to_contain_text("1d20 + 2")
    kerr.answered()
    expect(kerr.log.locator(".card, .speech")).to_have_count(0)


def test_a_suggestion_that_is_refused_too_brings_the_draft_back(table):
    _, ana = table("generic", "Ana")
    ana.write("/rolll 1d20 (+2)")
    button(ana.trouble, "/roll", exact=True).click()
    expect(button(ana.trouble, "1d20+2", exact=True)).to_be_visible()
    expect(ana.text).to_have_value("/rolll 1d20 (+2)")
    ana.tap(ana.trouble, "1d20+2", exact=True)
    expect(ana.log.locator(".card")).to_contain_text("1d20 + 2")


def test_suggestions_go_when_their_message_gets_other_readers(table):
    _, ana = table("generic", "Ana")
    ana.write("/roll 1d20 (+2)")
    suggestion = button(ana.trouble, "1d20+2", exact=True)
    expect(suggestion).to_be_visible()
    ana.whisper_to("Marta")
    expect(suggestion).to_have_count(0)


def test_a_suggestion_leaves_the_next_draft_alone(server, table):
    _, ana = table("generic", "Ana")
    server.kill()
    ana.write("/roll 1d20 (+2)")
    ana.text.fill("Meanwhile")
    server.start()
    expect(ana.unsent).to_have_count(1)
    ana.tap(ana.trouble, "1d20+2", exact=True)
    expect(ana.log.locator(".card")).to_contain_text("1d20 + 2")
    expect(ana.unsent).to_have_count(0)
    expect(ana.text).to_have_value("Meanwhile")


def test_a_refused_form_is_finished_by_its_suggestion(table):
    _, ana = table("werewolf", "Ana")
    ana.say("/sheet Dexterity 3, Stealth 2, Willpower 4")
    ana.open("sheet")
    pool = ana.builder.locator("[data-input=traits] input")
    pool.fill("Dexterity + Stealht")
    button(ana.builder, "Roll").click()
    ana.tap(ana.trouble, "Stealth", exact=True)
    expect(ana.log.locator(".card")).to_contain_text("Stealth 2")
    expect(pool).to_have_value("")


def test_a_roll_spoken_in_a_post_is_offered_to_its_author(table):
    marta, ana = table("generic", "Ana")
    ana.say("I leap the ditch /roll 2d6+1 and hope.")
    expect(marta.post("I leap the ditch")).to_be_visible()
    expect(marta.reply).to_be_hidden()
    ana.tap(ana.reply, "/roll 2d6+1", exact=True)
    expect(marta.log.locator(".card")).to_contain_text("2d6 + 1")
