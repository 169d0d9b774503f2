"""Importing another program's log. The browser sends the file twice, so a preview keeps nothing."""

import asyncio
import json
import logging
import re
from collections.abc import AsyncIterator, Awaitable, Callable
from pathlib import PurePath
from typing import IO, Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import StreamingResponse

from tirada.formats.logs.clocks import DateOrder
from tirada.formats.logs.reading import Survey
from tirada.formats.logs.source import MOST_BYTES, MOST_MEGABYTES
from tirada.language import Phrase, Refusal, fold, phrase, say
from tirada.render.chronicle.writer import day
from tirada.server.common import paths
from tirada.server.common.refusals import TooLarge
from tirada.server.http.guards import body_within
from tirada.server.http.requests import language_of, require_login_still, services_of
from tirada.server.live.member_session import MemberSession
from tirada.server.notices.choices import time_zones
from tirada.server.old_logs.filing import Choices
from tirada.server.old_logs.importer import OnProgress
from tirada.server.page.access import Typed, Visiting
from tirada.server.page.responses import fragment, redirect, scene_of, table_page
from tirada.table.model.old_logs import OldLog
from tirada.table.model.records import Character, Member, Scene
from tirada.table.model.state import State
from tirada.table.syntax.words import LONGEST_NAME

router = APIRouter(prefix="/t/{table_id}/logs")

_SECONDS_BETWEEN_LINES = 0.3
logger = logging.getLogger("tirada.server")

Places = Annotated[list[int], Query(default_factory=list)]


@router.get("")
async def old_logs(request: Request, session: Visiting, added: int | None = None) -> Response:
    session.require_gm()
    scenes = session.state.all(Scene)
    logs = [
        (log, next((id for id in scenes if id.startswith(log.id)), None))
        for log in session.state.all(OldLog).values()
    ]
    return table_page(
        request,
        session,
        "old_logs.html",
        logs=logs,
        added=added,
        most=MOST_BYTES,
        megabytes=MOST_MEGABYTES,
    )


@router.post("/preview")
async def preview(request: Request, session: Visiting, name: str = "") -> Response:
    async def look(file: IO[bytes], on_progress: OnProgress) -> dict[str, Any]:
        survey = await services_of(request).old_logs.survey(file, on_progress)
        await require_login_still(request)
        session.require_gm()
        members = list(session.state.all(Member).values())
        guesses = [_likely_member(session.state, each.usual_name) for each in survey.speakers]
        shown = survey, _title(name, survey), members, guesses, _orders(survey), time_zones()
        return {"html": fragment("old_log_preview.html", "preview", language_of(request), *shown)}

    return await _with_progress(request, session, look)


@router.post("")
async def keep(
    request: Request,
    session: Visiting,
    everyone: Places,
    gm: Places,
    speaker: Annotated[list[str], Query(default_factory=list)],
    name: str = "",
    dates: DateOrder | None = None,
    zone: Annotated[str, Query(max_length=60)] = "UTC",
) -> Response:
    """`everyone` and `gm` list chats, and each `speaker` is a place, a colon and a member."""
    named = filter(None, (re.fullmatch(r"([0-9]{1,6}):(.+)", each) for each in speaker))
    choices = Choices(
        _printable(name) or say(phrase("chronicle.imported"), language_of(request)),
        dict.fromkeys(everyone, False) | dict.fromkeys(gm, True),
        {int(each[1]): each[2] for each in named},
        dates,
        zone,
    )

    async def store(file: IO[bytes], on_progress: OnProgress) -> dict[str, Any]:
        return {
            "added": await services_of(request).old_logs.keep(session, file, choices, on_progress)
        }

    return await _with_progress(request, session, store)


@router.post("/remove")
async def take_out(request: Request, session: Visiting, log: Typed = "") -> Response:
    await services_of(request).old_logs.take_out(session, log)
    return redirect(paths.table(session.table_id, scene_of(request), "/logs"))


async def _with_progress(
    request: Request,
    session: MemberSession,
    work: Callable[[IO[bytes], OnProgress], Awaitable[dict[str, Any]]],
) -> Response:
    """Lines of JSON, the last with the outcome. The work goes on if a phone falls asleep."""
    session.require_gm()
    await session.take_turn()
    logs, language = services_of(request).old_logs, language_of(request)
    too_large = TooLarge("log_file.too_large", megabytes=MOST_MEGABYTES)
    file = await logs.receive(body_within(request, MOST_BYTES, too_large))
    progress: dict[str, Any] = {"stage": "reading", "done": 0, "total": 1}

    async def run() -> dict[str, Any]:
        try:
            with file:
                return await work(
                    file,
                    lambda stage, done, total: progress.update(stage=stage, done=done, total=total),
                )
        except Refusal as refusal:
            return {"problem": refusal.message(language)}
        except Exception:
            logger.exception("Reading a log failed at table %s", session.table_id)
            return {"problem": say(phrase("server.fault"), language)}

    task = logs.background.start(run())

    async def lines() -> AsyncIterator[str]:
        while not task.done():
            yield f"{json.dumps(progress)}\n"
            await asyncio.wait([task], timeout=_SECONDS_BETWEEN_LINES)
        yield f"{json.dumps(task.result())}\n"

    return StreamingResponse(
        lines(), media_type="application/x-ndjson", headers={"X-Accel-Buffering": "no"}
    )


def _printable(text: str) -> str:
    return " ".join("".join(filter(str.isprintable, text)).split())[:LONGEST_NAME]


def _title(file_name: str, survey: Survey) -> str:
    """Only its file's name tells which a WhatsApp chat is."""
    if len(survey.chats) == 1 and survey.chats[0].title:
        return survey.chats[0].title
    named = re.search(r"WhatsApp(?: Chat)? (?:with|con|-) (.+)", PurePath(file_name).stem)
    return _printable(named[1]) if named else ""


def _likely_member(state: State, usual_name: str | None) -> str | None:
    """By their usual name, if it is one member's or their character's."""
    known = [(each.name, each.id) for each in state.all(Member).values()]
    known += [(each.name, each.owner) for each in state.all(Character).values() if each.owner]
    found = {id for name, id in known if usual_name and fold(name) == fold(usual_name)}
    return found.pop() if len(found) == 1 else None


def _orders(survey: Survey) -> dict[DateOrder, Phrase]:
    """If it is in doubt, what one date would be in each order."""
    if survey.order or not survey.example:
        return {}
    return {order: day(at) for order in DateOrder if (at := survey.example.read(order))}
