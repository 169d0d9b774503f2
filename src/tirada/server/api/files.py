"""Pictures and table archives, which travel as the raw body of a request or an answer."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from tirada.server.api import shapes
from tirada.server.api.access import Asker, Seat
from tirada.server.api.bodies import gives, takes
from tirada.server.archives import whole_tables
from tirada.server.common import paths
from tirada.server.common.refusals import TooLarge
from tirada.server.http.downloads import Download, attachment
from tirada.server.http.guards import body_within
from tirada.server.http.requests import services_of
from tirada.server.tables import pictures
from tirada.server.tables.directory import name_of

router = APIRouter()

_GZIP = "application/gzip"


@router.post("/tables/{table}/pictures", status_code=201, openapi_extra=takes("image/*"))
async def upload_picture(
    request: Request,
    session: Seat,
    name: Annotated[str, Query(description="The file's name, for error messages.")] = "?",
) -> shapes.Picture:
    """A JPEG, PNG, WebP, GIF, HEIC or AVIF of up to 25 MB. Only you see it until you post it."""
    chunks = body_within(request, pictures.MOST_BYTES, pictures.too_large(name))
    picture_id = await services_of(request).pictures.receive(session, name, chunks)
    return shapes.Picture(id=picture_id, url=paths.picture(session.table_id, picture_id))


@router.get(
    "/tables/{table}/pictures/{picture}",
    response_class=Response,
    responses=gives(pictures.MEDIA_TYPE),
)
async def read_picture(request: Request, session: Seat, picture: str) -> Response:
    """For its uploader, and for those who may see a post or a portrait that holds it."""
    stored = await services_of(request).pictures.shown(session, picture)
    cached = {"Cache-Control": "private, max-age=86400", "Vary": "Cookie, Authorization"}
    return Response(stored.data, media_type=stored.media_type, headers=cached)


@router.get("/tables/{table}/archive", response_class=Response, responses=gives(_GZIP))
async def export_table(request: Request, session: Seat) -> Response:
    """The whole table, secrets and pictures included. For a GM."""
    chunks = services_of(request).archives.export(session)
    headers = attachment(name_of(session.state), "tirada")
    return Download(chunks, media_type=_GZIP, headers=headers)


@router.post("/archives", status_code=201, openapi_extra=takes(_GZIP))
async def import_table(request: Request, login: Asker) -> shapes.Imported:
    """A new table from an archive of up to 500 MB. You take its first GM's seat."""
    too_large = TooLarge("archive.too_large", megabytes=whole_tables.MOST_MEGABYTES)
    chunks = body_within(request, whole_tables.MOST_MEGABYTES * 1024 * 1024, too_large)
    return shapes.Imported(id=await services_of(request).archives.import_table(login, chunks))
