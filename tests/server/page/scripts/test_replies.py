"""Replying to a post, and finding one."""

from playwright.sync_api import expect

from tests.server.page.test_accessibility import findings
from tirada.store.posts.history import PAGE_SIZE


def quotation(person):
    return person.log.locator(".quotation [data-kept]")


def test_a_quotation_follows_its_original_through_an_edit_and_its_removal(table):
    marta, ana = table("generic", "Ana")
    marta.say("The key is in the **well**.", "Night falls.")
    ana.act_on(ana.post("The key"), "Reply")
    expect(ana.page.locator("#replying")).to_contain_text("Marta The key is in the well.")
    assert findings(ana) == []
    ana.say("I climb down.", "It is cold.")
    expect(quotation(marta)).to_have_text("Marta The key is in the well.")

    original = marta.log.locator(".narration").first
    id = original.get_attribute("id").removeprefix("post-")
    marta.say(f"/edit #{id} The key is in the tower.")
    expect(quotation(ana)).to_have_text("Marta The key is in the tower.")
    quotation(ana).click()
    expect(ana.log.locator(".sought")).to_contain_text("tower")

    marta.say(f"/remove #{id}")
    expect(quotation(ana)).to_contain_text("removed")
    expect(ana.post("The key")).to_have_count(0)
    assert "The key" not in ana.page.content()


def test_each_reader_is_quoted_what_they_may_see_of_a_post_pages_back(table):
    marta, ana = table("generic", "Ana")
    marta.say("/npc Sniper: hidden", "/as Sniper: Drop it.")
    id = marta.post("Drop it.").get_attribute("id").removeprefix("post-")
    marta.say(*["\n".join(["/ooc wait"] * (PAGE_SIZE // 2))] * 3)
    ana.say(f"/reply #{id} Never.")

    for person, name in ((ana, "Someone"), (marta, "Sniper")):
        person.page.goto(f"{person.page.url}&latest=true")
        expect(quotation(person.connected())).to_have_text(f"{name} Drop it.")
        expect(person.page.locator(f"#post-{id}")).to_have_count(0)
    marta.say(f"/remove #{id}")
    expect(quotation(ana)).to_contain_text("removed")


def test_the_reply_to_a_whisper_is_whispered_back(table):
    marta, ana, kerr, eva = table("generic", "Ana", "Kerr", "Eva")
    ana.say("/whisper Kerr: The cup is poisoned.")
    kerr.act_on(kerr.post("poisoned"), "Reply")
    expect(kerr.page.locator("#whispering")).to_contain_text("Whisper to Ana")
    kerr.say("I know.")

    expect(quotation(ana)).to_have_text("Ana The cup is poisoned.")
    expect(quotation(marta)).to_have_text("Ana The cup is poisoned.")
    eva.answered()
    expect(eva.post("I know.")).to_have_count(0)


def test_a_search_hit_shows_and_marks_the_words(table):
    _, ana = table("generic", "Ana")
    filler = "La lluvia no cesa sobre el puerto.\n\n" * 60
    ana.say(f"{filler}Bajo el **camión** hay <una> llave & un mapa.\n\n{filler}")
    ana.from_menu("Search")
    ana.page.get_by_role("searchbox").fill("camion lla")
    ana.page.keyboard.press("Enter")

    marks = ana.page.locator(".hit mark")
    expect(marks).to_have_text(["camión", "llave"])
    expect(marks.last).to_be_in_viewport()
    expect(ana.page.locator(".hit")).to_contain_text("Bajo el camión hay <una> llave & un mapa.")
    assert findings(ana) == []

    ana.page.locator(".hit > a").click()
    expect(ana.connected().log.locator("mark").first).to_be_in_viewport()
