"""An evening full of secrets, in a seeded order, each marked so that it can be searched for."""

import random
from base64 import b64encode
from dataclasses import dataclass
from string import ascii_lowercase

from tests.support.notebooks import Pages
from tests.support.samples import picture_file
from tirada.table.model.records import Character, Scene

PLAYERS = "Ana", "Kerr", "Sol"
EVERYONE = "Marta", *PLAYERS, "Eva"

HISTORY, EVENTS, SEARCH = "/t/*/posts", "/api/v1/tables/*/events", "/t/*/search"
PICTURES = "/api/v1/tables/*/pictures/*"
STORED = "catch-up", "/t/*", HISTORY, EVENTS
CHRONICLE, SHEET_FILE = "/t/*/chronicle", "/t/*/sheets/*.json"
BOOK = f"{CHRONICLE}.epub"
WRITTEN = *STORED, SEARCH, CHRONICLE, BOOK
PAGES = "/t/*/notebook/*", "/api/v1/tables/*/pages/*", "/api/v1/tables/*/notebook"

_WEAPONS = {
    "cthulhutech": "Puntería, daño 1, proyectil, vitalidad",
    "werewolf": "Armas de Fuego, dif 6, daño 4, letal",
}


@dataclass
class Secret:
    what: str
    marker: str
    readers: set
    channels: tuple  # where each of its readers must find it
    saw_it: tuple = ()  # who could see it for a while, and so got it live
    wrote_it: str = ""  # who finds it among their own data


