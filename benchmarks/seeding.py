"""Tables in the middle of play, written straight to a database for a server to start on."""

import random
from dataclasses import dataclass
from itertools import cycle, islice
from tempfile import TemporaryDirectory

from tirada.games import GAMES
from tirada.games.demo import demo_for
from tirada.language import Language
from tirada.server.accounts.logins import register
from tirada.server.common.sources import new_id, new_secret, sources
from tirada.server.http.requests import SESSION_COOKIE
from tirada.store.db import engines, folders
from tirada.store.log import table_log
from tirada.store.maintenance import upgrades
from tirada.store.people import seats
from tirada.store.people.accounts import Account
from tirada.table.characters import membership
from tirada.table.engine import dispatch
from tirada.table.model import codec
from tirada.table.model.events import Posted
from tirada.table.model.records import TABLE, Campaign, Role
from tirada.table.model.state import State, evolve

MEMBERS = 5
_ENTRIES_AT_ONCE = 2000

_TALK = (
    "Voy delante, con la linterna apagada. {}",
    "No me fío de ese ruido. Si alguien tiene que bajar ahí, que sea con una cuerda atada. {}",
    "/me se agacha junto a la puerta y pasa los dedos por la soldadura {}",
    "/ooc vuelvo en cinco minutos {}",
    "¿Lo habéis oído? Viene de abajo, y cada vez suena más cerca. {}",
    "Dadme un momento: creo que he visto esta marca antes, en el informe de la semana pasada. {}",
    "El agua está **demasiado quieta**. Tiro una piedra y espero, *sin respirar*. {}",
)
_PLAYERS_ROLLS = {
    "cthulhutech": (
        "/tiro Observación dif complicada ({})",
        "/tiro Puntería dif 16 ({})",
        "/tiro 4d10+5 ({})",
    ),
    "werewolf": (
        "/tiro Percepción + Alerta dif 7 ({})",
        "/tiro Destreza + Pelea ({})",
        "/tiro 6d10 dif 6 ({})",
    ),
}
_GMS_ROLLS = ("/tiro 5d10 dif 7 ({})", "/tiro 1d20+2 ({})", "/tiro 2d6 ({})")


@dataclass(frozen=True)
class Seat:
    table_id: str
    game: str
    scene: str
    member_id: str
    is_gm: bool
    secret: str

    @property
    def headers(self):
        return {"Cookie": f"{SESSION_COOKIE}={self.secret}"}


def usual_lines(game, is_gm):
    """Seven of talk and three rolls. Each has a `{}`, for a mark by which to know its post."""
    return _TALK + (_GMS_ROLLS if is_gm else _PLAYERS_ROLLS[game])


class Story:
    """The log of a game's demo table, with a GM and players whose sheets are filled in."""

    def __init__(self, game, members=MEMBERS):
        demo = demo_for(GAMES[game], Language.SPANISH)
        self.state, self.entries = State(GAMES[game]), []
        self._padding = 0
        self.gm, *players = self.members = [new_id() for _ in range(members)]
        self._add(membership.open_table(self.state, demo.title, self.gm, demo.gm, sources()))
        for text in demo.lines:
            self.say(self.gm, text)
        for number, player in enumerate(players, 1):
            name = f"Jugadora{number}"
            self._add(membership.join(self.state, player, name, Role.PLAYER, sources()))
            for text in demo.welcome(name):
                self.say(self.gm, text)
            self.say(player, "/tiro")  # the roll that the GM has asked for

    def play_until(self, entries):
        while len(self.entries) < entries:
            member = random.choice(self.members)
            lines = usual_lines(self.state.game.id, member == self.gm)
            self.say(member, random.choice(lines).format(len(self.entries)))
        return self

    def pad_to(self, posts):
        """Repeat the last half of its play until the log has that many posts."""
        self._padding = posts - sum(map(_posts_in, self.entries))
        return self

    def log(self):
        """Repeats are made as they are asked for, with new ids. It is quicker than playing."""
        middle, missing = len(self.entries) // 2, self._padding
        yield from self.entries[:middle]
        for entry in cycle(self.entries[middle:]):
            if missing <= 0:
                break
            missing -= _posts_in(entry)
            yield _with_new_ids(entry)
        yield from self.entries[middle:]

    def say(self, member, text):
        self._add(dispatch.decide(self.state, dispatch.Line(member, text), sources()).entry)

    def _add(self, entry):
        self.entries.append(entry)
        self.state = evolve(self.state, entry)


def _posts_in(entry):
    return sum(isinstance(event, Posted) for event in entry.events)


def _with_new_ids(entry):
    """In its text, since a record may refer to one of its posts."""
    text, new_id = codec.encode(entry), sources().stamped_id
    for each in (entry, *(event.post for event in entry.events if isinstance(event, Posted))):
        text = text.replace(each.id.encode(), new_id().encode())
    return codec.decode_entry(text)


def scratch_folder():
    """Not in /tmp, which is often kept in memory, where a durable commit costs nothing."""
    return TemporaryDirectory(prefix="tirada-bench-", dir="/var/tmp")


def in_both_games(tables):
    return islice(cycle([Story(game).play_until(100) for game in _PLAYERS_ROLLS]), tables)


def seed(url, folder, stories, all_read=False):
    """A table for each story, with an account for each member. Returns their seats, by table."""
    folders.create_folder(folder)
    upgrades.upgrade(url, folder)
    with engines.opened(url) as database, engines.writing(database) as connection:
        return [_store(connection, story, all_read) for story in stories]


def _store(connection, story, all_read):
    table_id, state, seq, log = new_id(), State(story.state.game), 0, story.log()
    while some := list(islice(log, _ENTRIES_AT_ONCE)):
        state = table_log.extend(connection, table_id, seq, state, some)
        seq += len(some)
    table_log.create_table(connection, table_id, state)
    scene, table = state.all(Campaign)[TABLE].scene, []
    for member_id in story.members:
        account_id, secret = new_id(), new_secret()
        account = Account(account_id, account_id, Language.SPANISH, may_create=True)
        register(connection, account, None, secret)
        seats.seat(connection, table_id, member_id, account_id, seq if all_read else 0)
        table.append(Seat(table_id, state.game.id, scene, member_id, member_id == story.gm, secret))
    return table
