"""Pictures live in the database, so that one backup holds all and every server can serve them."""

from collections.abc import Collection
from dataclasses import asdict, dataclass

from sqlalchemy import Connection, insert, select

from tirada.store.db.schema import picture_uses, pictures
from tirada.store.log import table_log
from tirada.store.posts import pages
from tirada.store.posts.read_scope import ReadScope
from tirada.table.model.pages import SHELF
from tirada.table.model.pictures import held
from tirada.table.secrecy.gate import picture_ids, state_for


@dataclass(frozen=True, slots=True)
class StoredPicture:
    id: str
    uploader: str  # a member
    media_type: str
    data: bytes


def save(connection: Connection, table_id: str, picture: StoredPicture) -> None:
    connection.execute(insert(pictures).values(table_id=table_id, **asdict(picture)))


def load(connection: Connection, table_id: str, picture_id: str) -> StoredPicture | None:
    """Whoever may see it."""
    that = pictures.c.table_id == table_id, pictures.c.id == picture_id
    row = connection.execute(select(pictures).where(*that)).first()
    return None if row is None else StoredPicture(row.id, row.uploader, row.media_type, row.data)


def ids_of(connection: Connection, table_id: str) -> list[str]:
    found = select(pictures.c.id).where(pictures.c.table_id == table_id).order_by(pictures.c.id)
    return list(connection.scalars(found))


def uploaded_by(connection: Connection, table_id: str, member_id: str) -> list[str]:
    theirs = pictures.c.table_id == table_id, pictures.c.uploader == member_id
    return list(connection.scalars(select(pictures.c.id).where(*theirs).order_by(pictures.c.id)))


def uploaded_all(
    connection: Connection, table_id: str, member_id: str, ids: Collection[str]
) -> bool:
    theirs = select(pictures.c.id).where(
        pictures.c.table_id == table_id, pictures.c.uploader == member_id, pictures.c.id.in_(ids)
    )
    return set(connection.scalars(theirs)) == set(ids)


def shown(connection: Connection, scope: ReadScope, picture_id: str) -> StoredPicture | None:
    """The picture, if the reader uploaded it or sees a portrait, map, page or post with it."""
    may_see = (
        picture_id in held(state_for(scope.state, scope.reader))
        or uploaded_all(connection, scope.table_id, scope.reader.id, [picture_id])
        or _in_a_visible_post(connection, scope, picture_id)
    )
    return load(connection, scope.table_id, picture_id) if may_see else None


def _in_a_visible_post(connection: Connection, scope: ReadScope, picture_id: str) -> bool:
    uses = select(picture_uses.c.post_id).where(
        picture_uses.c.table_id == scope.table_id, picture_uses.c.picture_id == picture_id
    )
    post_ids, shelves = connection.scalars(uses).all(), set()
    for start in range(0, len(post_ids), 20):
        for post in table_log.load_posts(
            connection, scope.table_id, post_ids[start : start + 20]
        ).values():
            if (seen := scope.show(post)) and picture_id in picture_ids(seen):
                return True
            if post.scene.startswith(SHELF):
                shelves.add(post.scene)
    return any(pages.shows_picture(connection, scope, shelf, picture_id) for shelf in shelves)