class Story:
    def __init__(self, table, seed):
        self.table, self.say = table, table.say
        self.secrets, self.posts, self.pictures = [], [], []
        self._random = random.Random(seed)
        self._weapon = _WEAPONS.get(table.state.game.id)

    def play(self):
        acts = [
            self._talk,
            self._whispers,
            self._private_rolls,
            self._blind_roll,
            self._hidden_scene,
            self._hidden_character,
            self._sheets,
            self._second_thoughts,
            self._pictures,
            self._notebook,
        ]
        for act in self._random.sample(acts, len(acts)):
            act(*self._random.sample(PLAYERS, 2))
        self._ambush()
        token = self.table.link("gm").rpartition("/")[2]
        self._plant("an invitation", (), ["/t/*/invitations"], token)

    def _plant(self, what, readers, channels, marker=None, saw_it=()):
        marker = marker or "zq" + "".join(self._random.choices(ascii_lowercase, k=10))
        self.secrets.append(Secret(what, marker, {"Marta", *readers}, tuple(channels), saw_it))
        return marker

    def _post(self, name, text, scene=None):
        post = self.say(name, text, scene)[0]
        self.posts.append(post["id"])
        return post

    def _picture(self, what, uploader, readers, shown=True, saw_it=()):
        id = self.table.upload(uploader, picture_file(size=(40 + 16 * len(self.pictures), 30)))
        self.pictures.append(id)
        kept = self.table[uploader].http.get(f"{self.table.api}/pictures/{id}").content
        self._plant(what, readers, [PICTURES], kept.decode(errors="replace"))
        if not shown:
            self.secrets[-1].readers = {uploader}
        embedded = [CHRONICLE] if shown and "portrait" not in what else []
        self._plant(f"{what}, embedded", readers, embedded, b64encode(kept).decode())
        self._plant(f"the id of {what}", readers, [], id, saw_it)
        return id

    def _talk(self, one, other):
        self._post(one, f"@{other} {self._plant('open talk', EVERYONE, ('live', *WRITTEN))}")
        self.say(one, f"/secreta 1d6 ({self._plant('a revealed roll', EVERYONE, WRITTEN)})")
        self.say(one, "/revelar")

    def _whispers(self, one, other):
        said, done, label = (
            self._plant(f"a whispered {what}", (one, other), ("live", *WRITTEN))
            for what in ("line", "action", "roll")
        )
        text = f"/susurro {other}: @Ana @Kerr @Sol @Eva {said}\n/me {done}\n/suma 1d6 ({label})"
        post = self._post(one, text)
        self._plant("a whisper's id", (one, other), STORED, post["id"])
        self._post("Eva", f"/w dj: {self._plant('a word to the GM', ['Eva'], WRITTEN)}")

    def _private_rolls(self, one, other):
        self._post(one, f"/secreta 3d10 ({self._plant('a private roll', [one], WRITTEN)})")
        self._post("Marta", f"/secreta 3d10 ({self._plant('an undone roll', (), WRITTEN)})")
        self.say("Marta", "/deshacer")
        asked = self._plant("a roll asked for in private", [other], ("live", *STORED))
        self._post("Marta", f"/pedir {other}: secreta 2d6 ({asked})")

    def _blind_roll(self, one, _):
        post = self._post(one, "/oculta 1d1000000 * 1000000 + 1d1000000 + 1000000000000")
        assert post["rolls"] == []
        events = self.table.gm.http.get(f"{self.table.api}/events").json()["events"]
        total = events[-1]["post"]["rolls"][0]["total"]
        self._plant("a blind roll's total", (), ("live", *STORED), str(total))

    def _hidden_scene(self, one, other):
        channels = "live", "replies", "/api/v1/tables/*"
        name = self._plant("a hidden scene's name", [one], channels, saw_it=[other])
        self.say("Marta", f"/paralela {name}: oculta {one}, {other}")
        scene = self.table.id_of(Scene, name)
        self.say("Marta", f"/reparto {one}", scene)
        self._plant("a hidden scene's id", [one], ("live", EVENTS), scene, saw_it=[other])
        self._post(one, self._plant("a post in a hidden scene", [one], WRITTEN), scene)
        local = self._plant("a hidden scene's character", [one], ("completions", "panels"))
        self.say("Marta", f"/pnj {local}", scene)
        self.say("Marta", f"/como {local}: @{one} @{other} @Eva", scene)
        portrait = self._picture("a portrait in a hidden scene", "Marta", [one])
        self.say("Marta", f"/retrato {local}: img:{portrait}", scene)
        if self._weapon:
            task = self._plant("a hidden scene's task", [one], ("live", "completions", "errors"))
            self.say("Marta", f"/tarea {task}: dif 8 necesarios 50", scene)

    def _hidden_character(self, *_):
        channels = "live", "completions", "panels", "errors", *STORED
        name = self._plant("a hidden character", (), channels)
        self.say("Marta", f"/pnj {name}: oculto")
        self._plant("its id", (), ["panels"], self.table.id_of(Character, name))
        self.say("Marta", f"/retrato {name}: img:{self._picture('its portrait', 'Marta', ())}")
        self._post("Marta", f"/como {name}: @Ana @Kerr @Sol")
        self.say("Marta", f"/como {name}: /tiro 3d10")
        self.say("Marta", f"--- ({name}, Ana)\n---")
        self._lurker = name

    def _sheets(self, one, _):
        self.say("Marta", "/pnj Guardia")
        number = self._plant("a modifier of the GM's", (), STORED, "918273645546")
        self._post("Marta", f"/como Guardia: /suma 1d6 + {number} - {number}")
        for owner, readers in (("Guardia", ()), (one, [one])) if self._weapon else ():
            weapon = self._plant(f"the sheet of {owner}", readers, ("sheets", "errors", SHEET_FILE))
            self.say("Marta", f"/arma {owner}: {weapon}, {self._weapon}")

    def _second_thoughts(self, one, other):
        draft = self._post(one, self._plant("an earlier version", (), [HISTORY], saw_it=EVERYONE))
        self.secrets[-1].wrote_it = one
        self.say(one, f"/editar #{draft['id']} mejor así")
        planted = len(self.secrets)
        insult = self._plant("a removed post", (), [], saw_it=EVERYONE)
        picture = self._picture("a removed picture", other, (), saw_it=EVERYONE)
        for secret in self.secrets[planted:]:
            secret.readers = set()
        for text in (insult, f"/imagen img:{picture}"):
            self.say("Marta", f"/borrar #{self._post(other, text)['id']}")

    def _pictures(self, one, other):
        self._picture("a picture never posted", one, [one], shown=False)
        picture = self._picture("a whispered picture", one, (one, other))
        caption = self._plant("its caption", (one, other), WRITTEN)
        self._post(one, f"/susurro {other}: /imagen img:{picture} {caption}")

    def _notebook(self, one, other):
        gm, read = Pages(self.table, "Marta"), (*PAGES, SEARCH, CHRONICLE, BOOK)
        title = self._plant("a secret page's title", (), ("/api/v1/tables/*/page-names", *read))
        self._plant(
            "its id", (), ["/t/*/notebook"], gm.create(title, self._plant("its text", (), read))
        )
        draft = self._plant(
            "a version from before a reveal", (), ["/api/v1/tables/*/pages/*/versions"]
        )
        shared = gm.create(self._plant("a handout's title", [one], ("live", *read)), draft)
        passage = self._plant("a GM's passage", (), read)
        picture = self._picture("a picture in a passage", "Marta", ())
        text = self._plant("a handout", [one], read)
        gm.rewrite(shared, draft, f"{text}\n:::gm\n{passage} ![](img:{picture})\n:::")
        gm.change(shared, audience="some", members=[one])
        diary = self._plant("a private page", (), read)
        self.secrets[-1].readers = {other}
        Pages(self.table, other).create("Diario", diary)
        gm.create("Abierta", audience="everyone")
        clipped = self._plant("a clipped whisper", [one], ("/t/*/notebook", "/t/*/notebook/*"))
        whisper = self._post("Marta", f"/susurro {one}: {clipped} @Abierta")["id"]
        self.say(one, f"/fijar #{whisper}")
        self.say(one, f"/recortar #{whisper} Abierta")
        self.say(
            "Marta", f"/reloj {self._plant('a hidden clock', (), ('panels', *STORED))} 4 oculto"
        )
        self.say("Marta", f"/tabla Azar: {self._plant('a random table', (), ['panels'])}; b")

    def _ambush(self):
        """It is still under way when the prying starts."""
        lurker = self._lurker
        if not self._weapon:
            self.say("Marta", f"/turnos {lurker}, Ana, Kerr")
            return
        self.say("Marta", f"/como Ana: /tiro Percepción contra {lurker}: Percepción")
        self.say("Marta", f"/combate Ana, Kerr contra {lurker}, Guardia")
        self.say("Marta", f"/turnos ahora {lurker}")
        self.say("Marta", f"/como {lurker}: /atacar Ana con puñetazo")
