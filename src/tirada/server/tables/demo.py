"""Ready tables for `serve --demo`, where a link is all that a newcomer needs."""

import logging
from collections.abc import Iterator
from functools import partial

from sqlalchemy import Connection

from tirada.games import WITH_A_DEMO
from tirada.games.demo import demo_for
from tirada.language import Language, Phrase, Refusal, phrase
from tirada.server.common import paths
from tirada.server.common.sources import new_id, new_secret, now, sources
from tirada.server.live.room import Room
from tirada.server.tables.directory import name_of
from tirada.store.log import table_log
from tirada.store.people import seats
from tirada.store.people.seats import Invitation
from tirada.table.characters import membership
from tirada.table.engine import dispatch
from tirada.table.model.events import Entry
from tirada.table.model.records import Member, Role
from tirada.table.model.state import State, evolve
from tirada.table.system.game import Game, game_of

logger = logging.getLogger("tirada.server")


def open_tables(connection: Connection, language: Language) -> None:
    """Once: a later start finds them as they were left."""
    if not seats.guest_invitations(connection):
        for game in WITH_A_DEMO:
            _open_table(connection, game, language)


def links(connection: Connection, base: str) -> Iterator[Phrase]:
    yield phrase("serve.demo")
    urls: dict[str, dict[Role, str]] = {}
    for invitation in seats.guest_invitations(connection):
        by_role = urls.setdefault(invitation.table_id, {})
        by_role[invitation.role] = base + paths.invitation(invitation.token)
    for table_id, by_role in urls.items():
        if loaded := table_log.load_state(connection, table_id):
            yield phrase("serve.demo_table", name=name_of(loaded[1]), game=loaded[1].game.name)
        if Role.PLAYER in by_role:
            yield phrase("serve.demo_player", url=by_role[Role.PLAYER])
        if Role.GM in by_role:
            yield phrase("serve.demo_gm", url=by_role[Role.GM])


async def welcome(room: Room, name: str, language: Language) -> None:
    """The GM fills in a new player's sheet, and asks for a first roll."""
    for text in demo_for(game_of(room.current.state), language).welcome(name):
        try:
            await room.record(partial(_as_gm, text=text))
        except Refusal as refusal:  # earlier visitors may have left the table in any state
            logger.info("A line of the demo's welcome was refused: %s", refusal.phrase.key)


def _open_table(connection: Connection, game: Game, language: Language) -> None:
    table_id, gm_id, empty = new_id(), new_id(), State(game)
    demo = demo_for(game, language)
    entries = [membership.open_table(empty, demo.title, gm_id, demo.gm, sources())]
    state = evolve(empty, entries[0])
    for text in demo.lines:
        if entry := _as_gm(state, text):
            entries.append(entry)
            state = evolve(state, entry)
    table_log.create_table(
        connection, table_id, table_log.extend(connection, table_id, 0, empty, entries)
    )
    for role in (Role.PLAYER, Role.GM):
        seats.invite(connection, Invitation(new_secret(), table_id, role, for_guests=True), now())


def _as_gm(state: State, text: str) -> Entry | None:
    gm = next(member for member in state.all(Member).values() if member.is_gm)
    return dispatch.decide(state, dispatch.Line(gm.id, text), sources()).entry
