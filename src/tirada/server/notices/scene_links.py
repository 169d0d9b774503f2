"""A GM linking a scene to a channel or a group, and undoing that."""

from tirada.language import Refusal
from tirada.server.live.member_session import MemberSession
from tirada.server.notices.bot_setup import BotSetup, scene_purpose
from tirada.store.db.database import Database
from tirada.store.people import chats
from tirada.store.people.chats import Link
from tirada.table.model.records import Scene
from tirada.table.model.state import State
from tirada.table.secrecy import audiences, gate


def linkable(state: State) -> list[Scene]:
    return [scene for scene in audiences.scenes_for(state, gate.ANYONE) if not scene.closed]


def require_linkable(state: State, scene_id: str) -> None:
    if all(scene.id != scene_id for scene in linkable(state)):
        raise Refusal("bots.bad_scene")


class SceneLinks:
    def __init__(self, database: Database, setup: BotSetup) -> None:
        self._database = database
        self._setup = setup

    async def of_table(self, session: MemberSession) -> list[Link]:
        """Any member may know where else the table is read."""
        return await self._database.read(chats.links, table_id=session.table_id)

    async def code(self, session: MemberSession, service: str, scene_id: str) -> str:
        session.require_gm()
        require_linkable(session.state, scene_id)
        detail = f"{session.table_id} {scene_id}"
        return await self._setup.code(session.login, service, scene_purpose(service), detail)

    async def unlink(self, session: MemberSession, link_id: str) -> None:
        session.require_gm()
        if any(link.id == link_id for link in await self.of_table(session)):
            await self._database.write(chats.remove, link_id)
