"""The manual's pictures, in Spanish. The people are invented, and the dice are really rolled."""

import io
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image
from playwright.sync_api import expect, sync_playwright

from tests.support.people import DESKTOP, NO_CHROMIUM, PHONE, Person, button, launch_chromium
from tests.support.servers import Server

TALL_DESKTOP = {"viewport": {"width": 1440, "height": 960}}
OPENING = """Lleváis veinte minutos bajando. El ascensor se abre a un pasillo anegado, y las \
luces de emergencia tiñen el agua de rojo. Al fondo, alguien ha soldado la esclusa del \
laboratorio. **Desde fuera.**"""
SHEETS = {
    "Ana": "Fuerza 3, Destreza 4, Resistencia 3, Pelea 3, Rabia 4, Voluntad 5, Raza homínido",
    "Irene": "Agilidad 6, Intelecto 8, Percepción 7, Presencia 5, Fuerza 4, Tenacidad 5, "
    "Informática 4, Observación 2, Ocultismo 2, Esquivar 1",
    "Raynor": "Agilidad 7, Intelecto 7, Percepción 7, Presencia 5, Fuerza 6, Tenacidad 6, "
    "Puntería 3, Pilotar 3, Esquivar 2",
}
MECHAS = (
    "/pnj Zángano: Puntería 2, Esquivar 1",
    "/mecha Alabarda: Integridad 10, Iniciativa 12, Armadura proyectil 1",
    "/mecha Avispa: Integridad 12, Armadura proyectil 1",
    "/arma Alabarda: Cañón, Puntería, daño 2, proyectil, integridad",
    "/arma Avispa: Aguijón, Puntería, daño 1, proyectil, integridad",
    "/pilotar Raynor: Alabarda",
    "/pilotar Zángano: Avispa",
)


class Studio:
    def __init__(self, browser, server, folder):
        self.browser = browser
        self.server = server
        self.folder = folder

    def person(self, name, device=PHONE, theme="dark"):
        scale = 2 if device is PHONE else 1.25
        options = {"color_scheme": theme, "device_scale_factor": scale, "reduced_motion": "reduce"}
        return Person(self.browser, name, device, "es-ES", **options)

    def shoot(self, person, name):
        person.page.evaluate("document.activeElement.blur()")
        expect(person.page.locator("#toast:visible, [aria-disabled], [aria-busy]")).to_have_count(0)
        picture = Image.open(io.BytesIO(person.page.screenshot())).convert("RGB")
        if name != "table":
            picture = picture.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=2)
        picture.save(self.folder / f"{name}.png", optimize=True)


def gather(studio):
    marta = studio.person("Marta", DESKTOP).sign(studio.server.owner_link)
    link = marta.create_table("La estación sumergida", "cthulhutech").invitation()
    irene = studio.person("Irene", theme="light")
    irene.page.goto(link)
    irene.page.locator("[name=name]").fill("Irene")
    studio.shoot(irene, "join")
    irene, raynor = studio.person("Irene").join(link), studio.person("Raynor").join(link)
    for player in (irene, raynor):
        player.say(f"/ficha {SHEETS[player.name]}")
    marta.say(*MECHAS)
    with marta.page.expect_navigation():
        marta.write("/escena Nivel menos nueve")
    for player in (irene, raynor):
        expect(player.page.locator(".titles")).to_contain_text("Nivel menos nueve")
    return marta.connected(), irene.connected(), raynor.connected()


def explore(studio, marta, irene, raynor):
    marta.say(f"---\n{OPENING}\n--- (Raynor)")
    raynor.say("Nadie suelda una puerta por lo que *podría* haber dentro.")
    expect(irene.post("Nadie suelda")).to_be_visible()
    irene.write("Voy a por el panel.")
    expect(irene.trouble).to_be_visible()
    studio.shoot(irene, "floor")
    marta.say("---")
    irene.say("/me Arranco la tapa del panel y conecto mi consola.")
    irene.say("/tiro Informática dif 16 (abrir la esclusa)")
    studio.shoot(irene, "roll")
    marta.say("/susurro Irene: En el registro hay una última entrada. Es de hace cuatro minutos.")

    desk = studio.person("Irene", TALL_DESKTOP).join(
        f"{studio.server.url}/login?next={path_of(irene)}"
    )
    for each in (desk, irene):
        button(each.open("sheet"), "Observación").click()
        each.builder.get_by_label("Dificultad").select_option("12")
        expect(each.builder.locator(".chance")).to_be_visible()
    studio.shoot(desk, "table")
    studio.shoot(irene, "sheet")
    irene.say("/prob Informática dif 22")
    expect(irene.reply.locator(".chart")).to_be_visible()
    studio.shoot(irene, "odds")


def fight(studio, marta, raynor):
    marta.say("Algo enorme se despega del techo del hangar.", "/combate Raynor contra Zángano")
    raynor.open("turns")
    expect(raynor.panel.locator(".preview table")).to_be_attached()
    studio.shoot(raynor, "tracker")
    raynor.say("/atacar Zángano con Cañón")
    studio.shoot(raynor, "fight")


def run_the_table(studio, marta):
    phone = studio.person("Marta").join(f"{studio.server.url}/login?next={path_of(marta)}")
    phone.open("desk")
    studio.shoot(phone, "desk")
    phone.page.goto(studio.server.url)
    link = phone.create_table("Los del río Negro", "werewolf").invitation()
    ana = studio.person("Ana").join(link)
    ana.say(f"/ficha {SHEETS['Ana']}")
    phone.say("/daño Ana: 2 letal")
    ana.say("Todavía puedo correr.")
    ana.open("sheet")
    studio.shoot(ana, "werewolf")
    phone.page.goto(studio.server.url)
    studio.shoot(phone, "home")


def path_of(person):
    return person.page.evaluate("location.pathname")


def main(folder):
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory() as scratch, sync_playwright() as playwright:
        browser = launch_chromium(playwright) or sys.exit(NO_CHROMIUM)
        server = Server(Path(scratch) / "data").start()
        try:
            studio = Studio(browser, server, folder)
            marta, irene, raynor = gather(studio)
            explore(studio, marta, irene, raynor)
            fight(studio, marta, raynor)
            run_the_table(studio, marta)
        finally:
            server.stop()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
