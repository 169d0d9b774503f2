"""A group's first evening, from the owner's link to a server that is killed and comes back."""

import re

from playwright.sync_api import expect

from tests.support.people import DESKTOP, button


def test_an_evening(server, person):
    marta = person("Marta", DESKTOP).sign(server.owner_link)
    marta.create_table("The crypt", "cthulhutech")
    button(marta.page, "Invite players").click()
    link = marta.page.get_by_label("For players").input_value()
    marta.page.get_by_role("link", name="The crypt").click()
    ana, raynor = person("Ana").join(link), person("Raynor", locale="es-ES").join(link)
    expect(marta.page.locator("#people [data-present]")).to_have_count(3)

    talk(marta, ana, raynor)
    roll(marta, ana, raynor)
    hold_the_floor(marta, ana, raynor)
    outlive_the_server(server, marta, ana, raynor)


def talk(marta, ana, raynor):
    ana.text.fill("Did you")
    expect(raynor.page.locator("#typing")).to_have_text("Ana está escribiendo…")
    ana.say("Did you hear **that**?")
    expect(raynor.log.locator(".speech strong")).to_have_text("that")
    expect(raynor.page.locator("#typing")).to_be_empty()
    expect(raynor.page.locator("#announcer")).to_contain_text("Ana Did you hear that?")

    raynor.page.get_by_label("Hacer").check()
    raynor.say("Lanzo la botella", "/ooc Ahora vuelvo", "/susurro Marta: Me guardo la llave")
    marta.say("/npc Warden:", "/as Warden: Who goes there?", "The door gives way.")
    expect(ana.log.locator(".action")).to_contain_text("Lanzo la botella")
    expect(ana.log.locator(".off_topic")).to_contain_text("Ahora vuelvo")
    expect(ana.post("Who goes there?").locator(".speaker")).to_have_text("Warden")
    expect(ana.log.locator(".narration")).to_contain_text("The door gives way.")
    expect(marta.log.locator(".whispered")).to_contain_text("Me guardo la llave")
    assert "llave" not in ana.page.content()


def roll(marta, ana, raynor):
    ana.say("/tiro 4d10+5 (chequeo)")
    card = raynor.post("chequeo")
    expect(card.locator(".die")).to_have_count(4)
    expect(card.locator(".reading")).to_have_text("Framewerk")
    total = card.locator(".total").inner_text()
    expect(card.locator(".working")).to_contain_text(f"= {total}")
    expect(marta.post("chequeo").locator(".total")).to_have_text(total)

    ana.say("/secreta 2d6+3 (bluffing)", "/oculta 1d20 (listening)")
    expect(ana.log.locator(".blind")).to_contain_text("only the GM sees the result")
    expect(marta.log.locator(".secret .total")).to_have_count(2)
    marta.act_on(marta.post("listening"), "Reveal to everyone")
    expect(raynor.post("listening")).to_contain_text("revelada")
    expect(ana.post("listening").locator(".die")).to_have_count(1)
    assert "bluffing" not in raynor.page.content()


def hold_the_floor(marta, ana, raynor):
    expect(ana.status).to_contain_text("The floor is open")
    marta.say("---")
    expect(raynor.status).to_contain_text("Marta está describiendo")
    ana.write("I run!")
    expect(ana.trouble).to_contain_text("Marta is describing")
    expect(ana.text).to_have_value("I run!")
    expect(raynor.trouble).to_be_hidden()

    marta.say("---------- (Raynor)")
    expect(ana.status).to_contain_text("Raynor has the floor")
    expect(raynor.status).to_contain_text("Te toca")
    raynor.say("Tranquilos.")
    marta.say("---", "/turnos Raynor, Ana")
    button(raynor.status, "Terminar mi turno").click()
    expect(ana.status).to_contain_text("It is Ana's turn")
    expect(ana.trouble).to_be_hidden()
    expect(ana.page).to_have_title("Your turn · The crypt · Tirada")


def outlive_the_server(server, marta, ana, raynor):
    before = raynor.log.locator(".post").count()
    raynor.context.set_offline(True)
    server.kill()
    expect(ana.page.locator("#offline")).to_contain_text("Offline")
    ana.write("Anyone there?")
    expect(ana.page.locator("#pending")).to_contain_text("Anyone there?")
    server.start()
    ana.answered()
    marta.say("Still here.")
    raynor.context.set_offline(False)

    for each in (marta, ana, raynor):
        expect(each.post("Still here.")).to_have_count(1)
        expect(each.post("Anyone there?")).to_have_count(1)
        expect(each.status).to_contain_text("Ana")
    caught_up = raynor.log.locator(".post .content").all_inner_texts()
    assert len(caught_up) == before + 2
    raynor.page.reload()
    assert raynor.log.locator(".post .content").all_inner_texts() == caught_up


def test_a_newcomer_to_the_demo_rolls_in_two_taps(start_server, person):
    links = re.findall(r"Play: +(\S+)", start_server("--demo").log)
    assert links
    for link in links:
        guest = person("Guest")
        guest.page.goto(link)
        button(guest.page, "Take my seat").click()
        guest.connected().tap(guest.status, "Roll")
        expect(guest.log.locator(".card .die").last).to_be_in_viewport()
